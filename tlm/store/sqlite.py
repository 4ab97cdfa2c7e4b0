"""The SQLite back end: one file, one server, any number of readers."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from twisted.logger import Logger

from tlm.locks import try_lock
from tlm.messages import Refusal
from tlm.store import gamelog
from tlm.store.backend import Cursor, Unavailable, Unreachable, Unusable, check_format, migrations
from tlm.store.bulk import Bulk
from tlm.store.lost_files import FileId, FileIds, file_id, file_ids, log_was_emptied, write_back

log = Logger()

LOCK_SECONDS = 4  # How long a commit waits for another program's write lock.
CACHED_STATEMENTS = 384  # Room for the bulk INSERTs of every length, and for the other queries.
COUNT_EVERY = 256  # Changed rows, between two counts of the recent events.

_APPLICATION_ID = b"tlm!"  # Four bytes of the file's header say which program owns it.
_DIALECT = {
    "serial_key": "INTEGER PRIMARY KEY AUTOINCREMENT",
    "clustered": "WITHOUT ROWID",
    "date_option": "json_extract(options, '$.date')",
    "day_number": "CAST(julianday(day) - julianday('1970-01-01') AS INTEGER)",
}


class _Cursor(sqlite3.Cursor):
    """A cursor that writes buffered rows before any statement that names their table."""

    new_events_table = "recent_events"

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
        self._lock_file: FileId = None
        self._connection: sqlite3.Connection | None = None
        self.files: FileIds = {}  # Those that the connection has open.
        self._is_lost = self._is_log_emptied = self._is_locked_out = False
        self._has_refused_moves = False  # Moves that were refused after their commit are stored.
        self._uncounted_rows = 0

    @cached_property
    def reader(self) -> "SQLite | None":
        return _SecondConnection(self) if self.path else None

    def open(self) -> None:
        try:
            self._prepare()
        except (OSError, sqlite3.Error) as error:
            self.close()
            cause = _cause_of(error)
            raise Unusable(f"Cannot open {self.path}: {cause}. Check --db and the disk.") from None

    def _prepare(self) -> None:
        """Locks the file for this server, and brings it up to date."""
        if path := self.path:
            _check_writable(path)
            _read_format(path)
            if not self._take_lock(path):
                raise Unusable(
                    f"{path} is in use by another tlm server. Stop that one, or choose another"
                    " --db."
                )
            if not path.exists():
                path.touch(0o600)  # It holds hashes of passwords and tokens.
        self._migrate()

    def _take_lock(self, path: Path) -> bool:
        with ExitStack() as locks:
            if not lock(path, locks):
                return False
            self._locks.close()
            self._locks, self._lock_file = locks.pop_all(), file_id(f"{path}.lock")
        return True

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection, self._is_locked_out = _for_writing(self.path), False
            self.files = file_ids(self.path) if self.path else {}
        return self._connection

    def _migrate(self) -> None:
        connection = self._connect()
        scripts = migrations()
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if self.path and 0 < version < len(scripts):
            with closing(sqlite3.connect(f"{self.path}.v{version}.bak")) as backup:
                backup.execute("PRAGMA fullfsync = ON")
                connection.backup(backup)
        for number, script in enumerate(scripts[version:], version + 1):
            connection.executescript(
                f"BEGIN; PRAGMA application_id = {int.from_bytes(_APPLICATION_ID)};"
                f" {script.format(**_DIALECT)}; PRAGMA user_version = {number}; COMMIT;"
            )
        # This is last so that a new file's application id is in the file, not only in its log.
        connection.execute("PRAGMA journal_mode = WAL")
        self.disconnect()  # Reconnect later, so that `files` includes the write-ahead log.

    @contextmanager
    def transaction(self) -> Iterator[Cursor]:
        try:
            self._check_files()
            with self._connect() as connection:
                changes = connection.total_changes
                self._begin(connection)
                cursor = connection.cursor(_Cursor)
                if self._has_refused_moves:
                    # Their `seq` will be used again, and only `events` has a key to prevent that.
                    gamelog.fold_until(cursor, left=0)
                    cursor.new_events_table = "events"
                yield cursor
                cursor.flush()
                self._limit_recent_events(cursor, connection.total_changes - changes)
            if self.path and connection.total_changes != changes and log_was_emptied(self.path):
                self._mend_log()  # An emptied log shows only after a write.
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # These are programming errors, not outages.
        except sqlite3.DatabaseError as error:
            raise Unavailable(str(error)) from error

    def _limit_recent_events(self, cursor: Cursor, changed_rows: int) -> None:
        self._uncounted_rows += changed_rows
        if self._uncounted_rows >= COUNT_EVERY:
            self._uncounted_rows = 0
            gamelog.fold_until(cursor, left=gamelog.MAX_RECENT)

    def _begin(self, connection: sqlite3.Connection) -> None:
        """Takes the write lock. If it cannot, jobs that write fail, and those that read work."""
        try:
            connection.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            # Wait only once for each outage, or every job in a queue would add its own wait.
            self._is_locked_out = True
            connection.execute("PRAGMA busy_timeout = 0")
            connection.execute("BEGIN")
        else:
            if self._is_locked_out:
                self._is_locked_out = False
                connection.execute(f"PRAGMA busy_timeout = {LOCK_SECONDS * 1000:.0f}")

    def _check_files(self) -> None:
        """Makes sure that the next start would find what is committed now."""
        if not (path := self.path):
            return
        self._connect()
        try:
            if file_id(f"{path}.lock") != self._lock_file and not self._take_lock(path):
                raise Unreachable("another tlm server has locked the database")
            found = file_ids(path)
            if found[str(path)] == self.files[str(path)] and not path.stat().st_size:
                raise Unreachable("the database's file was emptied")  # Nothing is left to copy.
            if found != self.files:
                self._write_back(path, [name for name in found if found[name] != self.files[name]])
            elif self._is_log_emptied:
                self._write_back(path, [f"{path}-wal"])
        except (OSError, sqlite3.Error) as error:
            cause = f"the database's files are gone, and cannot be written back: {_cause_of(error)}"
            raise Unreachable(cause) from error

    def _mend_log(self) -> None:
        self._is_log_emptied = True
        try:
            self._check_files()
        except Unreachable:
            self._has_refused_moves = True
            raise

    def _write_back(self, path: Path, lost: list[str]) -> None:
        if not self._is_lost:
            self._is_lost = True
            log.error("Deleted, emptied or replaced while in use: {lost}.", lost=", ".join(lost))
        if aside := write_back(self._connect(), path, self.files, _for_writing):
            log.warn("The file that had replaced the database was moved to {aside}.", aside=aside)
        self._is_lost = self._is_log_emptied = False
        self._close_connection()
        self._connect()
        log.warn("The open database is written back to {path}. Nothing was lost.", path=path)

    def interrupt(self) -> None:
        if connection := self._connection:
            with suppress(sqlite3.ProgrammingError):  # Its own thread has just closed it.
                connection.interrupt()

    def _close_connection(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def disconnect(self) -> None:
        if self.path:
            self._close_connection()
            self.files = {}

    def close(self) -> None:
        if self.reader:  # First, because only the writer can fold the log into the file.
            self.reader.close()
        if self._connection:
            self._connection.close()
        self._locks.close()


class SQLiteReader(SQLite):
    """A read-only back end for a server's file. It takes no lock."""

    path: Path
    reader = None

    def _prepare(self) -> None:
        if _read_format(self.path) < len(migrations()):
            raise Unusable(
                f"{self.path} is missing or out of date. Start the game server on it first."
            )

    def _connect(self) -> sqlite3.Connection:
        self._connection = self._connection or read_only(self.path)
        return self._connection

    def _begin(self, connection: sqlite3.Connection) -> None:
        connection.execute("BEGIN")

    def _check_files(self) -> None:
        """Follows the server to its new files, once it has written the database back."""
        with suppress(OSError):  # If this fails, keep the files that are open.
            if (found := file_ids(self.path)) != self.files and all(found.values()):
                self.disconnect()
                self.files = found


