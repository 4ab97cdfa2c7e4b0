"""Looking up the definitions that ship, and building them from a miniature WordNet."""

import contextlib
import io
import tempfile
import zlib
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from tlm.dictionary.build_definitions import main, read_list, shorten
from tlm.dictionary.definitions import FOLDER, MAX_SENSES, Sense, define


def headwords(word):
    """The headwords of a word's senses, in the order in which they first appear."""
    return list(dict.fromkeys(sense.word for sense in define(word)))


def meanings(word):
    return " | ".join(sense.meaning for sense in define(word))


def rows(path):
    return [line.split("\t") for line in path.read_text("ascii").splitlines()[1:]]


class LookupTests(SynchronousTestCase):
    def assertHeadwords(self, expected):
        found = {word: " ".join(headwords(word)) for word in expected}
        self.assertEqual(found, expected)

    def test_a_sense_has_no_example(self):
        self.assertEqual(define("paddled")[0], Sense("paddle", "verb", "propel with a paddle"))

    def test_an_animal_comes_before_the_person_who_is_likened_to_it(self):
        for word, sign in (("tiger", "feline"), ("skunk", "mammal"), ("peacock", "peafowl")):
            self.assertIn(sign, define(word)[0].meaning)

    def test_unknown_words(self):
        for word in [
            "aaaa",
            "qxv",
            "zzzzzz",
            "s",
            "ing",
            "",
            "Cat",
            "café",
            "cat\tnoun",
            "a" * 9999,
        ]:
            self.assertEqual(define(word), [], word)

    def test_the_first_and_last_rows_are_found(self):
        senses = rows(FOLDER / "senses.tsv")
        for word, part, _, meaning in (senses[0], senses[-1]):
            self.assertIn(Sense(word, part, meaning), define(word))

    def test_regular_inflections(self):
        self.assertHeadwords(
            {"cats": "cat", "boxes": "box", "cities": "city", "firemen": "fireman"}
            | {"hoped": "hope", "hopped": "hop", "nudging": "nudge", "happiest": "happy"}
        )

    def test_irregular_inflections(self):
        self.assertHeadwords({"geese": "goose", "ran": "run", "mice": "mouse", "went": "go"})

    def test_a_form_of_two_words_gives_both(self):
        self.assertHeadwords({"leaves": "leave leaf", "lives": "live life", "does": "do doe"})

    def test_an_inflection_has_only_the_parts_of_speech_that_fit(self):
        self.assertEqual({sense.part for sense in define("paddle")}, {"noun", "verb"})
        self.assertEqual({sense.part for sense in define("paddled")}, {"verb"})

    def test_no_false_stems(self):
        for word in ["news", "ring", "seed", "bed", "his", "number", "forest", "species", "as"]:
            self.assertEqual(headwords(word), [word])
        self.assertHeadwords({"was": "be", "has": "have", "singed": "singe", "vases": "vase"})

    def test_the_most_familiar_sense_is_first(self):
        firsts = {word: define(word)[0][:2] for word in ["saw", "building", "can", "cans", "run"]}
        self.assertEqual(
            firsts,
            {
                "saw": ("see", "verb"),
                "building": ("building", "noun"),
                "can": ("can", "auxiliary verb"),
                "cans": ("can", "noun"),
                "run": ("run", "verb"),
            },
        )

    def test_a_word_with_many_senses_still_shows_each_part_of_speech(self):
        self.assertEqual(len(define("well")), MAX_SENSES)
        parts = {sense.part for sense in define("well")}
        self.assertEqual(parts, {"noun", "verb", "adjective", "adverb"})

    def test_names_and_abbreviations_are_left_out(self):
        self.assertEqual(define("london"), [])
        for word, other in [("as", "element"), ("turkey", "republic"), ("in", "unit")]:
            self.assertNotIn(other, meanings(word))

    def test_a_derived_word_names_its_base(self):
        first, second, *_ = define("reconnected")
        self.assertEqual(first, Sense("reconnect", "verb", "connect again"))
        self.assertEqual(second, define("connect")[0])
        self.assertEqual(define("zaniness")[0].meaning, "the quality of being zany")

    def test_a_compound_is_found_as_one_word(self):
        self.assertIn("a hinged or sliding door", meanings("trapdoors"))

    def test_function_words_and_newcomers(self):
        self.assertEqual(define("they")[0].part, "pronoun")
        self.assertHeadwords({"the": "the", "apps": "app", "wifi": "wifi", "selfies": "selfie"})

    def test_innocent_words_have_only_innocent_senses(self):
        words = "screw ball come bang frog spade fairy tart cow egg pot weed taco"
        for word in words.split():
            self.assertTrue(define(word), word)
            self.assertNotRegex(
                meanings(word), "sex|semen|sperm|French|offensive|woman|marijuana|reproductive gl"
            )

    def test_slurs_have_no_senses(self):
        self.assertEqual(define("wetback"), [])


