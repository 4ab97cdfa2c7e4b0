"""Each game's running figures. They change in the transaction of the move that changes them.

A transaction locks each row that it changes. If all nodes added to the same rows they would commit
one at a time, so each node adds to rows of its own, and a read combines them.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from tlm.store.backend import Cursor
from tlm.store.bulk import Insert, Row


def _total(tallies: Iterable[Mapping[str, int]]) -> dict[str, int]:
    """A figure whose name starts with `highest` is a record. The others are sums."""
    values = defaultdict(list)
    for tally in tallies:
        for name, value in tally.items():
            values[name].append(value)
    return {name: (max if name.startswith("highest") else sum)(v) for name, v in values.items()}


def _rows(waiting: list[Row]) -> Iterator[Row]:
    """One row for each figure, from the keys and tallies of all the moves in a transaction."""
    tallies = defaultdict(list)
    for key, tally in waiting:
        tallies[key].append(tally)
    for key, own in tallies.items():
        for name, value in _total(own).items():
            yield *key, name, value


def _upsert(table: str, *key: str) -> Insert:
    columns, old = ", ".join(key), f"{table}.value"
    change = (
        f"ON CONFLICT ({columns}) DO UPDATE SET value = CASE"
        f" WHEN SUBSTR(excluded.name, 1, 7) <> 'highest' THEN {old} + excluded.value"
        f" WHEN excluded.value > {old} THEN excluded.value ELSE {old} END"
    )
    return Insert(table, f"{columns}, value", "?" + ", ?" * len(key), change, _rows)


_SHARED = _upsert("statistics", "kind", "name")
_OF_A_NODE = _upsert("node_statistics", "node", "kind", "name")


def add(cursor: Cursor, kind: str, tally: Mapping[str, int], node: str | None = None) -> None:
    if node is None:
        cursor.later[_SHARED].append(((kind,), tally))
    else:
        cursor.later[_OF_A_NODE].append(((node, kind), tally))


def read(cursor: Cursor, kind: str) -> dict[str, int]:
    cursor.execute(
        "SELECT name, value FROM statistics WHERE kind = ?"
        " UNION ALL SELECT name, value FROM node_statistics WHERE kind = ?",
        (kind, kind),
    )
    return _total({name: value} for name, value in cursor.fetchall())


def absorb_former_nodes(cursor: Cursor) -> None:
    """Moves the figures of nodes that are gone to the shared rows, which bounds their own table."""
    cursor.execute(
        "DELETE FROM node_statistics WHERE (node, kind, name) IN (SELECT node, kind, name"
        " FROM node_statistics WHERE node NOT IN (SELECT id FROM nodes) FOR UPDATE SKIP LOCKED)"
        " RETURNING kind, name, value"
    )
    for kind, name, value in cursor.fetchall():
        add(cursor, kind, {name: value})
