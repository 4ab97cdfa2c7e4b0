"""Games may declare one verb differently."""

from dataclasses import replace

from twisted.trial.unittest import SynchronousTestCase

from tests.games.countdown import COUNTDOWN
from tests.harness import Server
from tlm.commands.table import VerbConflict
from tlm.games.catalogue import GAMES
from tlm.games.game import Verb


def server_with(*verbs, first=False):
    own = {"countdown": replace(COUNTDOWN, verbs=verbs)}
    return Server(games=own | GAMES if first else GAMES | own)


class VerbTests(SynchronousTestCase):
    def test_a_bare_pass_and_the_pass_of_hearts_both_work(self):
        for first in (True, False):
            server = server_with(Verb("PASS", "", "miss a turn", host_only=True), first=first)
            _, bob = server.room("NEW HEARTS level=2", "Ann", "Bob")
            self.assertTrue(bob.ask("PASS " + " ".join(bob.view["hand"][:2]))["ok"])
            self.assertIn("cards to pass", bob.ask("HELP PASS")["text"])
            cy, di = server.room("NEW COUNTDOWN", "Cy", "Di")
            self.assertIn("takes nothing after it", cy.ask("PASS 2C")["text"])
            self.assertEqual(di.error("PASS"), "not_host")
            self.assertIn("miss a turn", di.ask("HELP PASS")["text"])

    def test_a_game_may_have_its_own_set(self):
        server = server_with(Verb("SET", "number", "take stones", "SET 2"))
        players = server.room("NEW COUNTDOWN", "Ann", "Bob")
        self.assertEqual(players[players[0].view["turn"]].ask("SET 2")["points"], 2)
        self.assertEqual(players[0].error("LIST"), "wrong_game")
        self.assertEqual(server.guest().ask("SET ate")["substring"], "ate")

    def test_solo_play_does_not_need_the_race(self):
        guest = Server(games={"countdown": COUNTDOWN}).guest()
        guest.ask("SET ate")
        self.assertEqual(guest.ask("SUBMIT late")["score"], 1)

    def test_a_server_command_cannot_be_a_verb(self):
        for name in ("START", "EXIT"):
            error = self.assertRaises(VerbConflict, server_with, Verb(name, "", "go"))
            self.assertIn(f"Countdown declares {name}", str(error))
