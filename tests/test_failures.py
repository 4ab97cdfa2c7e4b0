"""No failure vanishes: a bug is logged with its traceback, and its client is answered."""

from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server
from tlm.background import RETRY_SECONDS, BackgroundJob, every, in_background
from tlm.messages import Push, Refusal, Reply


class ReplyTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()
        self.client = self.server.guest()

    def ping_runs(self, handler):
        self.server.app.commands.commands["PING"].handler = handler

    def test_a_reply_that_cannot_be_encoded(self):
        async def later(session, _):
            await self.server.app.context.database.run(lambda cursor: None)
            return Reply("PONG", {"bad": object()})

        for handler in (later, lambda session, _: Reply("PONG", {"bad": object()})):
            self.ping_runs(handler)
            self.assertEqual(self.client.error("PING"), "internal")
            self.assertEqual(len(self.flushLoggedErrors(TypeError)), 1)
            self.assertTrue(self.client.ask("SET ate")["ok"])

    def test_a_command_that_raises_now_or_later(self):
        async def later(session, _):
            await self.server.app.context.database.run(lambda cursor: 1 / 0)

        for handler in (later, lambda session, _: 1 / 0):
            self.ping_runs(handler)
            self.assertEqual(self.client.error("PING"), "internal")
            self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)

    def test_a_push_that_cannot_be_encoded_does_not_take_the_reply_with_it(self):
        def handler(session, _):
            session.hold_pushes()
            session.push(Push("news", "News.", {"bad": object()}))
            return Reply("PONG")

        self.ping_runs(handler)
        self.assertEqual(self.client.ask("PING")["text"], "PONG")
        self.assertEqual(len(self.flushLoggedErrors(TypeError)), 1)


class BackgroundTests(SynchronousTestCase):
    def test_a_bug_is_logged(self):
        async def work():
            raise KeyError

        self.assertIsNone(self.successResultOf(in_background("Work", work())))
        self.assertEqual(len(self.flushLoggedErrors(KeyError)), 1)

    def test_a_retried_job_logs_a_bug_once_with_its_traceback_even_during_an_outage(self):
        clock, errors = Clock(), [Refusal("store_unavailable", "Away."), KeyError(), KeyError()]

        async def work():
            if errors:
                raise errors.pop(0)

        BackgroundJob(clock, "Work", work).trigger()
        self.assertEqual(self.flushLoggedErrors(), [])
        clock.pump([RETRY_SECONDS] * 3)
        (failure,) = self.flushLoggedErrors(KeyError)
        self.assertIn("in work", failure.getTraceback())
        self.assertEqual((errors, clock.getDelayedCalls()), ([], []))

    def test_a_timer_outlives_a_failure(self):
        clock = Clock()
        every(clock, 1, lambda: 1 / 0).startService()
        clock.advance(1)
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 2)
