"""`python -m tlm migrate`"""

import argparse
import hashlib
import os
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from graphlib import TopologicalSorter
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from tqdm import tqdm

from tlm.extras import requiring
from tlm.games.catalogue import GAMES
from tlm.messages import plural
from tlm.rooms import eventlog, listing
from tlm.store import backend, gamelog, games
from tlm.store.backend import Cursor, InDoubt, Unavailable, Unusable, is_url
from tlm.store.bulk import Row
from tlm.store.sqlite import SQLite, lock
from tlm.tools import source
from tlm.tools.console import Failure, progress, say

if TYPE_CHECKING:
    from tlm.store.copying import BulkLoader

STEP = 1000  # Rows between updates of the progress bar.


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
    with requiring("postgres", "migrate"):
        from tlm.store.copying import Destination
    try:
        with ExitStack() as resources:
            target = resources.enter_context(closing(Destination(url)))
            original = Original(path, resources)
            target.open()
            with target.loading() as loader:
                moved = _move(original, loader)
                original.lock_out_servers()
    except (sqlite3.Error, OSError) as error:
        cause = getattr(error, "strerror", None) or error
        raise Failure(f"Cannot read {path}: {cause}. Check --from and the disk.") from None
    except Unusable as error:  # The store's messages name --db, but this tool's flag is --to.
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


class Original:
    """Reads the SQLite database without changing it. An old format is upgraded in a copy."""

    def __init__(self, path: Path, resources: ExitStack) -> None:
        self.path = path
        self._resources = resources
        self.lock_out_servers()
        self._connection = self._connect(path)
        version, newest = self._column("PRAGMA user_version")[0], len(backend.migrations())
        backend.check_format(path, version, ". Upgrade tlm.")
        # The checksums cover only rows that can be read, so they would miss those lost to damage.
        if (verdict := self._column("PRAGMA integrity_check(1)")[0]) != "ok":
            raise Failure(f"{path} is damaged ({verdict.splitlines()[-1]}). Restore a backup.")
        if version < newest:
            say(f"Upgrading a temporary copy from format {version} to {newest}.")
            self._connection = self._connect(self._upgraded())

    def lock_out_servers(self) -> None:
        """A file that was never served has no lock file, so call this again before the commit."""
        if not lock(self.path, self._resources, shared=True):
            raise Failure(f"{self.path} is in use by a tlm server. Stop it first.")

    def _connect(self, path: Path) -> sqlite3.Connection:
        # A killed server's newest moves are in its log. With no log, SQLite need not make one.
        has_log = any(Path(f"{path}{suffix}").exists() for suffix in ("-wal", "-journal"))
        snapshot = source.raw_snapshot(path, "--from", immutable=not has_log)
        return self._resources.enter_context(snapshot)

    def _upgraded(self) -> Path:
        folder = self._resources.enter_context(tempfile.TemporaryDirectory(prefix="tlm-"))
        path = Path(folder, "tlm.sqlite")
        try:
            with closing(sqlite3.connect(path)) as copy:
                self._connection.backup(copy)
            with closing(SQLite(path)) as store:
                store.open()
        except (sqlite3.Error, Unusable) as error:
            cause = str(error.__context__ or error)
            raise Failure(f"Cannot upgrade a copy: {cause}. Check the space in $TMPDIR.") from None
        return path

    def _column(self, sql: str, *parameters: str) -> list[Any]:
        return [value for (value,) in self._connection.execute(sql, parameters)]

    def tables(self) -> dict[str, list[str]]:
        """Each table's columns. A table comes after those that it refers to."""
        names = self._column(
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
        )
        parents = 'SELECT "table" FROM pragma_foreign_key_list(?1) WHERE "table" <> ?1'
        order = TopologicalSorter({name: self._column(parents, name) for name in names})
        columns = "SELECT name FROM pragma_table_info(?)"
        return {name: self._column(columns, name) for name in order.static_order()}

    def count(self, table: str) -> int:
        return int(self._column(f'SELECT COUNT(*) FROM "{table}"')[0])

    def rows(self, table: str) -> Iterator[Row]:
        return self._connection.execute(f'SELECT * FROM "{table}"')

    def counters(self) -> dict[str, int]:
        """The last number that each table gave out, whose row may be long gone."""
        return dict(self._connection.execute("SELECT name, seq FROM sqlite_sequence"))

    def live_rooms(self) -> Iterator[games.LiveRoom]:
        """Yields the rooms one at a time, in the order of their last change."""
        changed = f"(SELECT MAX(at) FROM {gamelog.log_of('rooms.game')})"
        for code in self._column(f"SELECT code FROM rooms ORDER BY {changed}"):
            yield from games.live_rooms(cast(Cursor, self._connection.cursor()), [code])


