"""Read each sheet of a spreadsheet as a table."""

from collections.abc import Iterator

from tlm.dictionary.decoding import Note, Unusable, tidy
from tlm.dictionary.spelling import quote
from tlm.dictionary.tables import table_entries
from tlm.extras import MissingExtra, requiring

# An xlsx or ods file is a zip archive, and an xls file is an OLE container.
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def workbook_entries(data: bytes, column: str | None, note: Note) -> Iterator[str]:
    """The entries of every sheet. column may name a sheet, or have the form "sheet:column"."""
    try:
        with requiring("xlsx", "a spreadsheet"):
            from tlm.sheets.read import SheetError, read_sheets
        sheets = read_sheets(data)
    except MissingExtra as error:
        raise Unusable(f"{error}, or save it as CSV") from None
    except SheetError as error:
        raise Unusable(f"{error}; save the words as plain text or CSV, in UTF-8") from None

    name, _, rest = (column or "").partition(":")
    if name in sheets:
        sheets, column = {name: sheets[name]}, rest or None
    for name, rows in sheets.items():
        note(f"read the sheet {quote(name)}")
        try:
            yield from table_entries(([*map(tidy, row)] for row in rows), column, note)
        except Unusable as error:
            fix = '":SHEET" or ":SHEET:COLUMN" takes one sheet'
            raise Unusable(f"in the sheet {quote(name)}, {error}; {fix}") from None
