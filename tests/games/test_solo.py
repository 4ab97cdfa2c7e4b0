"""Three Letter Match alone, through the protocol."""

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server


class SoloCase(SynchronousTestCase):
    def setUp(self):
        self.server = Server()
        self.client = self.server.connect()
        self.send = self.client.send


class ScoringTests(SoloCase):
    def test_a_whole_game(self):
        for command, reply in [
            ("SET ate", 'Substring set to "ate"'),
            ("SUBMIT late", '"late" is valid! +1 point. Score: 1'),
            ("SUBMIT cat", '"cat" does not contain "ate". -1 point. Score: 0'),
            ("SUBMIT xate", '"xate" is not in the dictionary. -1 point. Score: -1'),
            ("SUBMIT late", '"late" was already submitted. No points. Score: -1'),
            ("LIST", 'Words containing "ate": ate, date, late, later, plate'),
            ("QUIT", "Final score: -1"),
        ]:
            self.assertEqual(self.send(command), reply)
        self.assertTrue(self.client.closed)

    def test_the_substring_is_checked_before_the_dictionary(self):
        self.send("SET ate")
        self.assertIn("does not contain", self.send("SUBMIT zzzz"))

    def test_the_substring_is_checked_before_earlier_words(self):
        self.send("SET ate")
        self.send("SUBMIT late")
        self.send("SET ing")
        self.assertIn("does not contain", self.send("SUBMIT late"))

    def test_a_word_scores_once_whatever_the_substring(self):
        self.send("SET ate")
        self.send("SUBMIT late")
        self.send("SET lat")
        self.assertIn("already submitted. No points. Score: 1", self.send("SUBMIT late"))

    def test_a_penalised_word_can_score_later(self):
        self.send("SET ate")
        self.send("SUBMIT sing")
        self.send("SET ing")
        self.assertEqual(self.send("SUBMIT sing"), '"sing" is valid! +1 point. Score: 0')

    def test_case_and_accents_fold(self):
        self.assertEqual(self.send("set AFÉ"), 'Substring set to "afe"')
        self.assertEqual(self.send("Submit CAFE\u0301"), '"cafe" is valid! +1 point. Score: 1')

    def test_a_pasted_no_break_space_is_a_space(self):
        self.assertEqual(self.send("SET\xa0ate\xa0"), 'Substring set to "ate"')

    def test_forty_players_scores_never_mix(self):
        clients = [self.server.connect("203.0.113.9") for _ in range(40)]
        for client in clients:
            client.send("SET ate")
        for turn in range(40):
            for client in clients[turn:]:
                client.send("SUBMIT cat")
        finals = [client.send("QUIT") for client in clients]
        self.assertEqual(finals, [f"Final score: {-n}" for n in range(1, 41)])


class RoundTests(SoloCase):
    def test_submit_and_list_need_a_substring(self):
        for command in ("SUBMIT late", "LIST"):
            self.assertRegex(self.send(command), "^Error: No substring is set.*SET ate")

    def test_a_list_of_nothing(self):
        self.send("SET qqq")
        self.assertEqual(self.send("LIST"), 'Words containing "qqq": (none)')

    def test_list_ends_the_round_at_no_cost(self):
        self.send("SET ate")
        self.send("LIST")
        self.assertRegex(self.send("SUBMIT late"), "^Error: LIST ended this round")
        self.send("SET ing")
        self.assertEqual(self.send("SUBMIT sing"), '"sing" is valid! +1 point. Score: 1')

    def test_a_listed_substring_cannot_be_set_again(self):
        self.send("SET ate")
        self.send("LIST")
        self.send("SET ing")
        self.assertRegex(self.send("SET ATE"), '^Error: "ate" was already listed')
        self.assertIn("is valid", self.send("SUBMIT ring"))

    def test_state_follows_the_round(self):
        self.assertIn("No substring yet", self.send("STATE"))
        self.send("SET ate")
        self.send("SUBMIT late")
        self.assertEqual(
            self.send("STATE"), 'Three Letter Match. Substring "ate", 1 word found. Score: 1'
        )
        self.send("LIST")
        self.assertIn('The round of "ate" is over', self.send("STATE"))


class BadInputTests(SoloCase):
    def test_each_error_names_its_cause_and_changes_nothing(self):
        self.send("SET ate")
        self.send("SUBMIT late")
        before = self.send("STATE")
        for line, cause in [
            (b"SET at", 'exactly three letters, such as ate; "at" has 2'),
            (b"SET ates", '"ates" has 4'),
            (b"SET a1e", "other than the letters a to z"),
            (b"SET a e", "other than the letters a to z"),
            (b"SET", "SET needs something after it: SET abc"),
            (b"", "line is empty"),
            (b" \t\r", "line is empty"),
            (b"/", "line is empty"),
            (b"SUBMIT", "SUBMIT needs something after it: SUBMIT word"),
            (b"SUBMIT two words", "several words"),
            (b"SUBMIT date's", "only the letters a to z"),
            ("SUBMIT 日本ate".encode(), "only the letters a to z"),
            (b"SUBMIT da\0te", "control character (NUL)"),
            (b"\0", "control character (NUL)"),
            (b"SUBMIT \x1b[2Jdate", "control character (U+001B)"),
            (b"SUBMIT da\rte", "control character (U+000D)"),
            (b"SUBMIT \xff\xfedate", "not valid UTF-8"),
            (b"\xff\xfe\xfd", "not valid UTF-8"),
            (b"LIST ate", "LIST takes nothing after it"),
            (b"QUIT now", "QUIT takes nothing after it"),
            (b"MODE XML", "Use MODE TEXT, MODE JSON or MODE JSON PATCH"),
        ]:
            reply = self.send(line)
            self.assertTrue(reply.startswith("Error: "), reply)
            self.assertIn(cause, reply)
            self.assertTrue(reply.isascii() and reply.isprintable(), reply)
            self.assertEqual(self.send("STATE"), before)

    def test_a_mistyped_command_gets_the_nearest_one(self):
        self.assertIn("Did you mean SUBMIT?", self.send("SUMBIT late"))
        self.assertIn("Did you mean LIST?", self.send("lsit"))
        self.assertNotIn("Did you mean", self.send("xyzzy"))
        self.assertIn("SUBMIT late", self.send("late"))

    def test_a_fault_in_a_command_is_answered_and_logged(self):
        self.server.dictionary.containing = lambda substring: 1 / 0
        self.send("SET ate")
        self.assertRegex(self.send("LIST"), "^Error: The server failed")
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)
        self.assertIn("is valid", self.send("SUBMIT late"))
