"""Combining the bundled lists with --words, --add-words and --block-words."""

from pathlib import Path

from tests.dictionary.support import FileTestCase
from tlm.dictionary import bundled
from tlm.dictionary.load import load_dictionary
from tlm.dictionary.wordfile import WordFileError


class LoadTests(FileTestCase):
    def setUp(self):
        super().setUp()
        package = self.folder / "tlm" / "dictionary"
        package.mkdir(parents=True)
        self.patch(bundled, "_PACKAGE", package)
        self.write("cat\ndog\nqat\n", "words")
        self.write("cat\ndog\n", "tlm/dictionary/common")

    def test_a_source_tree_has_words_at_the_top(self):
        dictionary = load_dictionary()
        self.assertEqual(dictionary.words, ("cat", "dog", "qat"))
        self.assertEqual(dictionary.common.words, ("cat", "dog"))

    def test_a_wheel_has_words_in_the_package(self):
        self.write("emu\n", "tlm/dictionary/words")
        self.assertEqual(load_dictionary().words, ("emu",))

    def test_an_edited_bundled_list_is_read_with_care(self):
        self.write("Café\ncat\n", "words")
        self.assertEqual(load_dictionary().words, ("cafe", "cat"))

    def test_a_missing_bundled_list_is_an_error(self):
        (self.folder / "words").unlink()
        error = self.assertRaises(WordFileError, load_dictionary)
        self.assertEqual(
            str(error), 'The bundled list "words" is missing; reinstall tlm, or give --words.'
        )

    def test_own_words_replace_the_bundled_ones_and_are_common(self):
        dictionary = load_dictionary(self.write("qat\nemu"))
        self.assertEqual(dictionary.words, ("emu", "qat"))
        self.assertEqual(dictionary.common.words, ("emu", "qat"))

    def test_added_words_are_common(self):
        dictionary = load_dictionary(add=[self.write("emu", "one"), self.write("qat", "two")])
        self.assertEqual(dictionary.common.words, ("cat", "dog", "emu", "qat"))

    def test_blocking_wins_in_both_tiers(self):
        dictionary = load_dictionary(
            add=[self.write("emu", "add")], block=[self.write("EMU\ncat", "block")]
        )
        self.assertEqual(dictionary.words, ("dog", "qat"))
        self.assertEqual(dictionary.common.words, ("dog",))

    def test_blocking_includes_what_looks_like_a_name(self):
        block = self.write("Cat\nCat's\nDog\nDog's\nemu")
        self.assertEqual(load_dictionary(block=[block]).words, ("qat",))

    def test_blocking_every_word_is_an_error(self):
        path = self.write("cat")
        error = self.assertRaises(WordFileError, load_dictionary, path, block=[path])
        self.assertEqual(
            str(error), f"Every word is blocked by {path}; block fewer words, or add some."
        )

    def test_the_report_covers_each_file_and_ends_with_totals(self):
        add, block = self.write("emu", "add"), self.write("qat\nyak", "block")
        lines = []
        load_dictionary(add=[add], block=[block], report=lines.append)
        self.assertEqual(
            lines,
            [
                f"{add}: 1 loaded, 0 skipped",
                f"{block}: 2 loaded, 0 skipped",
                "Bundled dictionary: 3 loaded",
                "Dictionary: 3 words, 3 of them common, after blocking 1",
            ],
        )

    def test_only_the_bundled_lists_make_a_bundled_dictionary(self):
        path = self.write("emu")
        self.assertTrue(load_dictionary(add=[path]).bundled)
        self.assertFalse(load_dictionary(path).bundled)

    def test_names_can_be_kept(self):
        path = self.write("Ann\nAnn's\nBob\nBob's\nemu")
        self.assertEqual(load_dictionary(path).words, ("emu",))
        self.assertEqual(load_dictionary(path, keep_names=True).words, ("ann", "bob", "emu"))

    def test_family_blocks_both_lists_whatever_added_their_words(self):
        (self.folder / "tlm/dictionary/exclusions").mkdir()
        self.write("# Rude\ndog\n", "tlm/dictionary/exclusions/unsuitable.txt")
        self.write("emu\nqat\n", "tlm/dictionary/exclusions/slurs.txt")
        dictionary = load_dictionary(add=[self.write("emu")], family=True)
        self.assertEqual((dictionary.words, dictionary.common.words), (("cat",), ("cat",)))
        self.assertEqual(dictionary.blocked, {"dog", "emu", "qat"})

    def test_each_flag_can_name_a_column(self):
        path = self.write("old,new,rude\nant,emu,bee\nbee,fox,fox")
        old, new, rude = (Path(f"{path}:{column}") for column in ("old", "new", "rude"))
        self.assertEqual(load_dictionary(old, [new], [rude]).words, ("ant", "emu"))

    def test_a_block_list_that_would_miss_a_word_is_an_error(self):
        block = self.write("cat\nemu\nfox\ndog!")
        self.assertRaises(WordFileError, load_dictionary, block=[block])
