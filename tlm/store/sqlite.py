"""The SQLite back end: one file, one server, any number of readers."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Self

from tlm.locks import try_lock
from tlm.messages import Refusal
from tlm.store.backend import Cursor, Unavailable, Unusable, check_format, migrations
from tlm.store.bulk import Bulk

_APPLICATION_ID = b"tlm!"  # Four bytes of the file's header say which program owns it.
_DIALECT = {"serial_key": "INTEGER PRIMARY KEY AUTOINCREMENT", "clustered": "WITHOUT ROWID"}


class _Cursor(sqlite3.Cursor):
    """A cursor that writes buffered rows before any statement that names their table."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__(connection)
        self.later = Bulk()

    def execute(self, sql: str, parameters: Any = (), /) -> Self:
        self.flush(sql)
        return super().execute(sql, parameters)

    def executemany(self, sql: str, rows: Any, /) -> Self:
        self.flush(sql)
        return super().executemany(sql, rows)

    def flush(self, before: str = "") -> None:
        if self.later:
            self.later.write(super().execute, before)

    def fence(self, update: str, parameters: Sequence[Any], refusal: Refusal) -> None:
        if not self.execute(update, parameters).rowcount:
            raise refusal

    def advisory_lock(self, at: str = "") -> None:
        """Only one server uses the file, so there is nobody to lock out."""


class SQLite:
    """The back end for a file in write-ahead log mode, or for memory if there is no path."""

    patience: float | None = None  # Interrupting would not help with a slow disk.

    def __init__(self, path: Path | None) -> None:
        self.path = path.resolve() if path else None
        self.where = str(self.path or "memory only")
        self._locks = ExitStack()
        self._connection: sqlite3.Connection | None = None

    def open(self) -> None:
        try:
            self._prepare()
        except (OSError, sqlite3.Error) as error:
            self.close()
            cause = getattr(error, "strerror", None) or error
            raise Unusable(f"Cannot open {self.path}: {cause}. Check --db and the disk.") from None

    def _prepare(self) -> None:
        """Locks the file for this server, and brings it up to date."""
        if path := self.path:
            _check_writable(path)
            _read_format(path)
            if not lock(path, self._locks):
                self._locks.close()
                raise Unusable(
                    f"{path} is in use by another tlm server. Stop that one, or choose another"
                    " --db."
                )
            if not path.exists():
                path.touch(0o600)  # It holds hashes of passwords and tokens.
        self._migrate()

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
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if self.path and 0 < version < len(scripts):
            with closing(sqlite3.connect(f"{self.path}.v{version}.bak")) as backup:
                connection.backup(backup)
        for number, script in enumerate(scripts[version:], version + 1):
            connection.executescript(
                f"BEGIN; PRAGMA application_id = {int.from_bytes(_APPLICATION_ID)};"
                f" {script.format(**_DIALECT)}; PRAGMA user_version = {number}; COMMIT;"
            )
        # This is last so that a new file's application id is in the file, not only in its log.
        connection.execute("PRAGMA journal_mode = WAL")

    @contextmanager
    def transaction(self) -> Iterator[Cursor]:
        try:
            with self._connect() as connection:
                cursor = connection.cursor(_Cursor)
                yield cursor.execute("BEGIN")
                cursor.flush()
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # These are programming errors, not outages.
        except sqlite3.DatabaseError as error:
            raise Unavailable(str(error)) from error

    def interrupt(self) -> None:
        self._connect().interrupt()

    def disconnect(self) -> None:
        if self._connection and self.path:
            self._connection.close()
            self._connection = None

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._locks.close()


class SQLiteReader(SQLite):
    """A read-only back end for a server's file. It takes no lock."""

    path: Path

    def _prepare(self) -> None:
        if _read_format(self.path) < len(migrations()):
            raise Unusable(
                f"{self.path} is missing or out of date. Start the game server on it first."
            )

    def _connect(self) -> sqlite3.Connection:
        self._connection = self._connection or read_only(self.path)
        return self._connection


def read_only(path: Path, immutable: bool = False) -> sqlite3.Connection:
    """With `immutable`, SQLite ignores the write-ahead log and creates no files."""
    address = f"{path.as_uri()}?{'immutable=1' if immutable else 'mode=ro'}"
    return sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)


def files_of(path: Path) -> list[Path]:
    """A database's file and the files beside it that belong to it, whether or not they exist."""
    return [Path(f"{path}{suffix}") for suffix in ("", "-wal", "-shm", "-journal", ".lock")]


def lock(path: Path, until: ExitStack, shared: bool = False) -> bool:
    """Tries to lock a database. A server's lock is exclusive, and a tool's is shared."""
    file = Path(f"{path}.lock")  # It is a separate file so that readers are not blocked.
    if shared and not file.exists():
        return True
    return try_lock(until.enter_context(file.open("rb" if shared else "ab")).fileno(), shared)


def sqlite_header(path: Path) -> bytes:
    """The header of a SQLite file, or nothing if it is a file of another kind."""
    with path.open("rb") as file:
        header = file.read(100)
    return header if header.startswith(b"SQLite format 3\0") else b""


def is_ours(path: Path) -> bool:
    """Call this before connecting, because closing the file drops this process's locks on it."""
    return sqlite_header(path)[68:72] == _APPLICATION_ID


def _check_writable(path: Path) -> None:
    """SQLite would open such a file read-only, and then every move would fail."""
    for needed in (path.parent, *files_of(path)):
        if needed.exists() and not os.access(needed, os.W_OK, effective_ids=True):
            raise PermissionError(f"user {os.geteuid()} cannot write to {needed}")


def _read_format(path: Path) -> int:
    """Returns a file's format, or 0 if it is new. Refuses a file that we must not change."""
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return 0
    if not path.is_file():
        raise Unusable(f"{path} is not a file. Give --db a file's name, such as tlm.sqlite.")
    if not is_ours(path):
        raise Unusable(f"{path} is not a tlm database, and was left alone. Choose another --db.")
    version = int.from_bytes(sqlite_header(path)[60:64])
    if Path(f"{path}-wal").exists():  # The log may hold a newer header than the file.
        with closing(read_only(path)) as reader:
            (version,) = reader.execute("PRAGMA user_version").fetchone()
    check_format(path, version, ", and was left alone. Upgrade tlm, or choose another --db.")
    return version
