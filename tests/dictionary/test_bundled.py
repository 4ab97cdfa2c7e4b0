"""The lists that ship."""

import re
from functools import cache
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from tlm.dictionary.build import excluded, read_lists
from tlm.dictionary.load import load_dictionary
from tlm.dictionary.spelling import is_word

ROOT = Path(__file__).resolve().parents[2]
SUPPLEMENT = ROOT / "tlm/dictionary/supplement"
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
        self.assertEqual((len(bundled()), len(bundled().common)), (261385, 59587))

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

    def test_the_other_exclusions_are_accepted_but_not_common(self):
        for name in ["unsuitable", "sensitive", "oddities"]:
            self.assertEqual(tiers(excluded(name)), {"rare"}, name)

    def test_the_lists_were_built_from_the_present_supplement(self):
        self.assertEqual(tiers(read_lists(SUPPLEMENT.glob("*.txt"))), {"common", "rare"})
        self.assertEqual(tiers(read_lists([SUPPLEMENT / "common.txt"])), {"common"})

    def test_innocent_lookalikes_are_common(self):
        words = ["spice", "raccoon", "cocktail", "assess", "grape", "therapist", "title", "jewel"]
        self.assertEqual(tiers(words), {"common"})

    def test_the_copyright_notices_ship(self):
        notice = (ROOT / "tlm/dictionary/SCOWL-COPYRIGHT").read_text()
        self.assertIn("Copyright 2000-2011 by Kevin Atkinson", notice)
        self.assertIn("Street Side Software", (SUPPLEMENT / "CSPELL-LICENSE").read_text())


class FairnessTests(SynchronousTestCase):
    """Each kind of word that a player may fairly expect to be accepted, or not to be asked for."""

    def assert_accepted(self, words):
        self.assertEqual([word for word in words.split() if word not in bundled()], [])

    def assert_tier(self, tier, words):
        self.assertEqual([word for word in words.split() if tiers([word]) != {tier}], [])

    def test_clipped_words(self):
        self.assert_accepted("app maths tech intro bio max admin bot merch prelim vocab")

    def test_recent_words(self):
        self.assert_accepted("wifi vlog livestream chatbot romcom sudoku paywall deepfake unmute")

    def test_foods_and_other_loans(self):
        self.assert_accepted("acai burrata elote gochujang matcha panko queso bokeh taekwondo")

    def test_informal_words(self):
        self.assert_accepted("bestie cringey hangry janky noob thingie woohoo")

    def test_closed_compounds(self):
        self.assert_accepted("bandmate bowtie keychain placemat rulebook waterslide")

    def test_derived_words(self):
        self.assert_accepted("declutter impactful microbiome reenactor unkillable wirelessly")

    def test_new_words_come_with_their_inflections(self):
        self.assert_accepted("vlogs vlogged vlogging gamifies gamified jankier jankiest frenemies")

    def test_accepted_inflections_have_their_bases(self):
        self.assert_accepted("apps app intros intro prelims prelim goosebumps goosebump")

    def test_misspellings_and_text_speak_are_absent(self):
        self.assert_tier("absent", "alot definately occured recieve dont thats omg idk lmao")

    def test_everyday_newcomers_are_common(self):
        self.assert_tier("common", "app wifi emoji selfie hashtag podcast superhero ramen upvote")

    def test_comparatives_that_nobody_says_are_rare(self):
        self.assert_tier("rare", "doggoner ancienter honester uniquest woodenest")
        self.assert_tier("common", "bumpier chewiest happier tidiest")

    def test_verb_forms_that_nobody_says_are_rare(self):
        self.assert_tier("rare", "geed automobiled dinnering pieing saunaed")
        self.assert_tier("common", "kayaked ladled mooed tiptoed")

    def test_plurals_that_nobody_says_are_rare(self):
        self.assert_tier("rare", "abstractnesses legrooms shuckses underneaths oxymora")
        self.assert_tier("common", "banjos doghouses geese tightropes")

    def test_words_unfit_for_a_class_are_rare(self):
        self.assert_tier("rare", "rogered rogering sodding freebase")


class FamilyTests(SynchronousTestCase):
    """What is left when the unsuitable words are blocked."""

    @staticmethod
    @cache
    def left():
        return set(bundled()) - excluded("unsuitable")

    def test_no_compound_or_inflection_of_an_obscenity_is_left(self):
        obscene = re.compile(
            "fuck|cunt|bitch|whor[ei]|slut|porn|dildo|masturb|bastard|douche|(ars|ass)e?hole"
            "|^wank|^twats?$|^piss(?!a)|shit$|^shit(?!ake|tah|tim)"
        )
        self.assertEqual(sorted(filter(obscene.search, self.left())), ["mishit"])

    def test_rare_obscenities_are_blocked(self):
        words = {"arse", "bollocks", "fellate", "gobshite", "skank", "skanky", "spliff", "wanker"}
        self.assertEqual(words & self.left(), set())

    def test_innocent_words_are_left(self):
        words = {"assess", "bongo", "cocked", "heroine", "hoses", "peacock", "sexes", "swanky"}
        self.assertEqual(words - self.left(), set())

    def test_sensitive_words_are_left(self):
        words = {"butt", "genocide", "lynch", "suicide", "virgin", "welsh"}
        self.assertEqual(words - excluded("sensitive"), set())
        self.assertEqual(excluded("sensitive") - self.left(), set())
