"""The lists that ship."""

from functools import cache
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from tlm.dictionary.build import excluded
from tlm.dictionary.load import load_dictionary
from tlm.dictionary.spelling import is_word

ROOT = Path(__file__).resolve().parents[2]
bundled = cache(load_dictionary)


def tiers(words):
    """The distinct answers to "how does the dictionary rank this?" for some words."""
    return {
        "common" if word in bundled().common else "rare" if word in bundled() else "absent"
        for word in words
    }


class BundledTests(SynchronousTestCase):
    def test_the_files_are_as_clean_as_the_fast_path_assumes(self):
        for name, loaded in [("words", bundled()), ("tlm/dictionary/common", bundled().common)]:
            lines = (ROOT / name).read_text("ascii").splitlines()
            self.assertTrue(all(map(is_word, lines)), name)
            self.assertTrue(tuple(lines) == loaded.words, name)

    def test_sizes(self):
        self.assertEqual((len(bundled()), len(bundled().common)), (254501, 60719))

    def test_british_spellings_and_rare_words_are_accepted(self):
        self.assertEqual(tiers(["colour", "realise", "qat"]), {"rare"})

    def test_names_abbreviations_and_numerals_are_absent(self):
        self.assertEqual(tiers(["london", "aaron", "etc", "kb", "mph", "xiv", "ii"]), {"absent"})

    def test_the_only_single_letters_are_a_and_i(self):
        self.assertEqual([word for word in bundled() if len(word) == 1], ["a", "i"])

    def test_letter_plurals_are_absent(self):
        self.assertEqual([word for word in bundled() if word[1:] == "s"], ["as", "is", "us"])

    def test_slurs_and_nonwords_are_absent(self):
        self.assertEqual(tiers(excluded("slurs") | excluded("nonwords")), {"absent"})

    def test_unsuitable_words_and_oddities_are_not_common(self):
        self.assertEqual(tiers(excluded("unsuitable") | excluded("oddities")), {"rare"})

    def test_innocent_lookalikes_are_common(self):
        words = ["spice", "raccoon", "cocktail", "assess", "grape", "therapist", "title", "jewel"]
        self.assertEqual(tiers(words), {"common"})

    def test_the_copyright_notice_ships(self):
        notice = (ROOT / "tlm/dictionary/SCOWL-COPYRIGHT").read_text()
        self.assertIn("Copyright 2000-2011 by Kevin Atkinson", notice)
