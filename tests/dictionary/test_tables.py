"""Finding the word column of a CSV or TSV file."""

from itertools import product

from tests.dictionary.support import FileTestCase
from tlm.dictionary import layouts
from tlm.dictionary.entries import SAMPLE
from tlm.dictionary.wordfile import read_word_file


class HeadedTableTests(FileTestCase):
    def test_the_log_names_the_column(self):
        self.assertEqual(
            self.log("id,Word\n1,cat\n2,run"),
            ["2 loaded, 0 skipped", 'took column 2, headed "Word"'],
        )

    def test_tabs(self):
        self.assertEqual(self.words("id\tword\n1\tcat\n2\tdog"), "cat dog")

    def test_semicolons_with_decimal_commas(self):
        self.assertEqual(self.words("share;word\n1,5;cat\n2,5;dog"), "cat dog")

    def test_a_separator_hint(self):
        self.assertEqual(self.words("sep=;\nid;word\n1;cat"), "cat")

    def test_quoted_cells(self):
        self.assertEqual(
            self.words('note,word\n"small, #1\nfurry","cat"\n"a ""pet""", dog'), "cat dog"
        )

    def test_an_unclosed_quote_loses_no_rows(self):
        self.assertEqual(self.words('word,note\ncat,"small\ndog,loud'), "cat dog")

    def test_titles_above_the_headings(self):
        self.assertEqual(self.words("Spelling words,\n,\npos,word\nnoun,cat"), "cat")

    def test_word_is_preferred_to_other_headings(self):
        self.assertEqual(self.words("term,spelling word\nautumn,cat\nspring,dog"), "cat dog")

    def test_repeated_headings(self):
        self.assertEqual(self.words("word,n\ncat,1\nword,n\ndog,2"), "cat dog")

    def test_a_mostly_empty_second_column(self):
        self.assertEqual(self.words("word,note\ncat,\ndog,loud\nemu,\nfox,"), "cat dog emu fox")

    def test_unfamiliar_headings_above_numbers(self):
        self.assertEqual(self.words("animal,legs\ncat,4\nemu,2"), "cat emu")

    def test_a_row_of_totals(self):
        self.assertEqual(self.words("word,n\ncat,1\ndog,2\nTotal,3"), "cat dog")

    def test_total_can_be_a_word(self):
        self.assertEqual(self.words("Word,N\nCat,1\nTotal,3"), "cat total")

    def test_a_row_with_its_word_in_another_column_is_counted(self):
        self.assertEqual(self.log("id,word\n1,cat\ndog,\n3,")[0], "1 loaded, 1 skipped")

    def test_cells_that_start_with_a_hash_are_not_comments(self):
        self.assertEqual(
            self.words("#,Word\n#1,cat\n#REF!,dog\n#N/A,emu\n#4 was,fox"), "cat dog emu"
        )

    def test_both_spellings_in_a_cell(self):
        self.assertEqual(self.words("headword,level\ncat,A1\ngrey/gray,A1"), "cat gray grey")

    def test_a_markdown_table(self):
        self.assertEqual(self.words("| # | Word |\n|---|:--|\n| 1 | cat |\n| 2 | dog |"), "cat dog")

    def test_rows_that_stop_after_the_word(self):
        self.assertEqual(self.words("word,note\ncat\ndog\nemu\nfox\ngnu"), "cat dog emu fox gnu")

    def test_every_column_with_the_same_heading(self):
        self.assertEqual(self.words("Word 1,Clue,Word 2,Clue\ncat,a pet,emu,a bird"), "cat emu")

    def test_another_column_of_words_is_reported(self):
        self.assertEqual(
            self.log("word,plural\ncat,cats")[1:],
            [
                'took column 1, headed "word"',
                'left out the other columns, which have words such as "cats"',
            ],
        )

    def test_headings_alone_are_refused(self):
        for text in ("Unit,Word", "word,count\n", "Title\nid;Word;Clue\n;;"):
            self.assertIn("it has headings and no words", self.refused(text, "list.csv"))

    def test_a_school_term_is_not_taken_for_the_words(self):
        text = "Term,Animal\nautumn,cat\nautumn,dog\nspring,emu\nspring,fox"
        self.assertIn('add ":2" to the path', self.refused(text))


