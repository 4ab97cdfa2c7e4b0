"""Runs the store's SQL on PostgreSQL, in as few round trips as it can."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import psycopg

from tlm.messages import Refusal
from tlm.store.bulk import Bulk


@lru_cache(256)
def _placeholders(sql: str) -> str:
    return sql.replace("%", "%%").replace("?", "%s")


class BatchingCursor:
    """Keeps statements back until a result is wanted, and sends them in one round trip.

    psycopg's own pipeline would do as much, but a node that froze within one would hold its locks
    for ever: the server does not count that as idle.
    """

    def __init__(self, connection: psycopg.Connection[Any], begin: str) -> None:
        self.later = Bulk()
        self.has_written = False
        self.refusal: Refusal | None = None
        self._cursor = psycopg.ClientCursor(connection)
        self._unsent = [begin]

    def execute(self, sql: str, parameters: Sequence[Any] = (), /) -> "BatchingCursor":
        self.catch_up(sql)
        self._keep(sql, parameters)
        return self

    def catch_up(self, before: str = "") -> None:
        self.later.write(self._keep, before)

    def _keep(self, sql: str, parameters: Sequence[Any]) -> None:
        self.has_written |= not sql.startswith("SELECT")
        self._unsent.append(self._cursor.mogrify(_placeholders(sql), parameters))

    def executemany(self, sql: str, rows: Iterable[Sequence[Any]], /) -> "BatchingCursor":
        for row in rows:
            self.execute(sql, row)
        return self

    def fence(self, update: str, parameters: Sequence[Any], refusal: Refusal) -> None:
        # It fails the transaction rather than answering, so a whole batch of moves is one trip.
        self.refusal = refusal
        self.execute(f"WITH met AS ({update} RETURNING 1) SELECT 1 / COUNT(*) FROM met", parameters)

    def advisory_lock(self, at: str = "") -> None:
        self.execute(
            "SELECT pg_advisory_xact_lock(hashtextextended(current_schema() || ?, 0))", [at]
        )

    def send(self, *last: str) -> psycopg.ClientCursor[Any]:
        if statements := [*self._unsent, *last]:
            self._unsent = []
            self._cursor.execute(";".join(statements).encode(), prepare=False).set_result(-1)
        return self._cursor

    @property
    def rowcount(self) -> int:
        return self.send().rowcount

    def fetchone(self) -> Any:
        return self.send().fetchone()

    def fetchall(self) -> list[Any]:
        return self.send().fetchall()
