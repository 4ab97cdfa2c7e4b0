"""Find the entries in a spreadsheet: each sheet is read as the table that it would be saved as."""

from collections.abc import Iterator
from functools import partial

from tlm.dictionary.decoding import Note, Unusable, tidy
from tlm.dictionary.layouts import find_entries
from tlm.dictionary.spelling import quote
from tlm.extras import MissingExtra, requiring

# An xlsx or ods file is a zip archive, and an xls file is an OLE container.
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def workbook_entries(data: bytes, column: str | None, note: Note) -> Iterator[str]:
    """The entries of every sheet. column may name a sheet, or have the form "sheet:column"."""
    try:
        with requiring("xlsx", "a spreadsheet"):
            from tlm.sheets.read import SheetError, read_sheets
    except MissingExtra as error:
        raise Unusable(f"{error}, or save it as CSV") from None
    try:
        sheets = read_sheets(data)
    except SheetError as error:
        raise Unusable(f"{error}; save the words as plain text or CSV, in UTF-8") from None

    name, _, rest = (column or "").partition(":")
    if name in sheets:
        sheets, column = {name: sheets[name]}, rest or None
    for name, text in sheets.items():
        where = f"in the sheet {quote(name)}, " if len(sheets) > 1 else ""
        if where:
            note(f"read the sheet {quote(name)}")
        try:
            yield from find_entries(tidy(text), ".tsv", column, partial(_note_in, where, note))
        except Unusable as error:
            fix = '; ":SHEET" or ":SHEET:COLUMN" takes one sheet' if where else ""
            raise Unusable(f"{where}{error}{fix}") from None


def _note_in(where: str, note: Note, text: str) -> None:
    note(where + text)
