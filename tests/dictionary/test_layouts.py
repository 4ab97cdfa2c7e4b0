"""Plain lists and JSON, as people write them."""

from tests.dictionary.support import FileTestCase


class ListTests(FileTestCase):
    def test_any_line_ends(self):
        self.assertEqual(self.words("cat\r\ndog\remu\nfox"), "cat dog emu fox")

    def test_padding_and_blank_lines(self):
        self.assertEqual(self.words("\n  cat \n\n\tdog\t\n \n\xa0emu\n"), "cat dog emu")

    def test_comments(self):
        self.assertEqual(self.words("# pets\rcat # small, furry\r  # more\rdog"), "cat dog")

    def test_quotes_and_trailing_commas(self):
        self.assertEqual(self.words("\"cat\",\n'dog',\n“emu”"), "cat dog emu")

    def test_a_numbered_list(self):
        self.assertEqual(self.words("1. cat\n2) dog\n3.emu\n10 fox"), "cat dog emu fox")

    def test_bullets(self):
        self.assertEqual(self.words("- cat\n* dog\n• emu"), "cat dog emu")

    def test_counts_after_the_words(self):
        self.assertEqual(self.words("cat 1,200\ndog 35"), "cat dog")

    def test_definitions_after_the_words(self):
        self.assertEqual(self.words("cat - small, furry\ndog: loud, loyal"), "cat dog")

    def test_phrases_are_not_split(self):
        self.assertEqual(self.words("ice cream\nhot dog\ncat"), "cat")


class TitleTests(FileTestCase):
    def test_a_title_of_several_words(self):
        self.assertEqual(self.words("My spelling list\ncat\ndog"), "cat dog")

    def test_a_title_with_a_number(self):
        self.assertEqual(self.words("Week 1\ncat\n100 words\ndog"), "cat dog")

    def test_a_title_in_brackets_is_not_json(self):
        self.assertEqual(self.words("[Animals]\ncat\ndog"), "cat dog")

    def test_an_underlined_title(self):
        self.assertEqual(
            self.log("Animals\n=======\ncat"), ["1 loaded, 0 skipped", 'took "Animals" as a title']
        )

    def test_a_heading(self):
        self.assertEqual(self.words("Words\ncat\ndog"), "cat dog")

    def test_the_heading_of_a_lone_column_below_a_title(self):
        self.assertEqual(self.words("Term 2 list\nword\ncat", "list.csv"), "cat")

    def test_a_plain_list_may_start_with_word(self):
        self.assertEqual(self.words("word\nworld"), "word world")

    def test_a_possible_title_is_kept_and_reported(self):
        self.assertEqual(
            self.log("Animals\ncat"),
            [
                "2 loaded, 0 skipped",
                'took "Animals" as an entry; if it is a title, put # before it',
            ],
        )


class JsonTests(FileTestCase):
    def test_an_array(self):
        self.assertEqual(self.words('["Cat", " dog "]'), "cat dog")

    def test_the_keys_of_an_object(self):
        self.assertEqual(self.words('{"cat": 1, "dog": "barks"}'), "cat dog")

    def test_keys_whose_values_are_lists(self):
        self.assertEqual(self.words('{"cat": ["pet"], "words": ["text"]}'), "cat words")

    def test_a_list_inside_an_object(self):
        self.assertEqual(self.words('{"title": "Pets", "words": ["cat", "dog"]}'), "cat dog")

    def test_a_list_beside_other_nested_values(self):
        self.assertEqual(self.words('{"meta": {"v": 1}, "words": ["cat"]}'), "cat")

    def test_records(self):
        self.assertEqual(
            self.words('[{"pos": "noun", "word": "cat"}, {"word": "run", "pos": "verb"}]'),
            "cat run",
        )

    def test_records_with_unfamiliar_keys(self):
        self.assertEqual(self.words('[{"name": "cat"}, {"name": "dog"}]'), "cat dog")

    def test_pairs(self):
        self.assertEqual(self.words('[["cat", 5], ["dog", 3]]'), "cat dog")

    def test_null_and_true_are_not_words(self):
        self.assertEqual(self.words('["cat", null, true, 7, NaN, Infinity]'), "cat")

    def test_a_comment_and_a_fence_around_it(self):
        self.assertEqual(self.words('// pets\n```json\n["cat", "dog", "emu"]\n```'), "cat dog emu")

    def test_broken_json_is_refused_with_its_position(self):
        path = self.write('# pets\n["cat"\n"dog"]')
        self.assertEqual(
            self.refusal(path),
            "its JSON is broken at line 3, column 1 (Expecting ',' delimiter); "
            'write it as ["one", "two"].',
        )

    def test_endless_nesting_is_refused(self):
        path = self.write("[" * 200_000)
        self.assertEqual(
            self.refusal(path),
            'its JSON is broken (nested too deeply); write it as ["one", "two"].',
        )
