"""A write buffer: a transaction collects rows, and inserts many with one statement.

A statement costs far more than a row, and every move of a group commit adds to the same few tables.
So jobs hand such rows to `cursor.later`. They are written when the transaction ends, or sooner if a
statement names their table, so a job always sees them. Rows that all nodes share are written last
and in one order, which keeps their locks short and prevents deadlock.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any, TypeAlias

Row: TypeAlias = tuple[Any, ...]

MAX_ROWS = 64  # In one statement. Each count of rows is a statement to compile and to cache.


@dataclass(frozen=True, eq=False)
class Insert:
    """The parts of an INSERT statement that can take any number of rows."""

    table: str
    columns: str
    values: str  # For one row.
    on_conflict: str = ""
    # An upsert may change a row only once. This merges the rows that have the same key.
    combine: Callable[[list[Row]], Iterable[Row]] | None = None


@lru_cache(4 * MAX_ROWS)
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
            rows = self.pop(insert)
            if insert.combine:
                rows = sorted(insert.combine(rows))
            for start in range(0, len(rows), MAX_ROWS):
                part = rows[start : start + MAX_ROWS]
                execute(_statement(insert, len(part)), list(chain.from_iterable(part)))
