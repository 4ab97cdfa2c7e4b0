"""Each game's running figures. They change in the transaction of the move that changes them."""

from collections.abc import Mapping
from functools import partial

from tlm.store.backend import Cursor
from tlm.store.bulk import Insert

_figure = partial(Insert, "statistics", "kind, name, value", "?, ?, ?", key=2)
_CHANGE = "ON CONFLICT (kind, name) DO UPDATE SET value ="
_RECORD = _figure(f"{_CHANGE} excluded.value WHERE excluded.value > statistics.value", max)
_SUM = _figure(f"{_CHANGE} statistics.value + excluded.value", lambda a, b: (*a[:2], a[2] + b[2]))


def add(cursor: Cursor, kind: str, tally: Mapping[str, int]) -> None:
    """A figure whose name starts `highest` is a record. The others are sums."""
    for name, value in tally.items():
        cursor.later[_RECORD if name.startswith("highest") else _SUM].append((kind, name, value))


def read(cursor: Cursor, kind: str) -> dict[str, int]:
    cursor.execute("SELECT name, value FROM statistics WHERE kind = ?", (kind,))
    return dict(cursor.fetchall())
