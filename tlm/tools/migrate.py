"""`python -m tlm migrate`"""

import argparse
import hashlib
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Any, TypeAlias

from tlm.extras import require
from tlm.games.catalogue import GAMES
from tlm.messages import plural
from tlm.rooms import eventlog, listing
from tlm.store.backend import InDoubt, Unavailable, Unusable, is_url
from tlm.tools import source
from tlm.tools.console import Failure, progress, say
from tlm.tools.original import Original

if TYPE_CHECKING:
    from tqdm import tqdm

    from tlm.store.copying import Destination, Filling

Row: TypeAlias = tuple[Any, ...]
Tables: TypeAlias = dict[str, list[str]]

STEP = 1000  # Rows between looks at the progress.


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Copies all of a stopped server's data from SQLite to an empty PostgreSQL database, and"
        " checks the copy. The file is not changed."
    )
    parser.epilog = "Example: python -m tlm migrate --from tlm.sqlite --to postgresql://tlm@db/tlm"
    flag = parser.add_argument
    flag("--from", dest="file", metavar="FILE", required=True, help="the SQLite database")
    flag("--to", dest="url", metavar="URL", help="the PostgreSQL database (default: $TLM_DB)")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    path = source.sqlite_file(arguments.file, "--from")
    url = os.environ.get("TLM_DB", "") if arguments.url is None else arguments.url
    if not is_url(url):
        raise Failure("--to takes a URL such as postgresql://user:password@host/name.")
    copying = require("tlm.store.copying", "postgres", "migrate")
    try:
        with ExitStack() as resources:
            target: Destination = resources.enter_context(closing(copying.Destination(url)))
            original = Original(path, resources)
            target.open()
            with target.filling() as filling:
                moved = _move(original, filling)
                original.keep_servers_out()
    except (sqlite3.Error, OSError) as error:
        cause = getattr(error, "strerror", None) or error
        raise Failure(f"Cannot read {path}: {cause}. Check --from and the disk.") from None
    except Unusable as error:  # The store words its advice for a server's flags.
        raise Failure(str(error).replace("--db", "--to")) from None
    except Unavailable as error:
        raise Failure(
            f"Cannot write to {target.where}: {error}. Nothing was moved; mend that, and try again."
        ) from None
    except InDoubt as error:
        raise Failure(
            f"Lost {target.where} during the commit: {error}. Run this again: if it finds data"
            " there, the move is complete."
        ) from None
    say(f"Moved and checked {moved}. Start the server with --db set to the URL.")


def _move(original: Original, filling: "Filling") -> str:
    tables = original.tables()
    _check_shapes(tables, filling)
    counts = {table: original.count(table) for table in tables}
    total = sum(counts.values())
    sent = {table: Checksum() for table in tables}
    with progress("Copying", total, "rows") as bar:
        for table, columns in tables.items():
            filling.write(table, columns, _counted(original.rows(table), sent[table], bar))
    with progress("Checking", total, "rows") as bar:
        for table, columns in tables.items():
            stored = Checksum()
            with filling.reading(table, columns) as rows:
                count = sum(1 for _ in _counted(rows, stored, bar))
            if (count, stored.value) != (counts[table], sent[table].value):
                raise Failure(
                    f"The table {table} reads back differently from PostgreSQL ({count:,} rows, of"
                    f" {counts[table]:,}), so nothing was moved. Look in it for a value of the"
                    " wrong type."
                )
    filling.count_on(original.counters())
    rooms = _list_rooms(original, filling, counts["rooms"])
    return (
        f"{plural(total, 'row')} in {plural(len(tables), 'table')}:"
        f" {plural(counts['players'], 'player')}, {plural(counts['games'], 'game')},"
        f" {plural(rooms, 'live room')}"
    )


def _check_shapes(tables: Tables, filling: "Filling") -> None:
    """Whatever was added to the file by hand would be left behind without a word."""
    for table in sorted(tables.keys() | filling.types.keys()):
        if table not in tables:
            raise Failure(f"The table {table} is only in PostgreSQL. Give --to an empty database.")
        if set(tables[table]) != set(filling.types.get(table, ())):
            raise Failure(
                f"The table {table} is not as tlm makes it, so nothing was moved. Undo that change"
                " in a backup, and move the backup."
            )


class Checksum:
    """Of rows in any order, as the two databases sort text differently."""

    def __init__(self) -> None:
        self.value = 0

    def add(self, row: Row) -> None:
        # repr tells 1 from 1.0 and '1', and keeps every bit of a float.
        self.value += int.from_bytes(hashlib.sha256(repr(row).encode()).digest())


def _counted(rows: Iterable[Row], checksum: Checksum, bar: "tqdm[Any]") -> Iterator[Row]:
    count = 0
    for count, row in enumerate(rows, 1):
        checksum.add(row)
        yield row
        if not count % STEP:
            bar.update(STEP)
    bar.update(count % STEP)


def _list_rooms(original: Original, filling: "Filling", total: int) -> int:
    """Nodes find rooms and seats by their listings, which a server on SQLite does not keep."""
    listed = 0
    with progress("Listing", total, "rooms") as bar:
        for room in original.live_rooms():
            try:
                job = listing.entry(eventlog.replay(room, GAMES[room.kind]))
            except Exception:  # Whatever it is, a server meets it too, and goes on.
                say(f"Game {room.game_id} cannot be rebuilt, so the server will close its room.")
            else:
                assert job is not None
                job(filling.cursor)
                listed += 1
            filling.cursor.execute("SELECT 1").fetchone()  # Sends what the cursor has kept back.
            bar.update()
    return listed
