"""Finding the word column of a CSV or TSV file."""

from tests.dictionary.support import FileTestCase


class HeadedTableTests(FileTestCase):
    def test_the_log_names_the_column(self):
        self.assertEqual(
            self.log("pos,Word\nnoun,cat\nverb,run"),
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

    def test_a_row_without_a_word_is_counted(self):
        self.assertEqual(self.log("id,word\n1,cat\n2,\n3")[0], "1 loaded, 2 skipped")


class BareTableTests(FileTestCase):
    def test_numbers_and_definitions_are_passed_over(self):
        self.assertEqual(self.words("1,a small pet,cat\n2,a loud pet,dog"), "cat dog")

    def test_labels_are_passed_over(self):
        self.assertEqual(self.words("noun,cat\nnoun,dog\nverb,run"), "cat dog run")

    def test_word_among_the_words_is_no_heading(self):
        self.assertEqual(self.words("cat,noun\nword,noun\ndog,noun"), "cat dog word")

    def test_a_missing_number_is_no_heading(self):
        self.assertEqual(self.words("cat,NaN\ndog,2\nemu,3"), "cat dog emu")

    def test_a_choice_between_columns_is_reported(self):
        self.assertEqual(
            self.log("cat,chat\ndog,chien"),
            [
                "2 loaded, 0 skipped",
                'took column 1, from "cat" on; to choose a column, head it "word"',
                "left out column 2, which also holds words",
            ],
        )

    def test_one_line_of_words(self):
        self.assertEqual(self.words("cat, word, ice cream, dog"), "cat dog word")

    def test_one_line_of_words_below_a_title(self):
        self.assertEqual(self.words("My pets\ncat; dog"), "cat dog")

    def test_several_lines_of_words(self):
        self.assertEqual(
            self.words("cat, dog, emu,\nfox, gnu, hen,\nowl"), "cat dog emu fox gnu hen owl"
        )
