"""An empty PostgreSQL database, to be filled in bulk within one transaction."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.sql import SQL, Composed, Identifier

from tlm.store.backend import Cursor, Unavailable, Unusable
from tlm.store.postgres import Postgres, cause_of

_COLUMNS = (
    "SELECT table_name, column_name, udt_name, is_identity = 'YES' FROM information_schema.columns"
    " WHERE table_schema = current_schema() AND table_name <> 'tlm_format'"
    " AND table_name IN (SELECT tablename FROM pg_tables WHERE schemaname = current_schema())"
)


class Destination(Postgres):
    """The back end that `migrate` writes to. It holds an exclusive lock while it is open."""

    # Turn off a node's short timeouts, which would end the transaction while it waits for a slow
    # disk on this machine.
    _SETTINGS = (
        f"{Postgres._SETTINGS}; SET idle_in_transaction_session_timeout = 0;"
        " SET tcp_user_timeout = 0; SET statement_timeout = 0"
    )

    def _lock_for_serving(self, connection: psycopg.Connection[Any]) -> None:
        try:
            super()._lock_for_serving(connection)
        except Unavailable:
            raise Unusable(
                f"{self.where} is in use by a tlm server, or by another migrate. Stop it first."
            ) from None

    @contextmanager
    def loading(self) -> Iterator["BulkLoader"]:
        with self.transaction() as cursor:
            assert self._connection is not None
            try:
                loader = BulkLoader(cursor, self._connection)
                if used := sorted(filter(loader.has_rows, loader.types)):
                    raise Unusable(
                        f"{self.where} already has data (in {', '.join(used)}), and was left"
                        " alone. Give --to an empty database."
                    )
                yield loader
            except psycopg.Error as error:  # Such as a right that the user lacks.
                raise Unavailable(cause_of(error)) from None


class BulkLoader:
    """Loads tables with COPY and reads them back, within the destination's transaction."""

    def __init__(self, cursor: Cursor, connection: psycopg.Connection[Any]) -> None:
        self.cursor = cursor
        self._connection = connection
        for table in ("nodes", "facts"):  # A server leaves rows here even if nobody has played.
            cursor.execute(f"DELETE FROM {table}")
        # Fetching sends the cursor's BEGIN, so the connection itself is in the transaction too.
        columns = cursor.execute(_COLUMNS).fetchall()
        self._identities = {table: column for table, column, _, identity in columns if identity}
        self.types: dict[str, dict[str, str]] = {}  # By table and column.
        for table, column, kind, _ in columns:
            self.types.setdefault(table, {})[column] = kind

    def has_rows(self, table: str) -> bool:
        any_row = SQL("SELECT 1 FROM {} LIMIT 1").format(Identifier(table))
        return self._connection.execute(any_row).fetchone() is not None

    def write(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        # Rows are sent as text, so that PostgreSQL checks whether each value fits its column.
        try:
            with self._connection.cursor().copy(_copy(table, columns, "FROM STDIN")) as copy:
                for row in rows:
                    copy.write_row(row)
        except psycopg.Error as error:  # Such as for a value that only SQLite would take.
            raise Unavailable(f"{cause_of(error)}, in the table {table}") from None
        # Without this, PostgreSQL would plan the next queries as if the table were empty.
        self._connection.execute(SQL("ANALYZE {}").format(Identifier(table)))

    @contextmanager
    def reading(self, table: str, columns: Sequence[str]) -> Iterator[Iterator[tuple[Any, ...]]]:
        with self._connection.cursor().copy(_copy(table, columns, "TO STDOUT BINARY")) as copy:
            copy.set_types([self.types[table][column] for column in columns])
            yield copy.rows()

    def restart_identities(self, counters: dict[str, int]) -> None:
        """Restarts each identity column above both its old counter and its highest value."""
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
