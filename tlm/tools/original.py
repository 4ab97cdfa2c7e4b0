"""The SQLite database that `migrate` moves: read in today's format, and left as it was."""

import fcntl
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any, BinaryIO, cast

from tlm.store import games
from tlm.store.backend import Cursor, Unusable, migrations
from tlm.store.sqlite import APPLICATION_ID, SQLite
from tlm.tools.console import Failure, say


class Original:
    def __init__(self, path: Path, resources: ExitStack) -> None:
        self.path = path
        self._resources = resources
        self._lock: BinaryIO | None = None
        self.keep_servers_out()
        self._connection = self._connect(path)
        version, newest = self._ask("PRAGMA user_version"), len(migrations())
        if self._ask("PRAGMA application_id") != int.from_bytes(APPLICATION_ID):
            raise Failure(f"{path} is not a tlm database. Choose another --from.")
        if version > newest:
            raise Failure(
                f"{path} is from a newer version of tlm (format {version}; this one reads up to"
                f" {newest}). Upgrade tlm."
            )
        # The checksums could not tell of rows that damage has hidden.
        if (verdict := self._ask("PRAGMA integrity_check(1)")) != "ok":
            raise Failure(f"{path} is damaged ({verdict.splitlines()[-1]}). Restore a backup.")
        if version < newest:
            say(f"Upgrading a temporary copy from format {version} to {newest}.")
            self._connection = self._connect(self._upgraded())

    def keep_servers_out(self) -> None:
        """A file that was never served has no lock, and gets none from us. So ask again later."""
        with suppress(FileNotFoundError):
            lock = Path(f"{self.path}.lock")
            self._lock = self._lock or self._resources.enter_context(lock.open("rb"))
            try:
                fcntl.flock(self._lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                raise Failure(f"{self.path} is in use by a tlm server. Stop it first.") from None

    def _connect(self, path: Path) -> sqlite3.Connection:
        # A killed server's newest moves are in its log. With no log, SQLite need not make one.
        has_log = any(Path(f"{path}{suffix}").exists() for suffix in ("-wal", "-journal"))
        address = f"{path.as_uri()}?{'mode=ro' if has_log else 'immutable=1'}"
        connection = sqlite3.connect(address, uri=True, isolation_level=None)
        self._resources.callback(connection.close)
        connection.execute("BEGIN")
        return connection

    def _upgraded(self) -> Path:
        folder = self._resources.enter_context(tempfile.TemporaryDirectory(prefix="tlm-"))
        path = Path(folder, "tlm.sqlite")
        try:
            with closing(sqlite3.connect(path)) as copy:
                self._connection.backup(copy)
            with closing(SQLite(path)) as store:
                store.open()
        except (sqlite3.Error, Unusable) as error:
            cause = str(error.__context__ or error)
            raise Failure(f"Cannot upgrade a copy: {cause}. Check the space in $TMPDIR.") from None
        return path

    def _ask(self, sql: str, *parameters: str) -> Any:
        return self._connection.execute(sql, parameters).fetchone()[0]

    def _list(self, sql: str, *parameters: str) -> list[str]:
        return [value for (value,) in self._connection.execute(sql, parameters)]

    def tables(self) -> dict[str, list[str]]:
        """Each table's columns. A table comes after those that it refers to."""
        names = self._list(
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
        )
        parents = 'SELECT "table" FROM pragma_foreign_key_list(?1) WHERE "table" <> ?1'
        order = TopologicalSorter({name: self._list(parents, name) for name in names})
        columns = "SELECT name FROM pragma_table_info(?)"
        return {name: self._list(columns, name) for name in order.static_order()}

    def count(self, table: str) -> int:
        return int(self._ask(f'SELECT COUNT(*) FROM "{table}"'))

    def rows(self, table: str) -> Iterator[tuple[Any, ...]]:
        return self._connection.execute(f'SELECT * FROM "{table}"')

    def counters(self) -> dict[str, int]:
        """The last number that each table gave out, whose row may be long gone."""
        return dict(self._connection.execute("SELECT name, seq FROM sqlite_sequence"))

    def live_rooms(self) -> Iterator[games.LiveRoom]:
        """One at a time, and the one that changed last comes last."""
        changed = "(SELECT MAX(at) FROM events WHERE game = rooms.game)"
        for code in self._list(f"SELECT code FROM rooms ORDER BY {changed}"):
            yield from games.live_rooms(cast(Cursor, self._connection.cursor()), [code])
