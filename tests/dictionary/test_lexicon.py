"""The questions that games ask of a word list."""

import random

from twisted.trial.unittest import SynchronousTestCase

from tlm.dictionary.lexicon import Dictionary, WordList

WORDS = WordList(["plate", "late", "cat", "later", "late", "zebra"])


class WordListTests(SynchronousTestCase):
    def test_sorts_and_drops_repeats(self):
        self.assertEqual(WORDS.words, ("cat", "late", "later", "plate", "zebra"))

    def test_iterates_in_order(self):
        self.assertEqual(list(WordList(["b", "a"])), ["a", "b"])

    def test_counts_distinct_words(self):
        self.assertEqual(len(WORDS), 5)

    def test_holds_only_whole_words(self):
        candidates = ["", "a", "cat", "lat", "late", "zebra", "zebras", 7]
        self.assertEqual([word for word in candidates if word in WORDS], ["cat", "late", "zebra"])

    def test_finds_words_containing_a_substring(self):
        self.assertEqual(WORDS.containing("ate"), ("late", "later", "plate"))

    def test_a_substring_never_spans_two_words(self):
        self.assertEqual(WORDS.containing("t\nl"), ())

    def test_a_repeated_search_is_remembered(self):
        self.assertIs(WORDS.containing("ate"), WORDS.containing("ate"))

    def test_finds_words_by_prefix(self):
        self.assertEqual(WORDS.starting_with("late"), ("late", "later"))

    def test_an_unused_prefix_finds_nothing(self):
        self.assertEqual(WORDS.starting_with("m"), ())

    def test_an_empty_list_answers_every_question(self):
        empty = WordList([])
        self.assertNotIn("a", empty)
        self.assertEqual(empty.containing("a") + empty.starting_with("a"), ())

    def test_searches_agree_with_a_plain_scan_of_a_long_list(self):
        rng = random.Random(1)
        words = WordList("".join(rng.choices("abcde", k=rng.randint(1, 7))) for _ in range(3000))
        for length in [0, 1, 2, 3, 4, 5] * 10:
            part = "".join(rng.choices("abcde", k=length))
            self.assertEqual(words.containing(part), tuple(w for w in words if part in w))
            self.assertEqual(
                words.starting_with(part), tuple(w for w in words if w.startswith(part))
            )


class DictionaryTests(SynchronousTestCase):
    def test_common_words_are_a_subset(self):
        self.assertEqual(Dictionary(["cat", "qat"], common=["cat", "dog"]).common.words, ("cat",))

    def test_every_word_is_common_by_default(self):
        self.assertEqual(Dictionary(["qat", "cat"]).common.words, ("cat", "qat"))

    def test_an_empty_common_tier_stays_empty(self):
        self.assertEqual(len(Dictionary(["cat"], common=[]).common), 0)
