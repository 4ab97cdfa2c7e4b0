"""Which back end a `--db` means."""

from pathlib import Path

from tlm import extras
from tlm.store.backend import Backend, is_url
from tlm.store.sqlite import SQLite, SQLiteReader


def for_serving(db: str, shared: bool = False) -> Backend:
    """`shared`: other nodes may serve from it too."""
    if not is_url(db):
        return SQLite(None if db == ":memory:" else Path(db))
    postgres = extras.require("tlm.store.postgres", "postgres", "PostgreSQL")
    backend: Backend = postgres.Postgres(db, shared)
    return backend


def for_reading(db: str) -> Backend:
    """Each transaction sees one moment of the database, and can change nothing."""
    if not is_url(db):
        return SQLiteReader(Path(db))
    postgres = extras.require("tlm.store.postgres", "postgres", "PostgreSQL")
    backend: Backend = postgres.PostgresReader(db)
    return backend
