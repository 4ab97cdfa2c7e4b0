"""A game that everyone has left is kept only if somebody moved in it."""

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server, bundled_words
from tests.rooms.test_sleeping import DAY, asleep


class UnplayedTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server(bundled_words())
        self.ann = self.server.player("Ann")

    def play(self, *lines):
        for line in lines:
            self.assertIsNone(self.ann.error(line), line)
            self.server.advance(0.2)
        tables = ("games", "seats", "events")
        return [self.server.query(f"SELECT COUNT(*) FROM {table}")[0][0] for table in tables]

    def test_nothing_is_kept_of_a_game_in_which_nobody_moved(self):
        self.assertEqual(self.play("NEW BEE", "LEAVE"), [0, 0, 0])
        self.assertEqual(self.play("NEW HEARTS", "LEAVE"), [0, 0, 0])
        self.assertEqual(self.play("NEW CHAIN", "BOT", "START", "LEAVE"), [0, 0, 0])

    def test_of_a_rooms_games_only_those_with_a_move_are_kept(self):
        race = "NEW TLM substring=ate seconds=0.3"
        kept = self.play(race, "START", "SUBMIT zz", "AGAIN", "STATE", "AGAIN", "LEAVE")
        self.assertEqual(kept[:2], [1, 1])
        self.assertEqual([game["score"] for game in self.ann.ask("HISTORY")["history"]], [-1])


class DailyTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server(bundled_words(), max_rooms=3)

    def test_one_that_was_only_looked_at_leaves_nothing(self):
        client, before = self.server.guest(), self.server.query("SELECT * FROM players")
        for line in ("NEW BEE daily", "LEAVE", "LOGOUT", "NEW BEE daily", "LOGOUT") * 5:
            self.assertIsNone(client.error(line))
        for table in ("rooms", "games", "events", "seats", "players"):
            self.assertEqual(self.server.query(f"SELECT * FROM {table}"), before)

    def test_one_that_was_played_waits_in_the_store_until_its_day_is_over(self):
        ann = self.server.player("Ann")
        code = ann.ask("NEW BEE daily")["view"]["room"]
        ann.ask("SUBMIT zzzz")
        ann.ask("LEAVE")
        self.server.advance(2)
        self.assertEqual((self.server.registry.rooms, asleep(self.server)), ({}, [code]))
        self.assertEqual(ann.ask("NEW BEE daily")["view"]["room"], code)
        ann.ask("LEAVE")
        self.server.advance(DAY - self.server.wall() % DAY - 1)
        self.assertEqual(asleep(self.server), [code])
        self.server.advance(601)
        self.assertEqual(self.server.query("SELECT outcome FROM games"), [("abandoned",)])
