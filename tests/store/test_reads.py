"""Reads have a queue of their own, and cost no more for a long history."""

from twisted.internet.defer import Deferred
from twisted.internet.task import Clock, deferLater
from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server
from tlm.store import leaderboards, totals
from tlm.store.backend import Unreachable
from tlm.store.database import CATCH_UP_SECONDS, StoreRefusal
from tlm.store.reads import ReadQueue
from tlm.store.sqlite import SQLite


class OrderTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()

    def test_reads_do_not_wait_for_a_commit(self):
        ann, _ = self.server.room("NEW CHAIN target=5", "Ann", "Bob")
        ann.ask("SUBMIT plate")
        cy = self.server.player("Cy")
        self.server.commit_seconds = 3
        self.assertEqual(cy.send("SET ate"), "")
        game = ann.ask("HISTORY")["history"][0]["id"]
        for line in ("TOP TLM", "TOP CHAIN", "PROFILE", "RESULTS", "STATS", f"REPLAY {game}"):
            self.assertTrue(ann.ask(line)["ok"], line)

    def test_history_has_the_game_that_was_just_left(self):
        (ann,) = self.server.room("NEW TLM substring=ate", "Ann")
        ann.ask("SUBMIT late")
        self.server.commit_seconds = CATCH_UP_SECONDS / 5
        ann.write(b"LEAVE\nHISTORY\n")
        self.server.advance(1)
        self.assertEqual(len(ann.pushes()[-1]["history"]), 1)

    def test_a_write_that_nobody_awaits_delays_reads_only_a_little(self):
        database, self.server.commit_seconds = self.server.app.context.database, 60
        database.run_eventually(lambda cursor: None)
        read = Deferred.fromCoroutine(database.read(None, lambda cursor: 7))
        self.server.advance(CATCH_UP_SECONDS)
        self.assertEqual(self.successResultOf(read), 7)


class ReadQueueTests(SynchronousTestCase):
    def setUp(self):
        self.clock, store = Clock(), SQLite(None)
        self.addCleanup(store.close)
        self.queue = ReadQueue(store, self.clock, lambda work: deferLater(self.clock, 0, work))
        self.ran = []

    def add(self, origin, job=None):
        return self.queue.add(origin, job or (lambda cursor: self.ran.append(origin)))

    def test_addresses_take_turns(self):
        for origin in "aaaabbc":
            self.add(origin)
        self.clock.advance(0)
        self.assertEqual("".join(self.ran), "abcabaa")

    def test_a_slow_read_is_followed_by_a_gap_as_long(self):
        def slow(cursor):
            self.clock.rightNow += 0.125

        first, second = self.add("a", slow), self.add("a")
        self.clock.pump([0, 0.0625])
        self.successResultOf(first)
        self.assertNoResult(second)
        self.clock.advance(0.0625)
        self.successResultOf(second)

    def test_an_outage_refuses_all_who_wait_and_a_bug_only_its_own(self):
        def away(cursor):
            raise Unreachable("away")

        bug = self.add("a", lambda cursor: 1 / 0)
        refused = [self.add("a", away), *(self.add("a") for _ in range(1000))]
        self.clock.advance(0)
        self.failureResultOf(bug, ZeroDivisionError)
        for read in refused:
            self.failureResultOf(read, StoreRefusal)
        self.add("a")
        self.clock.advance(0)
        self.assertEqual(self.ran, ["a"])


class CostTests(SynchronousTestCase):
    """The cost is in steps of SQLite's virtual machine."""

    def setUp(self):
        self.server = Server(rate=0)

    def steps(self, job, *args):
        count = []
        with self.server.store.transaction() as cursor:
            cursor.connection.set_progress_handler(lambda: count.append(1), 1)
            self.assertTrue(job(cursor, *args))
            cursor.connection.set_progress_handler(None, 1)
        return len(count)

    def test_top_does_no_more_work_for_more_ties(self):
        def steps_with(numbers):
            for player in (f"p{number:03}" for number in numbers):
                for row in (
                    "players (id, name, created_at, seen_at) VALUES (?1, ?1, 0, 0)",
                    "bests VALUES (?, 'tlm', '', 5, 0)",
                    "ratings VALUES (?, 'chain', 0, 0, 1100, 1)",
                ):
                    self.server.query(f"INSERT INTO {row}", player)
            by_score = self.steps(leaderboards.by_score, "tlm", "")
            return by_score, self.steps(leaderboards.by_rating, "chain")

        self.assertEqual(steps_with(range(20)), steps_with(range(20, 200)))

    def test_a_profile_does_no_more_work_for_more_games(self):
        def steps_after(games):
            for line in ("SET ate", "SUBMIT late", "AGAIN") * games:
                ann.ask(line)
            return self.steps(totals.read, ann.protocol.session.player.id)

        ann = self.server.player("Ann")
        self.assertEqual(steps_after(1), steps_after(30))
