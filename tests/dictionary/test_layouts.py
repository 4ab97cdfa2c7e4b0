"""Plain lists and JSON, as people write them."""

import json
from string import ascii_lowercase

from tests.dictionary.support import FileTestCase
from tlm.dictionary import jsonlists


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

    def test_a_phrase_among_words_with_counts_is_not_split(self):
        self.assertEqual(self.words("cat 3\nice cream 2\ndog 1"), "cat dog")

    def test_a_rank_before_and_a_count_after(self):
        self.assertEqual(self.words("  1 cat 500\n  2 dog 30"), "cat dog")

    def test_definitions_after_a_word_in_capitals(self):
        self.assertEqual(self.words("CAT small pet [n -S]\nRUN to go fast [v RAN, -S]"), "cat run")
        self.assertEqual(self.words("CATS <cat=n> [n]\nRAN <run=v> [v]"), "cats ran")

    def test_a_marked_word_is_taken_however_few_lines_have_a_note(self):
        for line in ("cat - a pet", "cat: a pet", "cat = a pet", "cat (n)", "2. cat - a pet, tame"):
            self.assertEqual(self.words(f"{line}\ndog\nemu"), "cat dog emu")
            self.assertEqual(self.words(f"dog\nemu\nfox\n{line}"), "cat dog emu fox")

    def test_the_log_tells_of_notes(self):
        self.assertEqual(
            self.log("dog\ncat - a pet\nemu - a bird")[1:],
            ['ignored the note after the word in entries like "cat - a pet"'],
        )

    def test_text_after_only_a_space_needs_a_choice(self):
        for text in (
            "cat K AE T\nrun R AH N",
            "cat n. A1\nrun v. A1",
            "1. cat a pet\n2. run to go",
            "cat small pet, often black\nrun to go fast, on foot",
        ):
            self.assertIn('such as ":1"', self.refused(text))
            self.assertEqual(self.words(text, "list.txt:1"), "cat run")

    def test_markdown(self):
        text = "# Pets\n\n## Week 1\n\nLearn these by Friday\n\n1. cat\n2. `dog`\n3. emu"
        self.assertEqual(self.words(text), "cat dog emu")

    def test_a_suffix_is_not_a_bullet(self):
        self.assertEqual(self.words("-ing\ncat"), "cat")

    def test_spellings_on_both_sides_of_a_slash(self):
        self.assertEqual(self.words("colour/color\naxe/ax\ncat/s\ndog/SM"), "ax axe color colour")

    def test_hunspell(self):
        file = self.read("3\ncat/SM\nrun/SG\tpo:verb\nvery", "en.dic")
        self.assertEqual(file.words, {"cat", "run", "very"})
        self.assertIn("stems only", file.notes[0])

    def test_words_between_spaces_need_a_choice(self):
        text = "cat dog emu\nfox gnu hen"
        self.assertIn('such as ":1" or ":all"', self.refused(text))
        self.assertEqual(self.words(text, "list.txt:1"), "cat fox")
        self.assertEqual(self.words(text, "list.txt:all"), "cat dog emu fox gnu hen")

    def test_a_worksheet_in_two_columns_is_not_halved(self):
        self.assertIn("it holds no usable word", self.refused("1. cat   3. emu\n2. dog   4. fox"))

    def test_groups_or_definitions_need_a_choice(self):
        text = "pets: cat, dog, rat\nbirds: emu, hen, owl"
        self.assertIn('such as ":1" or ":all"', self.refused(text))
        self.assertEqual(self.words(text, "list.txt:1"), "birds pets")
        self.assertEqual(self.words(text, "list.txt:all"), "cat dog emu hen owl rat")

    def test_labels_before_the_words_are_refused(self):
        text = "Week 1: cat, dog, rat\nWeek 2: emu, hen, owl\nWeek 3: ant, bee, fly"
        self.assertIn("put one word, a to z, on each line", self.refused(text))


class TitleTests(FileTestCase):
    def test_a_title_of_several_words(self):
        self.assertEqual(self.words("My spelling list\ncat\ndog"), "cat dog")

    def test_a_title_with_a_number(self):
        self.assertEqual(self.words("Week 1\ncat\n100 words\ndog"), "cat dog")

    def test_a_title_with_a_note(self):
        self.assertEqual(self.words("Spellings - week 3\ncat\ndog"), "cat dog")
        self.assertEqual(self.words("Cat - a pet\nDog\nEmu"), "cat dog emu")

    def test_a_title_with_a_comma_makes_no_table(self):
        self.assertEqual(self.words("Week 1, spelling words\ncat\ndog\nemu"), "cat dog emu")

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
        self.assertEqual(self.words('[["cat", true], ["dog", null]]'), "cat dog")

    def test_records_inside_records(self):
        text = '[{"unit": 1, "words": [{"word": "cat"}, {"word": "dog"}]}, {"words": ["emu"]}]'
        self.assertEqual(self.words(text), "cat dog emu")

    def test_a_record_a_line_is_refused(self):
        self.assertIn("its JSON is broken", self.refused('{"word": "cat"}\n{"word": "dog"}\n'))

    def test_a_gap_among_records(self):
        self.assertEqual(self.words('[{"word": "cat"}, null, {"word": "dog"}]'), "cat dog")

    def test_groups_of_dictionaries_are_refused(self):
        groups = {"easy": dict.fromkeys(ascii_lowercase, 1), "hard": {"gnu": 1}}
        self.assertIn("its keys and its lists both hold words", self.refused(json.dumps(groups)))

    def test_a_dictionary_inside_an_object(self):
        self.assertEqual(self.words('{"version": 2, "data": {"cat": 1, "dog": 2}}'), "cat dog")

    def test_groups_whose_names_are_words_need_a_choice(self):
        text = '{"easy": ["cat", "dog"], "hard": ["gnu"]}'
        self.assertIn('add ":keys" or ":all" to the path', self.refused(text))
        self.assertEqual(self.words(text, "list.json:keys"), "easy hard")
        self.assertEqual(self.words(text, "list.json:all"), "cat dog gnu")
        self.assertEqual(self.words(text, "list.json:Hard"), "gnu")
        self.assertIn('it has no list under "mild"', self.refused(text, "list.json:mild"))

    def test_two_keys_of_words_need_a_choice(self):
        text = '[{"en": "cat", "fr": "chat"}, {"en": "dog", "fr": "chien"}]'
        self.assertIn('the keys "en" and "fr" both hold words; add ":KEY"', self.refused(text))
        self.assertEqual(self.words(text, "list.json:fr"), "chat chien")

    def test_too_many_values(self):
        self.patch(jsonlists, "MAX_VALUES", 2)
        self.assertEqual(self.words('["cat", "dog"]'), "cat dog")
        self.assertIn("over 2 values", self.refused('["cat", "dog", "emu"]'))

    def test_a_comment_and_a_fence_around_it(self):
        self.assertEqual(self.words('// pets\n```json\n["cat", "dog", "emu"]\n```'), "cat dog emu")

    def test_broken_json_is_refused_with_its_position(self):
        path = self.write('# pets\n["cat"\n"dog"]')
        self.assertEqual(
            self.refusal(path),
            "its JSON is broken (Expecting ',' delimiter: line 3 column 1 (char 8)); "
            'write it as ["one", "two"].',
        )

    def test_endless_nesting_is_refused(self):
        path = self.write("[" * 200_000)
        self.assertEqual(
            self.refusal(path),
            'its JSON is broken (nested too deeply); write it as ["one", "two"].',
        )
