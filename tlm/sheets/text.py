"""Rows of cells as CSV and JSON, written a row at a time."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Protocol, TypeAlias

Cell: TypeAlias = str | int | float | bool | datetime | None
Row: TypeAlias = Sequence[Cell]


def moment(unix_time: float) -> datetime:
    return datetime.fromtimestamp(unix_time, UTC)


def iso(when: datetime) -> str:
    return when.isoformat(timespec="milliseconds").replace("+00:00", "Z")


_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
# CSV has no types, and quotes do not help: a spreadsheet guesses from the characters alone.
_MISREAD = re.compile(
    rf"""
      [-=+@\#'\s].*                                        # A formula, an error, or our own mark.
    | true | false
    | (?=.*\d) (?: [\W\d] | {_MONTH} | (?<=\d)[et] )+      # 007, 1e5, 1-2, Mar5,
      (?:[ap]m?)?                                          # and 5pm.
    """,
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)


class Text(Protocol):
    """Anything that text can be written to, such as an open file."""

    def write(self, text: str, /) -> object: ...


def _for_csv(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return f"'{cell}" if _MISREAD.fullmatch(cell) else cell
    if isinstance(cell, bool):
        return "true" if cell else "false"
    return iso(cell) if isinstance(cell, datetime) else cell


def write_csv(out: Text, columns: Sequence[str], rows: Iterable[Row]) -> None:
    """Text that a spreadsheet would take for something else gets an apostrophe in front."""
    writer = csv.writer(out)
    writer.writerow(columns)
    writer.writerows(map(_for_csv, row) for row in rows)


def write_json(out: Text, columns: Sequence[str], rows: Iterable[Row]) -> None:
    """One array, with an object on each line."""
    encode = json.JSONEncoder(default=iso).encode
    out.write("[")
    separator = "\n"
    for row in rows:
        out.write(separator + encode(dict(zip(columns, row, strict=True))))
        separator = ",\n"
    out.write("\n]\n")
