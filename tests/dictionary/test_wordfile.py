"""Which entries become words, what the log says, and which files are refused."""

import itertools
import os
import random
import string
from pathlib import Path

from tests.dictionary.support import FileTestCase
from tlm.dictionary import wordfile
from tlm.dictionary.spelling import is_word
from tlm.dictionary.wordfile import MAX_BYTES, WordFileError, read_word_file

SPELL_CHECKER = "Aaron\nAaron's\nNASA\nNASA's\nabacus\nabacus's\ncafé\n"


class CaseTests(FileTestCase):
    def test_title_case(self):
        self.assertEqual(self.words("Cat\nDog"), "cat dog")

    def test_capitals(self):
        self.assertEqual(self.words("CAT\nDOG"), "cat dog")

    def test_mixed_case(self):
        self.assertEqual(self.words("cat\nDog\nEMU\nfox\ngnu"), "cat dog emu fox gnu")

    def test_a_spell_checkers_list_loses_its_names(self):
        self.assertEqual(self.words(SPELL_CHECKER), "abacus cafe")

    def test_a_long_list_loses_its_names_without_possessives(self):
        entries = map("".join, itertools.product(string.ascii_lowercase, "abc", *["abcdefg"] * 3))
        path = self.write("\n".join(["Aaron", *entries]))
        self.assertNotIn("aaron", read_word_file(path).words)

    def test_an_ordinary_word_with_capitals_is_no_name(self):
        self.assertEqual(self.words(SPELL_CHECKER + "Home\nOF"), "abacus cafe home of")

    def test_names_can_be_kept(self):
        self.assertEqual(self.words(SPELL_CHECKER, keep_names=True), "aaron abacus cafe nasa")


class LogTests(FileTestCase):
    def test_every_skipped_entry_has_a_reason(self):
        self.assertEqual(
            self.log("cat\nice cream\nit's\nx-ray\n猫\ncat\nCat"),
            [
                "1 loaded, 6 skipped",
                'skipped 2 (repeated): "cat", "Cat"',
                'skipped 1 (a title or several words): "ice cream"',
                'skipped 2 (has an apostrophe or hyphen): "it\'s", "x-ray"',
                'skipped 1 (has characters other than a to z): "\\u732b"',
            ],
        )

    def test_a_word_may_have_64_letters(self):
        file = self.read("a" * 64 + "\n" + "b" * 65)
        self.assertEqual(file.words, {"a" * 64})
        self.assertEqual([*file.skipped], ["over 64 letters"])

    def test_letters_are_counted_after_folding(self):
        self.assertEqual(self.words("cat\n" + "a" * 63 + "ß"), "cat")

    def test_words_that_come_only_with_accents_are_known(self):
        self.assertEqual(self.read("café\nrésumé\nResume\ncat").respelled, {"cafe"})

    def test_skipped_names_come_with_the_way_to_keep_them(self):
        self.assertEqual(
            self.log(SPELL_CHECKER)[1],
            'skipped 2 (a name or abbreviation; --keep-names keeps these): "Aaron", "NASA"',
        )

    def test_examples_are_few(self):
        self.assertEqual(
            self.log("\n".join("abcdefgh1234"))[1],
            'skipped 4 (has characters other than a to z): "1", "2", "3"',
        )


class ShareTests(FileTestCase):
    def test_a_third_may_be_unreadable(self):
        self.assertEqual(self.words("\n".join("abcdef123")), "a b c d e f")

    def test_more_is_refused(self):
        self.assertEqual(
            self.refused("cat\ndog emu\nfox gnu\nhen owl"),
            'over a third of it cannot be read, such as "dog emu" (a title or several words); '
            'put one word, a to z, on each line, or add a column to the path, such as ":1" or '
            '":all"; python -m tlm words --partial prints the words that can be read.',
        )

    def test_one_long_line_may_hide_most_of_the_words(self):
        self.assertIn("over a third", self.refused("cat\ndog\n" + "emu fox " * 100))

    def test_a_column_that_is_mostly_empty_is_refused(self):
        self.assertIn("over a third", self.refused("n,word\n1,cat\ndog,\nemu,\nfox,"))

    def test_words_split_into_syllables_are_refused(self):
        self.assertIn("over a third", self.refused("cat\not-ter\nher-on\nze-bra"))

    def test_possessives_and_repeats_are_expected(self):
        self.assertEqual(self.words("cat\ncat's\ndog\ndog's\nemu's\ncat\ncat\ncat"), "cat dog")


