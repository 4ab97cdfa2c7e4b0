"""Folding and checking the spelling of a word."""

from twisted.trial.unittest import SynchronousTestCase

from tlm.dictionary.spelling import fold, is_word, quote


class FoldTests(SynchronousTestCase):
    def test_lowers_case(self):
        self.assertEqual(fold("LaTe"), "late")

    def test_removes_composed_accents(self):
        self.assertEqual(fold("Crème BRÛLÉE"), "creme brulee")

    def test_removes_decomposed_accents(self):
        self.assertEqual(fold("cafe\u0301"), "cafe")

    def test_removes_stacked_accents(self):
        self.assertEqual(fold("phở"), "pho")

    def test_removes_strokes(self):
        self.assertEqual(fold("Øłđ"), "old")

    def test_spells_out_ligatures(self):
        self.assertEqual(fold("Æ œ ß ǽ"), "ae oe ss ae")

    def test_reduces_a_dotted_capital_i(self):
        self.assertEqual(fold("İstanbul"), "istanbul")

    def test_leaves_other_scripts_alone(self):
        self.assertEqual(fold("йод 한글 が"), "йод 한글 が")

    def test_leaves_digits_and_punctuation_alone(self):
        self.assertEqual(fold("é-1² !"), "e-1² !")


class IsWordTests(SynchronousTestCase):
    def test_accepts_a_to_z(self):
        self.assertTrue(is_word("abcxyz"))

    def test_rejects_anything_else(self):
        texts = ["", "Late", "a1e", "two words", "café", "late\n", "it's"]
        self.assertEqual(list(filter(is_word, texts)), [])


class QuoteTests(SynchronousTestCase):
    def test_escapes_to_printable_ascii(self):
        self.assertEqual(quote("é\x1b\x7f\n"), '"\\u00e9\\u001b\\u007f\\n"')

    def test_shortens_long_text(self):
        self.assertEqual(quote("x" * 1000), '"xxxxxxxxxxxxxxxxxxxxxxxxxxx..."')
