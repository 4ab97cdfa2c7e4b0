"""What a back end provides. All other SQL is written once, with `?` for its parameters."""

import importlib.resources
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol, TypeAlias, TypeVar

T = TypeVar("T")


class Cursor(Protocol):
    @property
    def rowcount(self) -> int: ...
    def execute(self, sql: str, parameters: Sequence[Any] = ..., /) -> "Cursor": ...
    def executemany(self, sql: str, rows: Iterable[Sequence[Any]], /) -> "Cursor": ...
    def fetchone(self) -> Any: ...
    def fetchall(self) -> list[Any]: ...


# Work for one transaction. It may run twice, so it changes nothing but the database. It may
# raise a Refusal, but only before it has written anything.
Job: TypeAlias = Callable[[Cursor], T]


class Backend(Protocol):
    def transaction(self) -> AbstractContextManager[Cursor]:
        """Commit on the way out, or roll back. Raises Unavailable if the store is at fault."""

    def close(self) -> None: ...


class Unavailable(Exception):
    """The store cannot do this now, and has done none of it."""


class Unusable(Exception):
    """One line that says why this database cannot be opened."""


def together(*jobs: Job[object] | None) -> Job[None]:
    """Jobs that stand or fall as one. Only the first may refuse."""

    def run(cursor: Cursor) -> None:
        for job in jobs:
            if job is not None:
                job(cursor)

    return run


def migrations() -> list[str]:
    """The scripts in order. A database of version N has had the first N."""
    folder = importlib.resources.files("tlm.store") / "migrations"
    scripts = sorted((f for f in folder.iterdir() if f.name.endswith(".sql")), key=lambda f: f.name)
    return [script.read_text() for script in scripts]
