"""Read the sheets of an xlsx, ods or xls file.

The library runs in a child process. It holds each sheet as a full rectangle, so a zip bomb, or a
small file with two cells far apart, can take all memory or abort the process that reads it.
"""

import json
import subprocess
import sys
import time
from contextlib import suppress
from tempfile import TemporaryFile

import psutil
from python_calamine import CalamineWorkbook, SheetTypeEnum

MAX_MEMORY = 500_000_000
MAX_SECONDS = 60
_NOT_A_SPREADSHEET = 3  # An exit status.


class SheetError(Exception):
    """The file cannot be read. The message gives the cause."""


def read_sheets(data: bytes) -> dict[str, list[list[str]]]:
    """The rows of each sheet that is not empty, by the sheet's name."""
    with TemporaryFile() as source, TemporaryFile() as result:
        source.write(data)
        source.seek(0)
        # -P keeps this folder's modules, such as text.py, from hiding those of other packages.
        command = [sys.executable, "-P", __file__]
        child = subprocess.Popen(command, stdin=source, stdout=result, stderr=subprocess.DEVNULL)
        try:
            _watch(child)
        finally:
            child.kill()
        if child.wait() == _NOT_A_SPREADSHEET:
            raise SheetError("it is a document, an archive, or a damaged or locked spreadsheet")
        if child.returncode != 0:
            raise SheetError(
                f"it is too large to read in {MAX_MEMORY // 1_000_000} MB and {MAX_SECONDS} "
                "seconds, perhaps because one cell is far from the others"
            )
        result.seek(0)
        return dict(json.load(result))


def _watch(child: "subprocess.Popen[bytes]") -> None:
    """Returns when the child ends or passes a limit. setrlimit cannot limit memory on macOS."""
    deadline = time.monotonic() + MAX_SECONDS
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(child.pid)
        while child.poll() is None and time.monotonic() < deadline:
            if process.memory_info().rss > MAX_MEMORY:
                return
            time.sleep(0.01)


def _convert() -> dict[str, list[list[str]]]:
    workbook = CalamineWorkbook.from_filelike(sys.stdin.buffer)
    sheets = {}
    for about in workbook.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            # With the empty margin kept, column 2 is the one that a person sees as B.
            rows = workbook.get_sheet_by_name(about.name).to_python(skip_empty_area=False)
            # Excel stores the typed words "true" and "false" as booleans. str gives them back.
            sheets[about.name] = [[*map(str, row)] for row in rows if set(row) != {""}]
    return {name: rows for name, rows in sheets.items() if rows}


if __name__ == "__main__":
    try:
        json.dump(_convert(), sys.stdout)
    except BaseException as error:  # A panic in the library's Rust is not an Exception.
        # The library has no class of error for its own limit on cells.
        too_large = isinstance(error, MemoryError) or "limit" in str(error)
        sys.exit(1 if too_large else _NOT_A_SPREADSHEET)