class BlockListTests(FileTestCase):
    def test_phrases_and_disguises_cannot_be_played_so_are_skipped(self):
        text = "cat\nc4t\nc@t\ncat!\ndog\nd0g\nhot dog"
        self.assertEqual(self.words(text, block=True), "cat dog")

    def test_a_word_with_a_note_is_blocked(self):
        for entry in ("gnu - a beast", "gnu (rude)", "gnu # big, hairy", "Gnu: a beast"):
            self.assertEqual(self.words(f"cat\ndog\n{entry}", block=True), "cat dog gnu")

    def test_a_word_that_would_be_missed_is_refused(self):
        for entry in ("gnu, hen", "beasts: gnu, hen", "gnu!", "gnu*", "cat*", "gnu/SM"):
            self.assertEqual(
                self.refused(f"cat\ndog\nemu\nfox\n{entry}", block=True),
                f'the entry "{entry}" would leave a word unblocked; '
                "put each whole word on a line of its own, or # before the entry.",
            )

    def test_a_second_column_of_words_is_refused(self):
        self.assertIn("both hold words", self.refused("cat,gnu\ndog,hen", block=True))


class RefusalTests(FileTestCase):
    def test_a_missing_file(self):
        self.assertEqual(self.refusal(self.folder / "absent"), "it does not exist; check the path.")

    def test_a_folder(self):
        self.assertEqual(self.refusal(self.folder), "it is a folder; name a file inside it.")

    def test_an_unreadable_path(self):
        path = self.write("cat") / "below-a-file"
        self.assertEqual(
            self.refusal(path),
            "it cannot be read (Not a directory); check the path and its permissions.",
        )

    def test_a_line_break_in_the_name_is_escaped(self):
        error = self.assertRaises(WordFileError, read_word_file, self.folder / "a\nb")
        self.assertNotIn("\n", str(error))

    def test_an_empty_file(self):
        path = self.write("")
        self.assertEqual(
            self.refusal(path),
            "it has no words; put one word, a to z, on each line.",
        )

    def test_a_file_with_no_word(self):
        path = self.write("r2d2")
        self.assertEqual(
            self.refusal(path),
            'it holds no usable word (its first entry is "r2d2"); put one word, a to z, on each '
            'line, or add a column to the path, such as ":1" or ":all".',
        )

    def test_a_file_over_the_limit(self):
        path = self.write("cat")
        os.truncate(path, MAX_BYTES + 1)
        self.assertEqual(self.refusal(path), "it is over the limit of 50 MB; use a shorter list.")

    def test_an_endless_device(self):
        self.assertEqual(
            self.refusal(Path("/dev/zero")), "it is over the limit of 50 MB; use a shorter list."
        )

    def test_a_file_at_the_limit_is_read(self):
        self.patch(wordfile, "MAX_BYTES", 7)
        self.assertEqual(self.words("cat\ndog"), "cat dog")

    def test_too_many_different_entries(self):
        self.patch(wordfile, "MAX_ENTRIES", 2)
        self.assertEqual(self.words("cat\ndog\ncat"), "cat dog")
        self.assertIn("over 2 different entries", self.refused("cat\ndog\nemu"))

    def test_any_content_gives_words_or_a_refusal(self):
        rng = random.Random(1)
        pieces = [
            *',;|\t\n\r"#[]{}: é',
            "\n",
            "cat",
            "Word",
            "Total",
            "1",
            "1.",
            "---",
            '"a"',
            "[]",
        ]
        for _ in range(1000):
            path = self.write("".join(rng.choices(pieces, k=rng.randint(0, 12))))
            try:
                file = read_word_file(path)
            except WordFileError as error:
                self.assertTrue(str(error).isprintable())
            else:
                self.assertTrue(file.words and all(map(is_word, file.words)))
