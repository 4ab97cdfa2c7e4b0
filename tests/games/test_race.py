"""The Three Letter Match race, through the protocol."""

from random import Random

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import WORDS, Server, bundled_words
from tlm.dictionary.lexicon import Dictionary
from tlm.games.match.race import pick_substring
from tlm.games.rules import Context


class RaceTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server(Dictionary(WORDS, common=["ate", "date", "late", "plate"]))
        self.ann, self.bob = self.server.room("NEW TLM substring=ATE", "Ann", "Bob")

    def test_a_word_goes_to_whoever_claims_it_first(self):
        self.bob.write(b"SUBMIT late\n")
        reply = self.ann.ask("SUBMIT late")
        self.assertEqual(
            (reply["text"], reply["by"]),
            ('"late" was already submitted. No points. Bob has it. Score: 0', "Bob"),
        )
        self.assertEqual((self.ann.scores, self.ann.view["found"]), ([0, 1], ["late"]))

    def test_wrong_words_cost_a_point(self):
        self.ann.ask("SUBMIT cat")
        self.ann.ask("SUBMIT xate")
        self.assertEqual(self.bob.scores, [-2, 0])

    def test_set_and_list_are_refused_while_a_round_runs(self):
        self.assertEqual([self.ann.error(line) for line in ("SET ing", "LIST")], ["in_race"] * 2)

    def test_the_end_shows_common_words_that_nobody_found(self):
        self.ann.ask("SUBMIT late")
        self.server.advance(60)
        push = self.bob.pushes()[-1]
        self.assertIn("Nobody found: ate, date, plate.", push["text"])
        self.assertEqual((push["event"], push["view"]["winners"]), ("ended", [0]))
        self.assertIn("later", self.ann.ask("LIST")["words"])
        self.assertEqual(self.ann.error("SUBMIT date"), "game_over")

    def test_a_tie_is_shared(self):
        self.server.advance(60)
        self.assertEqual(self.ann.view["winners"], [0, 1])


class RoundTests(SynchronousTestCase):
    def test_three_rounds_with_a_pause_between(self):
        server = Server(bundled_words())
        (ann,) = server.room("NEW TLM seconds=20 pace=2", "Ann")
        substrings = set()
        for number in (1, 2, 3):
            view = ann.view
            self.assertEqual(
                (view["round"], view["listed"], view["seconds_left"]), (number, False, 20)
            )
            substrings.add(view["substring"])
            ann.ask(f"SUBMIT {server.dictionary.containing(view['substring'])[0]}")
            server.advance(20)
            self.assertIn(ann.error("SUBMIT late"), ("round_over", "game_over"))
            server.advance(2)
        self.assertEqual((len(substrings), ann.view["phase"], ann.scores), (3, "over", [3]))

    def test_a_word_for_the_round_just_gone_costs_nothing_for_a_moment(self):
        server = Server(["aaa", "bbb"])
        (ann,) = server.room("NEW TLM", "Ann")
        late = f"SUBMIT {ann.view['substring']}"
        server.advance(62)
        self.assertEqual(ann.error(late), "round_over")
        server.advance(3)
        self.assertEqual(ann.ask(late)["points"], -1)

    def test_substrings_have_plenty_of_common_words(self):
        context = Context(0, Random(7), bundled_words())
        for _ in range(100):
            substring = pick_substring([], context)
            self.assertGreaterEqual(len(context.dictionary.common.containing(substring)), 40)

    def test_the_lobby_does_not_show_a_chosen_substring(self):
        (ann,) = Server().room("NEW TLM substring=ing", "Ann", start=False)
        self.assertNotIn('"ing"', ann.send("STATE"))

    def test_a_race_needs_words(self):
        self.assertEqual(Server().player("Ann").error("NEW TLM substring=qqq"), "bad_option")
        self.assertEqual(Server(["at", "a"]).player("Ann").error("NEW TLM"), "no_puzzle")

    def test_a_dictionary_of_one_word_still_runs_its_rounds(self):
        server = Server(["cat"])
        (ann,) = server.room("NEW TLM", "Ann")
        server.advance(200)
        self.assertEqual((ann.view["round"], ann.view["phase"]), (3, "over"))
