"""An empty PostgreSQL database, to be filled in bulk within one transaction."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.sql import SQL, Composed, Identifier

from tlm.store.backend import Cursor, Unavailable, Unusable
from tlm.store.postgres import Postgres, _cause

# What a server leaves behind though nobody has played on it.
_TRACES = ("DELETE FROM nodes", "DELETE FROM facts WHERE name = 'probe'")
_COLUMNS = (
    "SELECT table_name, column_name, udt_name, is_identity = 'YES' FROM information_schema.columns"
    " WHERE table_schema = current_schema() AND table_name <> 'tlm_format'"
    " AND table_name IN (SELECT tablename FROM pg_tables WHERE schemaname = current_schema())"
)


class Destination(Postgres):
    """From `open` to `close` it has the database to itself, as a server with no broker does."""

    # A node's short timeouts would end a transaction that waits for a slow disk at this end.
    _SETTINGS = (
        f"{Postgres._SETTINGS}; SET idle_in_transaction_session_timeout = 0;"
        " SET tcp_user_timeout = 0; SET statement_timeout = 0; SET client_encoding = 'UTF8'"
    )

    def _take(self, connection: psycopg.Connection[Any]) -> None:
        try:
            super()._take(connection)
        except Unavailable:
            raise Unusable(
                f"{self.where} is in use by a tlm server, or by another migrate. Stop it first."
            ) from None

    @contextmanager
    def filling(self) -> Iterator["Filling"]:
        with self.transaction() as cursor:
            assert self._connection is not None
            try:
                filling = Filling(cursor, self._connection)
                if used := filling.used_tables():
                    raise Unusable(
                        f"{self.where} already has data (in {', '.join(used)}), and was left"
                        " alone. Give --to an empty database."
                    )
                yield filling
            except psycopg.Error as error:  # Such as a right that the user lacks.
                raise Unavailable(_cause(error)) from None


class Filling:
    def __init__(self, cursor: Cursor, connection: psycopg.Connection[Any]) -> None:
        self.cursor = cursor
        self._connection = connection
        for statement in _TRACES:
            cursor.execute(statement)
        self.types: dict[str, dict[str, str]] = {}  # By table and column.
        self._identities: dict[str, str] = {}
        # Fetching sends the cursor's BEGIN, so the connection itself is in the transaction too.
        for table, column, kind, is_identity in cursor.execute(_COLUMNS).fetchall():
            self.types.setdefault(table, {})[column] = kind
            if is_identity:
                self._identities[table] = column

    def used_tables(self) -> list[str]:
        any_row = SQL("SELECT 1 FROM {} LIMIT 1")
        return [
            table
            for table in sorted(self.types)
            if self._connection.execute(any_row.format(Identifier(table))).fetchone()
        ]

    def write(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        # As text, so that PostgreSQL itself judges whether each value fits its column.
        try:
            with self._connection.cursor().copy(_copy(table, columns, "FROM STDIN")) as copy:
                for row in rows:
                    copy.write_row(row)
        except psycopg.Error as error:  # Such as for a value that only SQLite would take.
            raise Unavailable(f"{_cause(error)}, in the table {table}") from None
        # Or the next table's foreign keys, and the first players, get plans for an empty table.
        self._connection.execute(SQL("ANALYZE {}").format(Identifier(table)))

    @contextmanager
    def reading(self, table: str, columns: Sequence[str]) -> Iterator[Iterator[tuple[Any, ...]]]:
        with self._connection.cursor().copy(_copy(table, columns, "TO STDOUT BINARY")) as copy:
            copy.set_types([self.types[table][column] for column in columns])
            yield copy.rows()

    def count_on(self, counters: dict[str, int]) -> None:
        """Make each table's next number follow both its counter and its rows."""
        for table, column in self._identities.items():
            names = Identifier(table), Identifier(column)
            highest = SQL("SELECT COALESCE(MAX({1}), 0) FROM {0}").format(*names)
            last = max(counters.get(table, 0), *self._connection.execute(highest).fetchall()[0])
            # Unlike setval, this is undone with the transaction.
            restart = SQL("ALTER TABLE {} ALTER {} RESTART WITH {}")
            self._connection.execute(restart.format(*names, last + 1))


def _copy(table: str, columns: Sequence[str], direction: str) -> Composed:
    names = SQL(", ").join(map(Identifier, columns))
    return SQL("COPY {} ({}) {}").format(Identifier(table), names, SQL(direction))
