"""Each game's running figures. They change in the transaction of the move that changes them.

Every move of a game changes the same few rows. So a transaction adds up its moves and writes them
once, at its end, which is quicker and keeps other nodes waiting for those rows the least.
"""

from collections.abc import Mapping

from tlm.store.backend import Cursor, write_postponed

_UPSERT = (
    "INSERT INTO statistics (kind, name, value) VALUES (?, ?, ?)"
    " ON CONFLICT (kind, name) DO UPDATE SET value = "
)
_RECORD = _UPSERT + "excluded.value WHERE excluded.value > statistics.value"
_SUM = _UPSERT + "statistics.value + excluded.value"


def add(cursor: Cursor, kind: str, tally: Mapping[str, int]) -> None:
    """A figure whose name starts `highest` is a record. The others are sums."""
    for name, value in tally.items():
        is_record = name.startswith("highest")
        rows = cursor.postponed.setdefault(_RECORD if is_record else _SUM, {})
        so_far = rows.get((kind, name), 0)
        rows[kind, name] = max(so_far, value) if is_record else so_far + value


def read(cursor: Cursor, kind: str) -> dict[str, int]:
    write_postponed(cursor)
    cursor.execute("SELECT name, value FROM statistics WHERE kind = ?", (kind,))
    return dict(cursor.fetchall())
