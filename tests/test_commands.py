"""The commands that work anywhere, and the two modes."""

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server

COMMANDS = Server().app.commands


class CommandTests(SynchronousTestCase):
    def setUp(self):
        self.client = Server().connect()

    def test_there_is_no_greeting(self):
        self.assertEqual(self.client.read(), [])

    def test_case_padding_and_a_slash_do_not_matter(self):
        for line in ("set ate", " \tSET\t ATE \t", "/set ate", "  /SET ate\r"):
            self.assertEqual(self.client.send(line), 'Substring set to "ate"')

    def test_exit_is_quit_and_nothing_runs_after_it(self):
        self.assertEqual(self.client.send("exit\nPING"), "Final score: 0")
        self.assertEqual(self.client.send("PING"), "")

    def test_help_is_one_reply_that_names_every_command(self):
        *first, last = self.client.send("HELP").split("\n")
        self.assertEqual([line for line in first if not line.startswith("| ")], [])
        self.assertFalse(last.startswith(("| ", "* ")))
        listed = {word.strip(",") for line in first for word in line.split()}
        self.assertEqual({command.name for command in COMMANDS.commands.values()} - listed, set())

    def test_help_explains_each_command_and_topic(self):
        for name, command in COMMANDS.commands.items():
            self.assertIn(command.summary, self.client.send(f"help {name.lower()}"))
        self.assertIn("earns 1 point", self.client.send("HELP tlm"))

    def test_a_command_that_needs_an_argument_has_an_example(self):
        for command in COMMANDS.commands.values():
            if command.arguments:
                self.assertEqual(COMMANDS.parse(command.example)[0], command)

    def test_help_on_nothing_known(self):
        self.assertRegex(self.client.send("HELP sumbit"), "^Error: .*Did you mean SUBMIT")


class JsonTests(SynchronousTestCase):
    def setUp(self):
        self.client = Server().connect()
        self.mode_reply = self.client.ask("MODE json")
        self.ask = self.client.ask

    def test_the_mode_applies_to_its_own_reply(self):
        self.assertEqual(self.mode_reply, {"ok": True, "text": "Mode set to JSON", "mode": "json"})
        self.assertEqual(self.client.send("MODE TEXT"), "Mode set to TEXT")

    def test_a_wrong_guess_is_a_move(self):
        self.ask("SET ate")
        for word, valid, points, score in [
            ("late", True, 1, 1),
            ("late", False, 0, 1),
            ("cat", False, -1, 0),
        ]:
            reply = self.ask(f"SUBMIT {word}")
            self.assertEqual(
                (reply["ok"], reply["valid"], reply["points"], reply["score"]),
                (True, valid, points, score),
            )

    def test_refusals_have_a_code(self):
        for line, code in [
            ("SUBMIT late", "no_substring"),
            ("SET at", "bad_substring"),
            ("x" * 600, "line_too_long"),
            (b"\xff", "bad_encoding"),
        ]:
            reply = self.ask(line)
            self.assertEqual((reply["ok"], reply["error"]), (False, code))

    def test_a_reply_of_many_lines_is_one_object(self):
        self.assertIn("\n", self.ask("HELP")["text"])

    def test_the_view(self):
        self.ask("SET ate")
        self.ask("SUBMIT late")
        self.ask("LIST")
        self.assertEqual(
            self.ask("STATE")["view"],
            {
                "game": "tlm",
                "room": None,
                "seq": 3,
                "phase": "playing",
                "players": [
                    {
                        "name": None,
                        "score": 1,
                        "bot": False,
                        "connected": True,
                        "left": False,
                        "place": None,
                    }
                ],
                "you": 0,
                "host": 0,
                "turn": None,
                "seconds_left": None,
                "paused": False,
                "chat": False,
                "rated": False,
                "rematch": False,
                "watchers": [],
                "winners": [],
                "options": {},
                "substring": "ate",
                "listed": True,
                "found": ["late"],
            },
        )
