"""What a back end provides. All other SQL is written once, with `?` for its parameters."""

import importlib.resources
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol, TypeAlias, TypeVar

from tlm.messages import Refusal
from tlm.store.bulk import Bulk

T = TypeVar("T")


class Cursor(Protocol):
    later: Bulk

    @property
    def rowcount(self) -> int: ...
    def execute(self, sql: str, parameters: Sequence[Any] = ..., /) -> "Cursor": ...
    def executemany(self, sql: str, rows: Iterable[Sequence[Any]], /) -> "Cursor": ...
    def fetchone(self) -> Any: ...
    def fetchall(self) -> list[Any]: ...

    def fence(self, update: str, parameters: Sequence[Any], refusal: Refusal) -> None:
        """If this UPDATE changes no row, the job is refused and has changed nothing."""

    def advisory_lock(self, at: str = "") -> None:
        """Wait for any other node's transaction that has asked the same, and keep them waiting."""


# Work for one transaction. It may run twice, so it changes nothing but the database. It may
# raise a Refusal, but only before it has written anything.
Job: TypeAlias = Callable[[Cursor], T]


class Backend(Protocol):
    patience: float | None  # The seconds after which a transaction is to be interrupted.

    @property
    def where(self) -> str:
        """For the log, so without any password."""

    def open(self) -> None:
        """Raises Unusable."""

    def transaction(self) -> AbstractContextManager[Cursor]:
        """Commit on the way out, or roll back. Raises Unavailable if the store is at fault."""

    def interrupt(self) -> None:
        """From another thread: make the transaction that is under way fail."""

    def disconnect(self) -> None:
        """Let go of the connection, which must not cross a fork. The next use makes a new one."""

    def close(self) -> None: ...


class Unavailable(Exception):
    """The store cannot do this now, and has done none of it."""


class Unreachable(Unavailable):
    """Nor could it do anything else."""


class InDoubt(Exception):
    """The store went away in mid-commit, so it has done all of this or none."""


class Unusable(Exception):
    """One line that says why this database cannot be opened."""


def in_one_transaction(*jobs: Job[object] | None) -> Job[None]:
    """Jobs that stand or fall as one. Only the first may refuse."""

    def run(cursor: Cursor) -> None:
        for job in jobs:
            if job is not None:
                job(cursor)

    return run


def is_url(db: str) -> bool:
    return db.startswith(("postgresql://", "postgres://"))


def migrations() -> list[str]:
    """The scripts in order. A database of version N has had the first N."""
    folder = importlib.resources.files("tlm.store") / "migrations"
    scripts = sorted((f for f in folder.iterdir() if f.name.endswith(".sql")), key=lambda f: f.name)
    return [script.read_text() for script in scripts]
