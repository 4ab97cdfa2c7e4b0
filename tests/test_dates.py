"""The system's date may jump. Timers do not notice, and retention does not believe it."""

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import EPOCH, PASSWORD, Server, bundled_words
from tlm.session.retention import DAY, SWEEP_SECONDS

YEAR = 365 * DAY


class StepTests(SynchronousTestCase):
    def test_a_turn_keeps_its_length(self):
        for step in (-3600, 3600):
            server = Server()
            ann, _ = server.room("NEW CHAIN seconds=3", "Ann", "Bob")
            server.date_offset += step
            server.advance(1)
            self.assertEqual(ann.view["seconds_left"], 2)
            server.advance(2)
            self.assertEqual(ann.view["turn"], 1)

    def test_what_is_stored_has_the_date(self):
        server = Server(admin_token="secret")
        ann, _ = server.room("NEW CHAIN", "Ann", "Bob", registered=True)
        for line in ("SUBMIT late", "LEAVE", "SET ate", "SUBMIT late", "AGAIN"):
            self.assertTrue(ann.ask(line)["ok"])
        server.operator().ask("BAN Cy")
        columns = {
            "events": "at",
            "games": "opened_at, started_at, ended_at",
            "players": "created_at, seen_at, registered_at",
            "bests": "at",
            "bans": "at",
        }
        for table, names in columns.items():
            rows = server.query(f"SELECT {names} FROM {table}")
            self.assertEqual({date for row in rows for date in row}, {EPOCH}, table)

    def test_a_daily_stays_until_midnight_though_the_date_goes_back(self):
        server = Server(bundled_words())
        ann = server.player("Ann")
        ann.ask("NEW BEE daily")
        ann.ask("SUBMIT zzzz")
        ann.ask("LEAVE")
        server.date_offset -= 3600
        server.advance(DAY - EPOCH % DAY + 1800)
        self.assertEqual(len(server.query("SELECT code FROM rooms")), 1)
        server.advance(1800 + 601)
        self.assertEqual(server.query("SELECT code FROM rooms"), [])


class LeapTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()
        self.ann, self.bob = self.server.account("Ann"), self.server.player("Bob")
        for line in ("SET ate", "SUBMIT late", "AGAIN"):
            self.ann.ask(line)
        self.ann.drop()
        self.bob.drop()

    def leap(self, seconds):
        self.server.date_offset += seconds
        self.server.advance(SWEEP_SECONDS)

    def assert_nothing_is_lost(self):
        ann = self.server.guest()
        self.assertTrue(ann.ask(f"LOGIN Ann {PASSWORD}")["ok"])
        self.assertEqual(len(ann.ask("HISTORY")["history"]), 1)
        self.assertTrue(self.server.guest().ask(f"RESUME {self.bob.token}")["ok"])

    def test_a_leap_while_it_runs(self):
        self.leap(10 * YEAR)
        self.server.crash()
        self.assert_nothing_is_lost()

    def test_a_leap_over_a_restart_and_back(self):
        self.server.crash(downtime=10 * YEAR)
        self.server.crash(downtime=-10 * YEAR)
        self.assert_nothing_is_lost()

    def test_a_leap_over_an_upgrade(self):
        self.server.query("DELETE FROM facts")
        self.server.crash(downtime=10 * YEAR)
        self.assert_nothing_is_lost()

    def test_time_counts_again_after_a_leap(self):
        self.leap(10 * YEAR)
        self.server.crash(downtime=31 * DAY)
        self.assertEqual(self.server.query("SELECT name FROM players"), [("Ann",)])
        self.assertEqual(self.server.query("SELECT * FROM games"), [])
