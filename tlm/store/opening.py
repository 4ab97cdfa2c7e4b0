"""Which back end a `--db` means."""

from pathlib import Path

from tlm.extras import requiring
from tlm.store.backend import Backend, is_url
from tlm.store.sqlite import SQLite, SQLiteReader


def for_serving(db: str, shared: bool = False) -> Backend:
    """With `shared`, other nodes may serve from the same database."""
    if not is_url(db):
        return SQLite(None if db == ":memory:" else Path(db))
    with requiring("postgres", "PostgreSQL"):
        from tlm.store.postgres import Postgres
    return Postgres(db, shared)


def for_reading(db: str) -> Backend:
    """Each transaction sees one snapshot of the database, and can change nothing."""
    if not is_url(db):
        return SQLiteReader(Path(db))
    with requiring("postgres", "PostgreSQL"):
        from tlm.store.postgres import PostgresReader
    return PostgresReader(db)