def _move(original: Original, loader: "BulkLoader") -> str:
    tables = original.tables()
    _check_shapes(tables, loader)
    counts = {table: original.count(table) for table in tables}
    total = sum(counts.values())
    sent = {table: Checksum() for table in tables}
    with progress("Copying", total, "rows") as bar:
        for table, columns in tables.items():
            loader.write(table, columns, sent[table].adding(original.rows(table), bar))
    with progress("Checking", total, "rows") as bar:
        for table, columns in tables.items():
            stored = Checksum()
            with loader.reading(table, columns) as rows:
                count = sum(1 for _ in stored.adding(rows, bar))
            if (count, stored.value) != (counts[table], sent[table].value):
                raise Failure(
                    f"The table {table} reads back differently from PostgreSQL ({count:,} rows, of"
                    f" {counts[table]:,}), so nothing was moved. Look in it for a value of the"
                    " wrong type."
                )
    # PostgreSQL has no use for the table of recent events, and would never empty it.
    loader.cursor.execute("INSERT INTO events SELECT * FROM recent_events ON CONFLICT DO NOTHING")
    loader.cursor.execute("DELETE FROM recent_events")
    loader.restart_identities(original.counters())
    rooms = _list_rooms(original, loader, counts["rooms"])
    return (
        f"{plural(total, 'row')} in {plural(len(tables), 'table')}:"
        f" {plural(counts['players'], 'player')}, {plural(counts['games'], 'game')},"
        f" {plural(rooms, 'live room')}"
    )


def _check_shapes(tables: dict[str, list[str]], loader: "BulkLoader") -> None:
    """Refuses tables or columns that were added by hand, which would otherwise be lost."""
    for table in sorted(tables.keys() | loader.types.keys()):
        if table not in tables:
            raise Failure(f"The table {table} is only in PostgreSQL. Give --to an empty database.")
        if set(tables[table]) != set(loader.types.get(table, ())):
            raise Failure(
                f"The table {table} is not as tlm makes it, so nothing was moved. Undo that change"
                " in a backup, and move the backup."
            )


class Checksum:
    """A checksum of rows that ignores their order, as the two databases sort text differently."""

    value = 0

    def adding(self, rows: Iterable[Row], bar: "tqdm[Any]") -> Iterator[Row]:
        """Yields the rows, adding each to the checksum and to the progress bar."""
        count = 0
        for count, row in enumerate(rows, 1):
            # repr tells 1 from 1.0 and '1', and keeps every bit of a float.
            self.value += int.from_bytes(hashlib.sha256(repr(row).encode()).digest())
            yield row
            if not count % STEP:
                bar.update(STEP)
        bar.update(count % STEP)


def _list_rooms(original: Original, loader: "BulkLoader", total: int) -> int:
    """Adds the rooms' listings, which a cluster's nodes need but a SQLite server does not keep."""
    listed = 0
    with progress("Listing", total, "rooms") as bar:
        for room in original.live_rooms():
            try:
                job = listing.save_job(eventlog.replay(room, GAMES[room.kind]))
            except Exception:  # A server would hit the same error, close the room and go on.
                say(f"Game {room.game_id} cannot be rebuilt, so the server will close its room.")
            else:
                job(loader.cursor)
                listed += 1
            loader.cursor.execute("SELECT 1").fetchone()  # Sends the queued statements.
            bar.update()
    return listed
