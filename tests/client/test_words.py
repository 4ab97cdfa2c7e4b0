"""LIST and the daily puzzle in the terminal client."""

from tests.client.test_state_machine import StateMachineCase
from tests.games.test_daily import WORDS, word
from tests.harness import Server
from tlm.client.answers import PAGE
from tlm.dictionary.lexicon import Dictionary

COMMON = ["late", *(f"{a}{b}ate" for a in "bcdfg" for b in "abcdefghijklmnopqrstu")]


class WordTests(StateMachineCase):
    def setUp(self):
        self.server = Server(Dictionary([*COMMON, "ates", *WORDS], [*COMMON, *WORDS]))
        self.sent, self.displayed, self.kinds = [], [], []
        self.start()

    def test_list_gives_common_words_first_and_the_rest_on_request(self):
        self.type("SET ate", "LIST")
        heading, page, left = self.displayed[-1].splitlines()
        self.assertEqual(heading, '"ate" is in 107 words, 106 of them common.')
        self.assertEqual((page[:19], page.count(",") + 1), ("Common: late, baate", PAGE))
        self.assertIn("6 common and 1 rarer to go", left)
        self.type("list more", "LIST MORE")
        self.assertEqual(self.displayed[-1], "Rarer: ates\nThat is all of them.")
        self.assertEqual(self.sent, [])

    def test_list_all_gives_every_word_at_once(self):
        self.type("SET aab", "LIST", "SET ate", "LIST ALL")
        common, rare = self.displayed[-1].splitlines()
        self.assertEqual((common.count(",") + 1, rare), (106, "Rarer: ates"))

    def test_another_room_is_one_command_away_from_a_daily(self):
        self.type("NEW BEE date=yesterday")
        self.type(found := word(self.machine.view), "NEW BEE daily")
        self.assertIn("Daily of 2027-01-15: SHARE, CALENDAR, ANSWERS", self.screen())
        self.type("NEW BEE date=2027-01-14")
        self.assertEqual(self.machine.view["found"], [found])
        self.type("JOIN ZZZZZZ")
        self.assertEqual(self.machine.view["found"], [found])
        self.type("NEW CHAIN")
        self.assertEqual(self.machine.view["game"], "chain")
        self.type("NEW BEE daily")
        self.assertEqual((self.machine.view["game"], self.kinds[-1]), ("chain", "error"))