class DataTests(SynchronousTestCase):
    def test_the_common_tier_is_covered(self):
        # Every 20th word, to be quick. docs/dictionary.md has the figure for them all.
        sample = (FOLDER.parent / "common").read_text("ascii").split()[::20]
        self.assertGreaterEqual(sum(bool(define(word)) for word in sample) / len(sample), 0.95)

    def test_the_files_are_sorted_as_the_search_assumes(self):
        for name, columns in [("senses.tsv", 4), ("forms.tsv", 3)]:
            table = rows(FOLDER / name)
            words = [row[0] for row in table]
            self.assertTrue(words == sorted(words), name)
            self.assertTrue(all(len(row) == columns and all(row) for row in table), name)

    def test_every_gloss_is_shown(self):
        for words, part, meaning in read_list("glosses.txt"):
            for word in words.split():
                self.assertIn(Sense(word, part, meaning), define(word))

    def test_the_data_compresses_to_under_five_megabytes(self):
        # A wheel compresses harder than level 1, which is the quickest.
        sizes = [len(zlib.compress(path.read_bytes(), 1)) for path in FOLDER.iterdir()]
        self.assertLess(sum(sizes), 5_000_000)

    def test_the_notice_ships(self):
        notice = (FOLDER.parent / "WORDNET-LICENSE").read_text()
        self.assertIn("WordNet 3.0 Copyright 2006 by Princeton University.", notice)


WORDNET = {
    "data.noun": """\
  1 The licence is indented.
01 05 n 01 goose 0 000 | a bird; "the goose hissed"
02 18 n 01 goose 0 000 | a silly person
03 15 n 01 Goose 0 000 | a river
04 18 n 01 goose 1 001 ;u 05 n 0000 | a labelled insult
05 10 n 01 ethnic_slur 0 000 | a slur
06 04 n 01 goose 0 000 | an erotic act
07 06 n 01 trap_door 0 000 | a door in a floor
""",
    "index.noun": "goose n 5 0 5 1 02 01 03 04 06\ntrap_door n 1 0 1 0 07\n",
    "data.adj": "01 00 a 01 big 1 000 | large\n02 00 s 01 huge(a) 0 001 & 01 a 0000 | very large\n",
    "index.adj": "huge a 1 0 1 1 02\n",
    "noun.exc": "geese goose\n",
    "cntlist.rev": "goose%1:05:00:: 1 3\nhuge%5:00:00:big:01 1 7\n",
}


class BuildTests(SynchronousTestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.arguments = ["--wordnet", folder.name, "--output", folder.name]

    def test_rows(self):
        for part in ("noun", "verb", "adj", "adv"):
            for name in (f"data.{part}", f"index.{part}", f"{part}.exc", "cntlist.rev"):
                (self.folder / name).write_text(WORDNET.get(name, ""))
        with contextlib.redirect_stdout(io.StringIO()):
            main(self.arguments)
        senses = rows(self.folder / "senses.tsv")
        self.assertEqual(
            [row for row in senses if row[0] in {"goose", "huge", "trapdoor"}],
            [
                ["goose", "noun", "3", "a bird"],
                ["goose", "noun", "0", "a silly person"],
                ["huge", "adjective", "7", "very large"],
                ["trapdoor", "noun", "0", "a door in a floor"],
            ],
        )
        self.assertIn(["geese", "goose", "noun"], rows(self.folder / "forms.tsv"))

    def test_without_wordnet_nothing_is_written(self):
        with contextlib.redirect_stderr(io.StringIO()) as errors:
            self.assertRaises(SystemExit, main, self.arguments)
        self.assertIn("install Debian's wordnet-base", errors.getvalue())
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_long_meaning_loses_asides_and_later_clauses(self):
        self.assertEqual(shorten("a bird (wild); it honks"), "a bird (wild); it honks")
        self.assertEqual(shorten("a bird (wild); it honks; " + "and " * 30), "a bird; it honks")
