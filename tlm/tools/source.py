"""The database that a tool reads, and the games in it."""

import argparse
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tlm.games.catalogue import GAMES
from tlm.rooms.journal import seats_so_far
from tlm.rooms.table import Table
from tlm.store import results
from tlm.store.backend import Cursor, Unavailable
from tlm.store.sqlite import SQLiteReader
from tlm.tools.console import Failure
from tlm.tools.moves import decoder


def add_db_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--db",
        metavar="FILE",
        default=os.environ.get("TLM_DB") or "tlm.sqlite",
        help="the server's database (default: $TLM_DB, or tlm.sqlite)",
    )


def sqlite_file(db: str) -> Path:
    if "://" in db:  # Not echoed: it may hold a password.
        raise Failure("This works on a SQLite file, not a URL. Give --db the file's name.")
    if not os.path.isfile(db):  # noqa: PTH113 - Path.is_file raises for some names.
        raise Failure(f"There is no database at {db}. Give --db the server's file.")
    return Path(db).resolve()


@contextmanager
def snapshot(db: str) -> Iterator[Cursor]:
    """The database as it is at the first query, whatever a server writes meanwhile."""
    with closing(SQLiteReader(sqlite_file(db))) as reader:
        reader.open()
        try:
            with reader.transaction() as cursor:
                yield cursor
        except Unavailable as error:
            raise Failure(f"Cannot read {db}: {error}. Check the file and its folder.") from None


def up_to_date(cursor: Cursor, game: results.Played) -> results.Played:
    """Only its rules can score a running game, so it is rebuilt as a restart would rebuild it."""
    if game.outcome is not None or game.room is None:
        return game
    decode, table = decoder(game.kind, True).decode, None
    for row in results.log(cursor, game.number):
        event = decode(row)
        table = table or Table(game.room, GAMES[game.kind], game.id, event, row.seq - 1)
        table.apply(event, row.clock)
    return game._replace(seats=seats_so_far(table)) if table else game
