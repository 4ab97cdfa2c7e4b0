"""A toy game gets all that the others have, from one file and one entry in the catalogue."""

from twisted.trial.unittest import SynchronousTestCase

from tests.games.countdown import COUNTDOWN
from tests.harness import Server
from tlm.games.catalogue import GAMES


class FifthGameTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server(games={**GAMES, COUNTDOWN.key: COUNTDOWN})

    def test_it_is_in_help(self):
        client = self.server.connect()
        self.assertIn("TAKE", client.send("HELP"))
        for command in ("NEW COUNTDOWN", "BOT", "START"):
            client.send(command)
        self.assertIn("TAKE number", client.send("HELP"))
        self.assertIn("[stones=10]", client.send("HELP COUNTDOWN"))

    def test_it_outlives_a_crash_and_is_rated_counted_and_replayed(self):
        players = self.server.room("NEW COUNTDOWN", "Ann", "Bob", registered=True)
        first = players[0].view["turn"]
        self.assertEqual(players[1 - first].error("TAKE 1"), "not_your_turn")
        for turn, stones in enumerate((2, 3, 1, 3, 1)):
            self.server.crash()
            players = [self.server.resume(player) for player in players]
            self.assertTrue(players[(first + turn) % 2].ask(f"TAKE {stones}")["ok"])
        ann = players[0]
        winner = ann.view["players"][first]["name"]
        self.assertEqual(ann.view["winners"], [first])
        self.assertEqual(ann.ask("TOP COUNTDOWN")["top"][0]["name"], winner)
        self.assertEqual(ann.ask("STATS COUNTDOWN")["games"], 1)
        self.assertEqual(
            ann.ask(f"REPLAY {self.server.code}")["steps"][0]["text"], f"{winner} took 2."
        )

    def test_its_bot_beats_a_player_whose_time_runs_out(self):
        (ann,) = self.server.room("NEW COUNTDOWN", "Ann", mode="TEXT", start=False)
        ann.send("BOT")
        ann.send("START")
        self.server.advance(200)
        self.assertIn("EasyBot wins!", "\n".join(ann.read()))
