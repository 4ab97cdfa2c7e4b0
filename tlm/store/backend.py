"""What a back end provides. All other SQL is written once, with `?` for its parameters."""

import importlib.resources
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, Protocol, TypeAlias, TypeVar

from tlm.messages import Refusal
from tlm.store.bulk import Bulk

T = TypeVar("T")


class Cursor(Protocol):
    """The part of a DB-API cursor that jobs use, with two ways to lock."""

    later: Bulk
    new_events_table: str  # See gamelog.py.

    @property
    def rowcount(self) -> int: ...
    def execute(self, sql: str, parameters: Sequence[Any] = ..., /) -> "Cursor": ...
    def executemany(self, sql: str, rows: Iterable[Sequence[Any]], /) -> "Cursor": ...
    def fetchone(self) -> Any: ...
    def fetchall(self) -> list[Any]: ...

    def fence(self, update: str, parameters: Sequence[Any], refusal: Refusal) -> None:
        """Checks a fencing token: if this UPDATE matches no row, the job is refused."""

    def advisory_lock(self, at: str = "") -> None:
        """Locks the key `at` against other nodes until this transaction ends."""


# Work for one transaction. It may run twice, so it changes nothing but the database. It may
# raise a Refusal, but only before it has written anything.
Job: TypeAlias = Callable[[Cursor], T]


class Backend(Protocol):
    """One connection to a database, which one thread uses at a time."""

    patience: float | None  # The seconds after which a transaction is to be interrupted.
    where: str  # The location to show in messages. It never includes a password.

    @property
    def reader(self) -> "Backend | None":
        """A second connection for reads, if there can be one. It is closed with this one."""

    def open(self) -> None:
        """Connects and checks the format. Raises Unusable."""

    def transaction(self) -> AbstractContextManager[Cursor]:
        """Commits on exit, or rolls back. Raises Unavailable if the store fails."""

    def interrupt(self) -> None:
        """Makes the current transaction fail. Another thread calls this."""

    def disconnect(self) -> None:
        """Closes the connection, which must not cross a fork. The next use makes a new one."""

    def close(self) -> None: ...


class Unavailable(Exception):
    """The store cannot do this now, and has done none of it."""


class Unreachable(Unavailable):
    """There is no connection to the store, so every other job would fail too."""


class InDoubt(Exception):
    """The connection was lost during the commit, so the outcome is unknown."""


class Unusable(Exception):
    """One line that says why this database cannot be opened."""


def in_one_transaction(*jobs: Job[object] | None) -> Job[None]:
    """Combines jobs so that all are committed or none. Only the first may refuse."""

    def run(cursor: Cursor) -> None:
        for job in filter(None, jobs):
            job(cursor)

    return run


def is_url(db: str) -> bool:
    return db.startswith(("postgresql://", "postgres://"))


@cache
def migrations() -> list[str]:
    """The scripts in order. A database of version N has had the first N."""
    folder = importlib.resources.files("tlm.store") / "migrations"
    scripts = sorted((f for f in folder.iterdir() if f.name.endswith(".sql")), key=lambda f: f.name)
    return [script.read_text() for script in scripts]


def check_format(where: object, version: int, ending: str) -> None:
    """Refuses a format that is newer than this program knows. `ending` completes the message."""
    if version > len(migrations()):
        raise Unusable(
            f"{where} is from a newer version of tlm (format {version}; this one reads up to"
            f" {len(migrations())}){ending}"
        )
