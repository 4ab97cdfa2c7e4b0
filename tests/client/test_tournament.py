"""A tournament in the terminal client."""

from tests.client.test_state_machine import StateMachineCase


class TournamentTests(StateMachineCase):
    def test_an_organiser_who_plays_is_followed_from_the_lobby_to_the_end(self):
        self.type("NAME Ann", "TOURNAMENT CHAIN rounds=2 target=3 break=20 play")
        code = self.machine.view["room"]
        (bob := self.server.player("Bob")).ask(f"JOIN {code}")
        self.pump(0.1)
        self.assertIn("Players 2: Ann, Bob", self.screen())
        self.assertIn(f"tournament {code} | Type START when all are in", self.screen())
        self.type("START")
        self.assertIn("Word Chain | Round 1, table 1", self.screen())
        for word in ("leave", "eel"):
            if self.machine.view["turn"] == self.machine.view["you"]:
                self.type(word)
            else:
                bob.ask(f"SUBMIT {word}")
                self.pump()
        self.assertNotIn("AGAIN", self.screen())
        self.pump(6)
        self.assertRegex(self.screen(), r"Standings 1\. \w+ 100  2\. \w+ 0\n You: ")
        self.assertIn("Round 2 of 2 in 0:15", self.screen())
        self.type("leave")  # It may have been meant as a word, so it withdraws nobody.
        self.assertEqual(self.machine.view["room"], code)
        self.reconnect()
        self.connect()
        self.type("TOURNAMENT END")
        self.assertIn("RESULTS file.csv", self.screen())
