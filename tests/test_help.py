"""HELP shows first what applies, and a word in capitals may be a guess."""

import re

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server


class HelpTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()

    def first(self, client):
        """The commands that HELP shows in full. It must fit, and name all the others."""
        text = client.send("HELP")
        lines = text.splitlines()
        self.assertLessEqual(len(lines), 18)
        self.assertLess(max(map(len, lines)), 80)
        table = self.server.app.commands
        names = {command.name for command in table.commands.values()}
        if client.protocol.session.room:
            names -= {command.name for command in table.topics["OPERATOR"].commands}
        self.assertEqual(names - set(re.findall("[A-Z]+", text)), set())
        return " ".join(re.findall(r"^\|   (\w+)", text, re.MULTILINE))

    def room(self, new, start=True):
        players = self.server.room(new, "Ann", "Bob", mode="TEXT", start=start)
        watcher = self.server.connect()
        watcher.send(f"WATCH {self.server.code}")
        return [*players, watcher]

    def test_alone(self):
        self.assertEqual(self.first(self.server.connect()), "SET SUBMIT LIST NEW JOIN NAME QUIT")
        self.assertIn("REGISTER", self.first(self.server.player("Ann", "TEXT")))

    def test_before_the_password(self):
        self.server = Server(password="otters")
        self.assertEqual(self.first(self.server.connect()), "PASSWORD MODE PING QUIT")

    def test_in_a_lobby(self):
        self.assertEqual(
            [self.first(client) for client in self.room("NEW CHAIN", start=False)],
            [
                "START BOT KICK NAME STATE SAY LEAVE",
                "NAME STATE SAY LEAVE",
                "SIT NAME STATE SAY LEAVE",
            ],
        )

    def test_in_each_game(self):
        for new, expected in {
            "NEW TLM substring=ate": ["SUBMIT KICK STATE", "SUBMIT STATE", "SIT STATE"],
            "NEW CHAIN": ["SUBMIT KICK STATE", "SUBMIT STATE", "SIT STATE"],
            "NEW HEARTS": [*["PLAY PASS HAND LAST ADVICE"] * 2, "SIT STATE"],
            "NEW BEE letters=ahortwy center=w": [
                "SUBMIT SHUFFLE FOUND HINTS REVEAL",
                "SUBMIT SHUFFLE FOUND HINTS",
                "SIT",
            ],
        }.items():
            self.server = Server(["late", "what", "throwaway"])
            self.assertEqual(
                [self.first(client) for client in self.room(new)],
                [f"{names} SAY LEAVE" for names in expected],
            )

    def test_a_host_with_no_seat(self):
        host, *_ = self.room("NEW TLM substring=ate spectate")
        self.assertEqual(self.first(host), "KICK RESULTS STATE SAY LEAVE")
        self.assertIn("You are hosting", host.send("HELP"))

    def test_after_a_game_with_chat_off(self):
        ann, bob, _ = self.room("NEW CHAIN target=4")
        ann.send("CHAT OFF")
        ann.send("late")
        self.assertEqual(self.first(ann), "AGAIN RESULTS REPLAY TOP LEAVE")
        self.assertEqual(self.first(bob), "AGAIN REPLAY TOP LEAVE")

    def test_its_fields_are_the_same_everywhere(self):
        (ann,) = self.server.room("NEW HEARTS", "Ann")
        inside, outside = (
            client.ask("HELP") | {"text": ""} for client in (ann, self.server.guest())
        )
        self.assertEqual(inside, outside)
        self.assertEqual(set(inside), {"ok", "text", "commands", "games"})

    def test_every_topic_fits_one_screen(self):
        for topic in self.server.app.commands.topics:
            lines = self.server.connect().send(f"HELP {topic}").splitlines()
            self.assertLess(len(lines), 23, topic)
            self.assertLess(max(map(len, lines)), 80, topic)


class CapitalsTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server(["painter", "paint", "apple"])

    def test_in_spelling_bee_any_word_that_is_no_command_is_a_guess(self):
        (ann,) = self.server.room("NEW BEE pangram=painter center=a", "Ann", mode="TEXT")
        self.assertRegex(ann.send("PAINT"), r'^"paint" is valid!.*Score: 5$')
        self.assertRegex(ann.send("HINT"), r"centre letter.*for the command, type HINTS")
        self.assertEqual(ann.send("PING"), "PONG")
        ann.send("MODE JSON")
        self.assertEqual(ann.error("PAINTER"), "unknown_command")

    def test_in_word_chain_a_mistyped_command_costs_nothing(self):
        ann, _ = self.server.room("NEW CHAIN", "Ann", "Bob", mode="TEXT")
        for typed in ("LEAV", "QIUT", "HLEP", "SYA", "STAT", "2C"):
            self.assertRegex(ann.send(typed), "^Error: Unknown command")
        self.assertRegex(ann.send("APPLE"), r'^"apple" is valid!.*Score: 7$')
