"""People's own bots: their accounts, their boards, and invitations."""

import json

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import PASSWORD, Server

WORDS = ["late", "eel", "leave", "echo", "otter", "ate"]


class BotTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server(WORDS)
        self.robo = self.bot("Robo")

    def bot(self, name):
        bot = self.server.account(name)
        self.assertTrue(bot.ask("DECLARE BOT")["bot"])
        return bot

    def top(self, line):
        return [row["name"] for row in self.server.guest().ask(f"TOP {line}")["top"]]

    def rated_game(self, *players):
        """Everyone moves, and then all but the first leave."""
        room = players[0].ask("NEW CHAIN")["room"]
        for player in players[1:]:
            player.ask(f"JOIN {room}")
        players[0].ask("START")
        for player, word in zip(players, WORDS, strict=False):
            self.assertTrue(player.ask(f"SUBMIT {word}")["valid"])
        view = players[0].view
        for player in reversed(players):
            player.ask("LEAVE")
        return view

    def test_it_takes_an_account_and_its_password_and_is_for_good(self):
        ann = self.server.player("Ann")
        self.assertEqual(
            [ann.error(f"DECLARE {x}") for x in ("BOT", "HUMAN", "READY CHAIN")],
            ["not_registered", "bad_arguments", "not_a_bot"],
        )
        ann.ask(f"REGISTER {PASSWORD}")
        self.assertEqual(self.server.resume(ann).error("DECLARE BOT"), "login_first")
        self.server.crash()
        robo = self.server.resume(self.robo)
        self.assertEqual(
            [robo.ask(f"PROFILE {name}")["bot"] for name in ("Robo", "Ann")], [True, False]
        )
        self.assertTrue(robo.ask("NEW CHAIN")["view"]["players"][0]["bot"])

    def test_bots_have_boards_of_their_own(self):
        for player in (self.robo, self.server.player("Ann")):
            player.ask("SET ate")
            player.ask("SUBMIT late")
        self.assertEqual((self.top("TLM"), self.top("tlm bots")), (["Ann"], ["Robo"]))

    def test_no_bot_moves_a_persons_rating(self):
        ann, bob = self.server.account("Ann"), self.server.account("Bob")
        self.assertEqual(self.rated_game(ann, self.robo)["rated_seats"], [])
        self.assertEqual((self.top("CHAIN"), self.top("CHAIN BOTS")), ([], []))
        self.assertEqual(self.rated_game(self.robo, ann, bob)["rated_seats"], [1, 2])
        self.rated_game(self.robo, self.bot("Tin"))
        self.assertEqual(
            (self.top("CHAIN"), self.top("CHAIN BOTS")), (["Ann", "Bob"], ["Robo", "Tin"])
        )

    def test_matchmaking_keeps_bots_and_people_apart(self):
        joiners = (self.robo, self.server.player("Ann"), self.bot("Tin"), self.server.player("Bob"))
        rooms = [player.ask("JOIN CHAIN")["room"] for player in joiners]
        self.assertEqual((rooms[2:], len(set(rooms))), (rooms[:2], 2))

    def invite(self, host, name):
        host.write(f"BOT {name}\n".encode())
        self.server.advance(0.1)
        (invitation,) = [push for push in self.robo.pushes() if push["event"] == "invited"]
        self.robo.ask(f"JOIN {invitation['room']}")
        self.server.advance(0.1)
        return next(reply for reply in map(json.loads, host.read()) if "ok" in reply)

    def test_a_host_seats_a_waiting_bot_and_it_stays_a_bot_in_the_rematch(self):
        self.robo.ask("DECLARE READY CHAIN")
        (ann,) = self.server.room("NEW CHAIN private target=4", "Ann", start=False)
        self.assertEqual(ann.ask("BOTS")["bots"], [{"name": "Robo", "game": "chain"}])
        self.assertEqual(ann.ask("BOTS HEARTS")["bots"], [])
        self.assertEqual(self.invite(ann, "robo")["text"], "Added Robo.")
        self.assertEqual(ann.ask("BOTS")["bots"], [])
        for line in ("START", "SUBMIT late", "AGAIN"):
            self.assertIsNone(ann.error(line))
        self.assertEqual([player["bot"] for player in ann.view["players"]], [False, True])
        self.robo.ask("LEAVE")
        self.assertEqual(ann.ask("BOTS")["total"], 1)
        self.robo.drop()
        self.assertEqual((ann.ask("BOTS")["total"], ann.error("BOT Robo")), (0, "bad_arguments"))

    def test_a_bot_that_does_not_come_or_plays_another_game(self):
        self.robo.ask("DECLARE READY HEARTS")
        (ann,) = self.server.room("NEW CHAIN", "Ann", start=False)
        self.assertEqual(ann.error("BOT Robo"), "wrong_game")
        self.robo.ask("DECLARE READY CHAIN")
        ann.write(b"BOT Robo\n")
        self.server.advance(5.1)
        self.assertEqual(json.loads(ann.read()[-1])["error"], "no_such_player")

    def test_an_organiser_enters_one_and_the_standings_show_it(self):
        self.robo.ask("DECLARE READY CHAIN")
        (ann := self.server.player("Ann")).ask("TOURNAMENT CHAIN play")
        self.assertTrue(self.invite(ann, "Robo")["ok"])
        self.assertEqual([row["bot"] for row in ann.ask("STANDINGS")["standings"]], [False, True])
        ann.ask("START")
        self.server.advance(0.1)
        self.assertEqual(
            {p["name"]: p["bot"] for p in ann.view["players"]}, {"Ann": False, "Robo": True}
        )
