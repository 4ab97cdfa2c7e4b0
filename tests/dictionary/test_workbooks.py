"""Spreadsheets as word files."""

import io
import sys
import zipfile

from xlsxwriter import Workbook

from tests.dictionary.support import FileTestCase
from tlm.sheets import read

ODS_TYPE = "application/vnd.oasis.opendocument.spreadsheet"


def xlsx(**sheets):
    """A workbook from each sheet's rows, given by their first cell."""
    data = io.BytesIO()
    with Workbook(data, {"in_memory": True}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for start, row in rows.items():
                sheet.write_row(start, row)
    return data.getvalue()


def archive(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as zipped:
        for name, content in files.items():
            zipped.writestr(name, content)
    return data.getvalue()


def ods(*words):
    """One column, and then the empty rows that LibreOffice writes for a formatted sheet."""
    rows = "".join(
        '<table:table-row><table:table-cell office:value-type="string">'
        f"<text:p>{word}</text:p></table:table-cell></table:table-row>"
        for word in words
    )
    content = (
        f'<office:document-content><table:table table:name="Pets">{rows}'
        '<table:table-row table:number-rows-repeated="1048000">'
        '<table:table-cell table:number-columns-repeated="16384"/></table:table-row>'
        "</table:table></office:document-content>"
    )
    return archive({"mimetype": ODS_TYPE, "META-INF/manifest.xml": "<m/>", "content.xml": content})


class WorkbookTests(FileTestCase):
    def test_a_table_below_a_title(self):
        rows = {
            "B1": ["Our pets"],
            "B3": ["Week", "Word", "Clue"],
            "B4": [1, "Café", 'a "#1"\npub'],
        }
        # Excel stores the typed word "true" as a boolean.
        data = xlsx(Pets=rows | {"B5": [2, True]}, Empty={})
        self.assertEqual(self.words(data, "list.xlsx"), "cafe true")
        self.assertEqual(self.words(data, "list.xlsx:3"), "cafe true")

    def test_every_sheet_is_read_unless_one_is_named(self):
        data = xlsx(One={"A1": ["Word"], "A2": ["cat"]}, Two={"A1": ["dog"], "A2": ["emu"]})
        self.assertEqual(self.words(data, "list.xlsx"), "cat dog emu")
        self.assertEqual(self.words(data, "list.xlsx:Two"), "dog emu")

    def test_a_refusal_names_the_sheet(self):
        data = xlsx(One={"A1": ["emu"]}, Two={"A1": ["cat", "chat"], "A2": ["dog", "chien"]})
        self.assertIn('in the sheet "Two", columns 1', self.refused(data, "list.xlsx"))
        self.assertEqual(self.words(data, "list.xlsx:Two:2"), "chat chien")

    def test_ods_with_a_huge_empty_range(self):
        self.assertEqual(self.words(ods("Words", "cat", "dog"), "list.ods"), "cat dog")

    def test_a_document_is_refused(self):
        self.assertEqual(
            self.refused(archive({"word/document.xml": "<cat/>"}), "list.docx"),
            "it is a document, an archive, or a damaged or locked spreadsheet; "
            "save the words as plain text or CSV, in UTF-8.",
        )

    def test_cells_far_apart_are_refused(self):
        self.patch(read, "MAX_MEMORY", 60_000_000)
        for far in ("J1048576", "XFD1048576"):
            data = xlsx(Pets={"A1": ["cat"], far: ["dog"]})
            self.assertIn("it is too large to read in 60 MB", self.refused(data, "list.xlsx"))

    def test_a_reader_that_takes_too_long_is_stopped(self):
        self.patch(read, "MAX_SECONDS", 0)
        self.assertIn("and 0 seconds", self.refused(ods("cat"), "list.ods"))

    def test_a_missing_extra_says_what_to_install(self):
        self.addCleanup(sys.modules.__setitem__, read.__name__, read)
        sys.modules[read.__name__] = None
        self.assertIn("pip install '.[xlsx]'", self.refused(ods("cat"), "list.ods"))
