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

    def test_names_can_be_kept(self):
        file = read_word_file(self.write(SPELL_CHECKER), keep_names=True)
        self.assertEqual(sorted(file.words), ["aaron", "abacus", "cafe", "nasa"])


class LogTests(FileTestCase):
    def test_every_skipped_entry_has_a_reason(self):
        self.assertEqual(
            self.log("cat\nice cream\nit's\nx-ray\n猫\ncat"),
            [
                "1 loaded, 5 skipped",
                'skipped 1 (a title or several words): "ice cream"',
                'skipped 1 (has an apostrophe): "it\'s"',
                'skipped 2 (has characters other than a to z): "x-ray", "\\u732b"',
                'skipped 1 (repeated): "cat"',
            ],
        )

    def test_skipped_names_come_with_the_way_to_keep_them(self):
        self.assertEqual(
            self.log(SPELL_CHECKER)[1],
            "skipped 2 (a name or abbreviation; write it in lower case to keep it): "
            '"Aaron", "NASA"',
        )

    def test_examples_are_few(self):
        self.assertEqual(
            self.log("cat\n1\n2\n3\n4")[1],
            'skipped 4 (has characters other than a to z): "1", "2", "3"',
        )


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
            "it holds no usable word (it has no entries); put one word, a to z, on each line.",
        )

    def test_a_file_with_no_word(self):
        path = self.write("cat dog emu")
        self.assertEqual(
            self.refusal(path),
            'it holds no usable word (its first entry is "cat dog emu"); '
            "put one word, a to z, on each line.",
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
        for _ in range(2000):
            path = self.write("".join(rng.choices(pieces, k=rng.randint(0, 12))))
            try:
                file = read_word_file(path)
            except WordFileError as error:
                self.assertTrue(str(error).isprintable())
            else:
                self.assertTrue(file.words and all(map(is_word, file.words)))