class NamedColumnTests(FileTestCase):
    TABLE = "Pets,\nEnglish name,French\ncat,chat\ndog,chien"

    def test_by_heading_in_any_case(self):
        self.assertEqual(self.words(self.TABLE, "list.csv:french"), "chat chien")
        self.assertEqual(self.words(self.TABLE, "list.csv:English name"), "cat dog")

    def test_by_number_below_known_headings(self):
        self.assertEqual(self.words("word,plural\ncat,cats", "list.csv:2"), "cats")

    def test_a_missing_heading_is_refused_with_those_there_are(self):
        self.assertEqual(
            self.refused(self.TABLE, "list.csv:German"),
            'it has no column "German"; give a number, or one of "English name", "French".',
        )

    def test_a_missing_number_is_refused(self):
        self.assertIn("it holds no usable word", self.refused(self.TABLE, "list.csv:9"))

    def test_a_file_whose_name_has_a_colon(self):
        self.write("cat,chat\ndog,chien", "week:1")
        self.assertIn("both hold words", self.refusal(self.folder / "week:1"))
        self.assertEqual(read_word_file(self.folder / "week:1:2").words, {"chat", "chien"})


class BareTableTests(FileTestCase):
    def test_numbers_and_definitions_are_passed_over(self):
        self.assertEqual(self.words("1,a small pet,cat\n2,a loud pet,dog"), "cat dog")

    def test_commas_in_a_title_and_in_definitions(self):
        self.assertEqual(
            self.words("Pets, 2nd ed.\nCAT\ta pet, often black\nEMU\ta bird, 2 m"), "cat emu"
        )

    def test_semicolons_in_every_definition(self):
        self.assertEqual(self.words("cat,a pet; a lion\nemu,a bird; a coin"), "cat emu")

    def test_the_first_column_beside_definitions_or_numbers(self):
        for text in ("cat,a pet\nemu,a bird", "cat,4\nemu,2", "cat\tn: a pet\nemu\tn: a bird"):
            self.assertEqual(self.words(text), "cat emu")

    def test_bars(self):
        self.assertEqual(self.words("1|cat\n2|dog"), "cat dog")

    def test_long_lines_of_words_that_include_a_heading(self):
        words = ["Word", *map("".join, product("abcde", repeat=3))]
        text = "\n".join(",".join(words[start::3]) for start in range(3))
        self.assertEqual(self.read(text).words, set(map(str.lower, words)))

    def test_labels_are_passed_over(self):
        self.assertEqual(self.words("noun,cat\nnoun,dog\nverb,run"), "cat dog run")

    def test_word_among_the_words_is_no_heading(self):
        self.assertEqual(self.words("cat,noun\nword,noun\ndog,noun"), "cat dog word")

    def test_a_missing_number_is_no_heading(self):
        self.assertEqual(self.words("cat,NaN\ndog,2\nemu,3"), "cat dog emu")

    def test_two_columns_of_words_need_a_choice(self):
        text = "cat,chat\ndog,chien"
        self.assertEqual(
            self.refused(text),
            'columns 1 ("cat") and 2 ("chat") both hold words; '
            'add ":1" to the path to take that column, or ":all" to take every cell.',
        )
        self.assertEqual(self.words(text, "list.txt:1"), "cat dog")
        self.assertEqual(self.words(text, "list.txt:all"), "cat chat chien dog")

    def test_a_shorter_second_column_is_not_lost(self):
        self.assertIn("both hold words", self.refused("cat,fox\ndog,gnu\nemu,\nhen,\nowl,"))

    def test_a_column_that_starts_late_is_not_lost(self):
        self.assertIn("has extra words", self.refused("cat,1\n" * SAMPLE + "dog,2,emu"))

    def test_word_in_the_first_line_of_a_run_needs_a_choice(self):
        text = "cat, word, dog\nemu, fox, gnu"
        self.assertIn('"word" may be a heading or a word', self.refused(text))

    def test_a_run_with_phrases_and_lines_of_any_length(self):
        text = "cat, dog, hot dog, emu\nfox, gnu\nsea lion, hen, owl, rat, yak\nant, bee, elk"
        self.assertEqual(self.words(text), "ant bee cat dog elk emu fox gnu hen owl rat yak")

    def test_too_many_cells_on_a_line(self):
        self.patch(layouts, "MAX_CELLS", 2)
        self.assertEqual(self.words("cat,dog"), "cat dog")
        self.assertIn("a line has over 2 cells", self.refused("cat,dog,emu"))

    def test_one_line_of_words(self):
        self.assertEqual(self.words("cat, word, ice cream, dog"), "cat dog word")

    def test_one_line_of_words_below_a_title(self):
        self.assertEqual(self.words("My pets\ncat; dog"), "cat dog")

    def test_several_lines_of_words(self):
        self.assertEqual(
            self.words("cat, dog, emu,\nfox, gnu, hen,\nowl"), "cat dog emu fox gnu hen owl"
        )
