"""Each game's running figures. They change in the transaction of the move that changes them.

A transaction locks each row that it changes. If all nodes added to the same rows they would commit
one at a time, so each node adds to rows of its own, and a read combines them.
"""

from collections.abc import Mapping

from tlm.store.backend import Cursor
from tlm.store.bulk import Insert, Row


def _is_record(name: str) -> bool:
    """A figure whose name starts with `highest` is a record. The others are sums."""
    return name.startswith("highest")


def _combine(name: str, a: int, b: int) -> int:
    return max(a, b) if _is_record(name) else a + b


def _merge(a: Row, b: Row) -> Row:
    return *a[:-1], _combine(a[-2], a[-1], b[-1])


def _upsert(table: str, *key: str) -> Insert:
    columns, old = ", ".join(key), f"{table}.value"
    change = (
        f"ON CONFLICT ({columns}) DO UPDATE SET value = CASE"
        f" WHEN excluded.name NOT LIKE 'highest%' THEN {old} + excluded.value"
        f" WHEN excluded.value > {old} THEN excluded.value ELSE {old} END"
    )
    return Insert(table, f"{columns}, value", "?" + ", ?" * len(key), change, _merge, len(key))


_SHARED = _upsert("statistics", "kind", "name")
_OF_A_NODE = _upsert("node_statistics", "node", "kind", "name")


def add(cursor: Cursor, kind: str, tally: Mapping[str, int], node: str | None = None) -> None:
    for name, value in tally.items():
        if node is None:
            cursor.later[_SHARED].append((kind, name, value))
        else:
            cursor.later[_OF_A_NODE].append((node, kind, name, value))


def read(cursor: Cursor, kind: str) -> dict[str, int]:
    cursor.execute(
        "SELECT name, value FROM statistics WHERE kind = ?"
        " UNION ALL SELECT name, value FROM node_statistics WHERE kind = ?",
        (kind, kind),
    )
    figures: dict[str, int] = {}
    for name, value in cursor.fetchall():
        figures[name] = _combine(name, figures[name], value) if name in figures else value
    return figures


def absorb_former_nodes(cursor: Cursor) -> None:
    """Moves the figures of nodes that are gone to the shared rows, which bounds their own table."""
    cursor.execute(
        "DELETE FROM node_statistics WHERE (node, kind, name) IN (SELECT node, kind, name"
        " FROM node_statistics WHERE node NOT IN (SELECT id FROM nodes) FOR UPDATE SKIP LOCKED)"
        " RETURNING kind, name, value"
    )
    cursor.later[_SHARED] += cursor.fetchall()
