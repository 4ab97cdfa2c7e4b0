"""Text stays text, and numbers stay numbers."""

import csv
import io
import sys
from datetime import datetime
from unittest.mock import patch

from openpyxl import load_workbook
from twisted.trial.unittest import SynchronousTestCase

from tests.tools.support import ToolCase, pick
from tlm.extras import MissingExtra
from tlm.sheets import xlsx
from tlm.sheets.text import write_csv

NAMES = ["-cmd", "007", "1e5", "TRUE", "1-2", "Mar5", "Ann"]


def as_csv(cell):
    out = io.StringIO()
    write_csv(out, ["a", "b"], [[cell, 0]])
    return list(csv.reader(io.StringIO(out.getvalue(), newline="")))[1][0]


class CsvCellTests(SynchronousTestCase):
    def test_what_would_be_misread_is_marked(self):
        formulas = ["=1+1", "+a", "-cmd", "@a", "\t=1", "\r=1", "#N/A", "'a"]
        numbers = ["007", "42", "1e5", "1E-5", "5-", "(5)", "5%", "true", "False"]
        dates = ["1-2", "2027-01-15", "SEPT2", "1-jan", "March-1", "5pm", "2027-01-15T10"]
        for text in formulas + numbers + dates:
            self.assertEqual(as_csv(text), f"'{text}")

    def test_other_text_is_untouched(self):
        for text in ["Ann", "May", "Guest123", "10H", "2C 3D", "truest", "a-b", "e5", 'a,"b"']:
            self.assertEqual(as_csv(text), text)

    def test_other_types(self):
        cells = [-2, 0.25, None, True, False]
        self.assertEqual(list(map(as_csv, cells)), ["-2", "0.25", "", "true", "false"])


class FileTests(ToolCase):
    def setUp(self):
        super().setUp()
        for name in NAMES:
            self.solo(name, "true")

    def sheets(self, *flags):
        book = load_workbook(self.tool("export", "book.XLSX", *flags))
        return {sheet.title: list(sheet.values) for sheet in book}

    def test_csv(self):
        rows = list(csv.DictReader(self.tool("export", "a.csv").read_text().splitlines()))
        marked = [name if name == "Ann" else f"'{name}" for name in NAMES]
        self.assertEqual(pick(rows, "name", "score"), [(name, "-1") for name in marked])
        self.assertIn(",'true,", self.tool("export", "a.csv", "--moves").read_text())

    def test_json_has_names_as_they_are(self):
        self.assertEqual([row["name"] for row in self.rows()], NAMES)

    def test_xlsx(self):
        heading, *rows = self.sheets()["Results"]
        self.assertEqual(heading[:6], ("when", "game", "room", "name", "score", "place"))
        self.assertEqual(
            [row[:6] for row in rows],
            [(datetime(2027, 1, 15, 8), "tlm", None, name, -1, None) for name in NAMES],
        )
        self.assertIn("true", self.sheets("--moves")["Moves"][2])

    def test_a_full_sheet_goes_on_in_the_next(self):
        heading, *rows = self.sheets()["Results"]
        self.patch(xlsx, "SHEET_ROWS", 4)
        self.assertEqual(
            self.sheets(),
            {
                "Results": [heading, *rows[:3]],
                "Results 2": [heading, *rows[3:6]],
                "Results 3": [heading, rows[6]],
            },
        )
        self.patch(xlsx, "SHEET_ROWS", 8)
        self.assertEqual(list(self.sheets()), ["Results"])

    def test_no_rows_is_still_a_file(self):
        self.assertEqual(len(self.sheets("--game", "bee")["Results"]), 1)
        self.assertEqual(self.tool("export", "a.csv", "--game", "bee").read_text().count("\n"), 1)
        self.assertIn("0 rows", self.stderr.getvalue())

    def test_the_flag_outranks_the_extension(self):
        self.assertEqual(self.tool("export", "a.csv", "--format", "JSON").read_text()[0], "[")

    def test_a_missing_extra_says_what_to_install(self):
        with patch.dict(sys.modules, xlsxwriter=None):
            del sys.modules[xlsx.__name__]
            error = self.assertRaises(MissingExtra, self.tool, "export", "a.xlsx")
        self.assertIn(".[xlsx]", str(error))
        self.assertEqual(self.files(), [])
