"""DEFINE, through the protocol."""

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server, bundled_words
from tlm.dictionary.lexicon import Dictionary


class DefineTests(SynchronousTestCase):
    def test_it_follows_an_inflection(self):
        reply = Server(bundled_words()).guest().ask("DEFINE Geese")
        sense = reply["senses"][0]
        self.assertEqual((reply["word"], sense["word"], sense["part"]), ("geese", "goose", "noun"))
        self.assertIn(f"geese:\n  goose, noun: {sense['meaning']}", reply["text"])

    def test_what_is_no_word_has_no_sense(self):
        guest = Server(bundled_words()).guest()
        for word in ("xqzv", "childs"):
            reply = guest.ask(f"DEFINE {word}")
            self.assertEqual((reply["senses"], reply["accepted"]), ([], False))
        self.assertEqual(
            [guest.error(f"DEFINE {bad}") for bad in ("a b", "r2d2")], ["bad_word"] * 2
        )

    def test_a_class_list_does_not_limit_it_but_a_block_list_does(self):
        guest = Server(Dictionary(["cat"], blocked=["goose"])).guest()
        senses = [guest.ask(f"DEFINE {word}")["senses"] for word in ("heron", "goose", "geese")]
        self.assertEqual(list(map(bool, senses)), [True, False, False])

    def test_it_is_refused_only_to_the_players_of_a_running_race_or_chain(self):
        for new in ("NEW CHAIN", "NEW TLM"):
            server = Server()
            ann, bob = server.room(new, "Ann", "Bob", start=False)
            (wes := server.player("Wes")).ask(f"WATCH {server.code}")
            self.assertIsNone(bob.error("DEFINE cat"))
            ann.ask("START")
            errors = [player.error("DEFINE cat") for player in (ann, bob, wes)]
            self.assertEqual(errors, ["in_race", "in_race", None])
            server.advance(300)
            self.assertEqual((bob.view["phase"], bob.error("DEFINE cat")), ("over", None))
        (cy,) = server.room("NEW HEARTS", "Cy")
        self.assertIsNone(cy.error("DEFINE cat"))
