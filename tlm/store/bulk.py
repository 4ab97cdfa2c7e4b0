"""Rows that a transaction saves up, to insert many with one statement.

A statement costs far more than a row, and every move of a group commit adds to the same few tables.
So jobs hand such rows to `cursor.later`. They are written when the transaction ends, or sooner if a
statement names their table, so a job always sees them. Rows that all nodes share are written last
and in one order, which keeps their locks short and prevents deadlock.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any, TypeAlias

Row: TypeAlias = tuple[Any, ...]

MAX_ROWS = 64


@dataclass(frozen=True, eq=False)
class Insert:
    """The parts of an INSERT statement that can take any number of rows."""

    table: str
    columns: str
    values: str  # For one row.
    on_conflict: str = ""
    # For an upsert: makes one row of two whose first `key` columns are the same.
    merge: Callable[[Row, Row], Row] | None = None
    key: int = 0


@lru_cache(64)
def _statement(insert: Insert, rows: int) -> str:
    values = ", ".join([f"({insert.values})"] * rows)
    return f"INSERT INTO {insert.table} ({insert.columns}) VALUES {values} {insert.on_conflict}"


class Bulk(dict[Insert, list[Row]]):
    """A write buffer, which holds the rows that are waiting for each INSERT."""

    def __missing__(self, insert: Insert) -> list[Row]:
        return self.setdefault(insert, [])

    def write(self, execute: Callable[[str, Sequence[Any]], object], before: str = "") -> None:
        """Writes all the rows, or only those that the statement `before` may depend on."""
        due = [insert for insert in self if not before or insert.table in before]
        for insert in sorted(due, key=lambda insert: (insert.table, insert.on_conflict)):
            rows = _merged(insert, self.pop(insert))
            while rows:
                # Only powers of two, so that few statements have to be compiled.
                count = min(MAX_ROWS, 1 << len(rows).bit_length() - 1)
                execute(_statement(insert, count), list(chain.from_iterable(rows[:count])))
                del rows[:count]


def _merged(insert: Insert, rows: list[Row]) -> list[Row]:
    if insert.merge is None:
        return rows
    by_key: dict[Row, Row] = {}
    for row in rows:
        key = row[: insert.key]
        by_key[key] = insert.merge(by_key[key], row) if key in by_key else row
    return sorted(by_key.values())
