"""The database that a tool reads, and the games in it."""

import argparse
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tlm.games.catalogue import GAMES
from tlm.rooms import eventlog
from tlm.store import results, sqlite
from tlm.store.backend import Cursor, Unavailable, is_url
from tlm.store.opening import for_reading
from tlm.tools.console import Failure, may_hold_password

# Each page is found by walking an index from where the last page ended. These settings force that
# plan, or PostgreSQL may scan a table from its start for every page.
_BY_INDEX = "SELECT " + ", ".join(
    f"set_config('enable_{plan}', 'off', true)"
    for plan in ("mergejoin", "hashjoin", "seqscan", "bitmapscan", "sort")
)


def add_db_flag(parser: argparse.ArgumentParser, metavar: str) -> None:
    parser.add_argument(
        "--db",
        metavar=metavar,
        default=os.environ.get("TLM_DB") or "tlm.sqlite",
        help="the server's database (default: $TLM_DB, or tlm.sqlite)",
    )


def sqlite_file(db: str, flag: str = "--db") -> Path:
    if os.path.isfile(db):  # noqa: PTH113 - Path.is_file raises for some names.
        return Path(db).resolve()
    if may_hold_password(db):
        raise Failure(f"{flag} names no file. Give it the server's SQLite file.")
    raise Failure(f"There is no database at {db}. Give {flag} the server's file.")


@contextmanager
def raw_snapshot(path: Path, flag: str, immutable: bool = False) -> Iterator[sqlite3.Connection]:
    """A read transaction on one of our SQLite files, whatever its format."""
    is_ours = os.access(path, os.R_OK) and sqlite.is_ours(path)
    with closing(sqlite.read_only(path, immutable)) as connection:
        # The first read fixes the snapshot, or raises SQLite's own error for an unreadable file.
        connection.executescript("BEGIN; PRAGMA user_version")
        if not is_ours:
            raise Failure(f"{path} is not a tlm database. Choose another {flag}.")
        yield connection


@contextmanager
def snapshot(db: str) -> Iterator[Cursor]:
    """The database as it is at the first query, whatever a server writes meanwhile."""
    if "://" in db and not is_url(db):
        raise Failure("--db takes the path of a SQLite file, or a postgresql:// URL.")
    with closing(for_reading(db if is_url(db) else str(sqlite_file(db)))) as reader:
        reader.open()
        try:
            with reader.transaction() as cursor:
                if is_url(db):
                    cursor.execute(_BY_INDEX)
                yield cursor
        except Unavailable as error:
            advice = "Check it, and try again" if is_url(db) else "Check the file and its folder"
            raise Failure(f"Cannot read {reader.where}: {error}. {advice}.") from None


def up_to_date(cursor: Cursor, game: results.Played) -> results.Played:
    """Add a running game's scores. Only its rules know them, so its event log is replayed."""
    if game.outcome is not None or game.room is None:
        return game
    state = eventlog.rebuild(game.room, GAMES[game.kind], game.id, results.log(cursor, game.number))
    return game._replace(seats=eventlog.seats_so_far(state))
