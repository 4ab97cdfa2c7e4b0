"""The SQLite back end: one file, one server, any number of readers."""

import fcntl
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, Self

from tlm.messages import Refusal
from tlm.store.backend import Cursor, Unavailable, Unusable, migrations
from tlm.store.bulk import Bulk

APPLICATION_ID = b"tlm!"  # SQLite keeps four bytes of a file's header for its owner's mark.
_DIALECT = {"serial_key": "INTEGER PRIMARY KEY AUTOINCREMENT", "clustered": "WITHOUT ROWID"}


class _Cursor(sqlite3.Cursor):
    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__(connection)
        self.later = Bulk()

    def execute(self, sql: str, parameters: Any = (), /) -> Self:
        self.catch_up(sql)
        return super().execute(sql, parameters)

    def executemany(self, sql: str, rows: Any, /) -> Self:
        self.catch_up(sql)
        return super().executemany(sql, rows)

    def catch_up(self, before: str = "") -> None:
        if self.later:
            self.later.write(super().execute, before)

    def fence(self, update: str, parameters: Sequence[Any], refusal: Refusal) -> None:
        if not self.execute(update, parameters).rowcount:
            raise refusal

    def advisory_lock(self, at: str = "") -> None:
        """There is no other node."""


class SQLite:
    patience: float | None = None  # A slow disk is still the best that there is.

    def __init__(self, path: Path | None) -> None:
        """With no path, the database is in memory."""
        self.path = path.resolve() if path else None
        self._lock: BinaryIO | None = None
        self._connection: sqlite3.Connection | None = None

    @property
    def where(self) -> str:
        return str(self.path or "memory only")

    def open(self) -> None:
        """Take the file for this server, and bring it up to date."""
        try:
            if self.path:
                _inspect(self.path)
                self._lock = _lock(self.path)
                if not self.path.exists():
                    self.path.touch(0o600)  # It holds hashes of passwords and tokens.
            self._migrate()
        except (OSError, sqlite3.Error) as error:
            self.close()
            raise _cannot_open(self.path, error) from None

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            # Used by one thread at a time: the main one at start-up, then the writer.
            connection = sqlite3.connect(
                self.path or ":memory:", isolation_level=None, check_same_thread=False
            )
            connection.execute("PRAGMA synchronous = FULL")  # A commit outlives a power cut too.
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA journal_size_limit = 16777216")
            self._connection = connection
        return self._connection

    def _migrate(self) -> None:
        connection = self._connect()
        scripts = migrations()
        version = _version(connection)
        if self.path and 0 < version < len(scripts):
            with closing(sqlite3.connect(f"{self.path}.v{version}.bak")) as backup:
                connection.backup(backup)
        for number, script in enumerate(scripts[version:], version + 1):
            connection.executescript(
                f"BEGIN; PRAGMA application_id = {int.from_bytes(APPLICATION_ID)};"
                f" {script.format(**_DIALECT)}; PRAGMA user_version = {number}; COMMIT;"
            )
        # Last, so that a new file's mark is in the file itself and not only in its log.
        connection.execute("PRAGMA journal_mode = WAL")

    @contextmanager
    def transaction(self) -> Iterator[Cursor]:
        try:
            with self._connect() as connection:
                cursor = connection.cursor(_Cursor)
                yield cursor.execute("BEGIN")
                cursor.catch_up()
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # Our own mistakes.
        except sqlite3.DatabaseError as error:
            raise Unavailable(str(error)) from error

    def interrupt(self) -> None:
        self._connect().interrupt()

    def disconnect(self) -> None:
        if self._connection and self.path:
            self._connection.close()
            self._connection = None

    def close(self) -> None:
        for resource in (self._connection, self._lock):
            if resource:
                resource.close()


class SQLiteReader(SQLite):
    """A server's file, opened so that it cannot be changed. It takes no lock."""

    def open(self) -> None:
        assert self.path is not None
        try:
            version = _inspect(self.path)
        except (OSError, sqlite3.Error) as error:
            raise _cannot_open(self.path, error) from None
        if version < len(migrations()):
            raise Unusable(
                f"{self.path} is missing or out of date. Start the game server on it first."
            )

    def _connect(self) -> sqlite3.Connection:
        assert self.path is not None
        self._connection = self._connection or _read_only(self.path)
        return self._connection


def _read_only(path: Path) -> sqlite3.Connection:
    address = f"{path.as_uri()}?mode=ro"
    return sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)


def _cannot_open(path: Path | None, error: Exception) -> Unusable:
    cause = getattr(error, "strerror", None) or error
    return Unusable(f"Cannot open {path}: {cause}. Check --db and the disk.")


def _inspect(path: Path) -> int:
    """A file's format. Refuses one that is not ours, with no change to it or beside it."""
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return 0
    if not path.is_file():
        raise Unusable(f"{path} is not a file. Give --db a file's name, such as tlm.sqlite.")
    with path.open("rb") as file:
        header = file.read(100)
    if not header.startswith(b"SQLite format 3\0") or header[68:72] != APPLICATION_ID:
        raise Unusable(f"{path} is not a tlm database, and was left alone. Choose another --db.")
    version = int.from_bytes(header[60:64])
    if Path(f"{path}-wal").exists():  # The log may hold a newer header than the file.
        with closing(_read_only(path)) as reader:
            version = _version(reader)
    if version > len(migrations()):
        raise Unusable(
            f"{path} is from a newer version of tlm (format {version}; this one reads up to"
            f" {len(migrations())}), and was left alone. Upgrade tlm, or choose another --db."
        )
    return version


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _lock(path: Path) -> BinaryIO:
    # On a file of its own, so that readers get in. The system frees it however we end.
    file = Path(f"{path}.lock").open("ab")  # noqa: SIM115
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        raise Unusable(
            f"{path} is in use by another tlm server. Stop that one, or choose another --db."
        ) from None
    return file
