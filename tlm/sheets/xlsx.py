"""Excel workbooks. Each cell is stored with its type, so nothing is guessed from its text."""

import shutil
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from xlsxwriter import Workbook  # type: ignore[import-untyped]
from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

from tlm.sheets.text import Row

SHEET_ROWS = 1_048_576  # The format's limit, with the heading. The library drops any beyond it.


def write_xlsx(out: BinaryIO, title: str, columns: Sequence[str], rows: Iterable[Row]) -> None:
    # The library buffers rows in temporary files, which it would leave behind after a failure.
    with TemporaryDirectory(prefix="tlm-") as scratch:
        path = Path(scratch, "book.xlsx")
        options = {"constant_memory": True, "use_zip64": True, "remove_timezone": True}
        book = Workbook(path, options | {"tmpdir": scratch})
        _fill(book, title, columns, rows)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # The OSError that it wraps.
        with path.open("rb") as packed:
            shutil.copyfileobj(packed, out)


def _fill(book: Any, title: str, columns: Sequence[str], rows: Iterable[Row]) -> None:
    bold = book.add_format({"bold": True})
    text = book.add_format({"num_format": "@"})  # So that it stays text when it is edited, too.
    time = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})

    def new_sheet() -> Any:
        number = len(book.worksheets()) + 1
        sheet = book.add_worksheet(title if number == 1 else f"{title} {number}")
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(columns):
            sheet.write_string(0, column, name, bold)
        return sheet

    def finish() -> None:
        sheet.autofilter(0, 0, line, len(columns) - 1)
        for column, name in enumerate(columns):
            sheet.set_column(column, column, max(widths[column], len(name)) + 4)

    sheet, line, widths = new_sheet(), 0, [0] * len(columns)
    for row in rows:
        if line + 1 == SHEET_ROWS:
            finish()
            sheet, line = new_sheet(), 0
        line += 1
        for column, cell in enumerate(row):
            if isinstance(cell, str):
                sheet.write_string(line, column, cell, text)
                widths[column] = max(widths[column], len(cell))
            elif isinstance(cell, bool):
                sheet.write_boolean(line, column, cell)
            elif isinstance(cell, datetime):
                sheet.write_datetime(line, column, cell, time)
                widths[column] = len(time.num_format)
            elif cell is not None:
                sheet.write_number(line, column, cell)
    finish()
