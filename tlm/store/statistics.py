"""Each game's running figures. They change in the transaction of the move that changes them."""

from collections.abc import Mapping

from tlm.store.backend import Cursor

_UPSERT = (
    "INSERT INTO statistics (kind, name, value) VALUES (?, ?, ?)"
    " ON CONFLICT (kind, name) DO UPDATE SET value = "
)


def add(cursor: Cursor, kind: str, tally: Mapping[str, int]) -> None:
    """A figure whose name starts `highest` is a record. The others are sums."""
    for name, value in tally.items():
        if name.startswith("highest"):
            change = "excluded.value WHERE excluded.value > statistics.value"
        else:
            change = "statistics.value + excluded.value"
        cursor.execute(_UPSERT + change, (kind, name, value))


def read(cursor: Cursor, kind: str) -> dict[str, int]:
    cursor.execute("SELECT name, value FROM statistics WHERE kind = ?", (kind,))
    return dict(cursor.fetchall())
