"""`python -m tlm backup`"""

import argparse
import os
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

from tlm.messages import plural
from tlm.store.backend import is_url
from tlm.store.sqlite import lock
from tlm.tools import output, source
from tlm.tools.console import Failure, progress, say

STEP = 2048  # Pages to copy between updates of the progress bar and checks for Ctrl-C.


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = "Copies a SQLite database and checks the copy. The server may be running."
    parser.epilog = "Example: python -m tlm backup --output tlm-monday.sqlite"
    source.add_db_flag(parser, "FILE")
    flag = parser.add_argument
    flag("--output", type=output.name, metavar="FILE", required=True, help="the copy")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    if is_url(arguments.db):
        raise Failure("backup copies SQLite files. For PostgreSQL, use pg_dump --format=custom.")
    database, path = source.sqlite_file(arguments.db), Path(arguments.output)
    with output.writing_to(arguments.output):
        _check(path, database)
        try:
            # SQLiteReader is not used, because it refuses other formats, which need a backup most.
            with (
                source.raw_snapshot(database, "--db") as original,
                output.replacing(path, private=True) as draft,
            ):
                _copy(original, draft)
                games = _finish(draft, database)
        except sqlite3.Error as error:
            raise Failure(
                f"Cannot copy {database} to {path}: {error}. Check --db, --output and the disk."
            ) from None
        size = path.stat().st_size / 1e6
    say(f"Wrote and checked {path}: {plural(games, 'game')}, {size:,.1f} MB.")


def _check(path: Path, database: Path) -> None:
    if str(path) == "-" or (path.exists() and not path.is_file()):
        raise Failure(f"{path} is not a file. Give --output a file's name, such as copy.sqlite.")
    output.check_is_not(database, path)
    real = Path(os.path.realpath(path))
    with ExitStack() as briefly:
        if not lock(real, briefly, shared=True):
            raise Failure(f"{path} is in use by a tlm server. Choose another --output.")
    for log in (Path(f"{real}-wal"), Path(f"{real}-journal")):
        if log.exists() and log.stat().st_size:  # SQLite would apply it to the copy, and ruin it.
            raise Failure(f"{log} is another database's log. Remove it, or change --output.")


def _copy(original: sqlite3.Connection, draft: Path) -> None:
    """All steps read one snapshot. Otherwise each commit by the server would restart the copy."""
    (pages,) = original.execute("PRAGMA page_count").fetchone()
    with closing(sqlite3.connect(draft)) as copy, progress("Copying", pages, "pages") as bar:
        # A draft that fails is thrown away, so it needs no journal; it is synced once, at the end.
        copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        original.backup(
            copy, pages=STEP, progress=lambda _, left, total: bar.update(total - left - bar.n)
        )
    original.execute("ROLLBACK")  # The server's log cannot be emptied while a snapshot is held.


def _finish(draft: Path, database: Path) -> int:
    """Makes the copy stand alone, checks all of it, and returns the number of its games."""
    with closing(sqlite3.connect(draft)) as copy:
        # The copy inherits WAL mode. Without it, it is one file and works on a read-only disk.
        copy.execute("PRAGMA journal_mode = DELETE")
        (verdict,) = copy.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            fault = verdict.splitlines()[-1]
            raise Failure(
                f"The copy of {database} is damaged ({fault}), and was not kept."
                " Check the disk, and keep your earlier backups."
            )
        return int(copy.execute("SELECT COUNT(*) FROM games").fetchone()[0])