class _SecondConnection(SQLiteReader):
    """A server's own connection for reads. It has the same files open as the writer."""

    def __init__(self, writer: SQLite) -> None:
        super().__init__(writer.path)
        self._writer = writer

    def _check_files(self) -> None:
        if (files := self._writer.files) != self.files or self._connection is None:
            self.disconnect()
            # Files that do not belong together must not be opened, as SQLite might damage them.
            with suppress(OSError):
                if not files or file_ids(self.path) == files:  # The writer may yet have to connect.
                    self.files = files
                    return
            raise Unreachable("the database's files have changed")


def _for_writing(path: Path | None) -> sqlite3.Connection:
    """Opens a connection for writing, without creating the file.

    One thread uses it at a time: the main one, then the writer.
    """
    address = f"{path.as_uri()}?mode=rw" if path else ":memory:"
    connection = sqlite3.connect(
        address,
        LOCK_SECONDS,
        uri=True,
        isolation_level=None,
        check_same_thread=False,
        cached_statements=CACHED_STATEMENTS,
    )
    connection.execute("PRAGMA synchronous = FULL")  # A commit outlives a power cut too.
    connection.execute("PRAGMA fullfsync = ON")  # On macOS, fsync leaves data in the disk's cache.
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA journal_size_limit = 16777216")
    connection.execute("PRAGMA user_version")  # The first read opens the write-ahead log.
    return connection


def _cause_of(error: Exception) -> object:
    return getattr(error, "strerror", None) or error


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
    """Refuses an unwritable file, which SQLite would open read-only, failing every move."""
    for needed in (path.parent, *files_of(path)):
        if needed.exists() and not os.access(needed, os.W_OK, effective_ids=True):
            raise PermissionError(f"user {os.geteuid()} cannot write to {needed}")


def _read_format(path: Path) -> int:
    """Returns a file's format, or 0 if it is new. Refuses a file that we must not change."""
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        if (wal := Path(f"{path}-wal")).exists() and wal.stat().st_size:  # SQLite would delete it.
            raise Unusable(
                f"{path} is missing or empty, but {wal.name} beside it holds its latest moves, and"
                " was left alone. Put the file back, or move the log away to start afresh."
            )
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
