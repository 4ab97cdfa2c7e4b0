"""`python -m tlm export`"""

import argparse
import codecs
import re
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, date, datetime
from functools import lru_cache, partial
from pathlib import Path
from typing import BinaryIO, TypeAlias

from tlm.commands.results import Result, result_rows
from tlm.extras import requiring
from tlm.games.catalogue import GAMES
from tlm.messages import plural
from tlm.sheets.text import Row, iso, moment, write_csv, write_json
from tlm.store import results, tournaments
from tlm.store.backend import Cursor
from tlm.store.sqlite import sqlite_header
from tlm.tools import output, source
from tlm.tools.console import Failure, progress, say
from tlm.tools.moves import MoveRow, move_rows
from tlm.tournaments.views import Snapshot

FORMATS = ("csv", "json", "xlsx")
STDOUT = ("-", "/dev/stdout")
DAY = 86_400

Writer: TypeAlias = Callable[[BinaryIO, Sequence[str], Iterable[Row]], None]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = "Writes a row per player per game. The server may be running."
    parser.epilog = "Example: python -m tlm export --game bee --from 2027-01-15 --output bee.xlsx"
    source.add_db_flag(parser, "FILE|URL")
    flag = parser.add_argument
    flag(
        "--output",
        type=output.name,
        metavar="FILE",
        default="-",
        help="the file to write (default: -, for stdout)",
    )
    flag(
        "--format",
        type=str.lower,
        choices=FORMATS,
        help="the format (default: from the output's extension)",
    )
    flag("--moves", action="store_true", help="write a row per move instead")
    flag("--game", type=str.lower, choices=GAMES, help="only this game")
    flag("--room", type=_code, metavar="CODE", help="only this room or tournament")
    flag("--from", type=_time, dest="since", metavar="DATE", help="from this day (UTC) or time on")
    flag(
        "--to",
        type=_end,
        dest="before",
        metavar="DATE",
        help="until the end of this day (UTC), or until this time",
    )
    parser.set_defaults(run=run)


def _code(typed: str) -> str:
    if not re.fullmatch("[A-Za-z]{1,20}", typed):
        raise argparse.ArgumentTypeError(f"{typed!r} is not a room's code, such as KTRWMB")
    return typed.upper()


def _time(typed: str) -> float:
    try:
        when = datetime.fromisoformat(typed)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{typed!r} is not a date such as 2027-01-15, or a time such as 2027-01-15T09:00+01:00"
        ) from None
    return when.replace(tzinfo=when.tzinfo or UTC).timestamp()


def _end(typed: str) -> float:
    with suppress(ValueError):
        return _time(date.fromisoformat(typed).isoformat()) + DAY
    return _time(typed)


def run(arguments: argparse.Namespace) -> None:
    name, since, before = arguments.output, arguments.since, arguments.before
    if since is not None and before is not None and since >= before:
        raise Failure("--from is not before --to, so nothing could match. Check the dates.")
    form = arguments.format or ("csv" if name in STDOUT else Path(name).suffix[1:].lower())
    if form not in FORMATS:
        raise Failure(f"Cannot tell a format from the name {name}. Add --format csv, json or xlsx.")
    if form == "xlsx" and name in STDOUT and sys.stdout.isatty():
        raise Failure("A workbook cannot be shown on a terminal. Add --output FILE.")
    write = _writer(form, "Moves" if arguments.moves else "Results")
    written = 0

    def counted(rows: Iterable[Row]) -> Iterator[Row]:
        nonlocal written
        for row in rows:
            written += 1
            yield row
        if form == "xlsx" and written > 50_000:
            say("Packing the workbook...")

    with output.writing_to(name):
        if name not in STDOUT:
            _check(Path(name), arguments.db)
        with (
            source.snapshot(arguments.db) as cursor,
            _opened(name) as out,
            closing(_rows(cursor, arguments)) as rows,
        ):
            write(out, MoveRow._fields if arguments.moves else Result._fields, counted(rows))
    if name not in STDOUT:
        say(f"Wrote {plural(written, 'row')} to {name}.")


def _writer(form: str, title: str) -> Writer:
    if form == "xlsx":
        with requiring("xlsx", "--format xlsx"):
            from tlm.sheets.xlsx import write_xlsx
        return lambda out, columns, rows: write_xlsx(out, title, columns, rows)
    write = write_csv if form == "csv" else write_json
    return lambda out, columns, rows: write(codecs.getwriter("utf-8")(out), columns, rows)


def _check(path: Path, db: str) -> None:
    if "://" not in db:
        output.check_is_not(source.sqlite_file(db), path)
    if path.is_file() and sqlite_header(path):
        raise Failure(f"{path} is a database, and was left alone. Choose another --output.")


@contextmanager
def _opened(name: str) -> Iterator[BinaryIO]:
    path = Path(name)
    if name in STDOUT:
        # With a buffer of its own, so that Python has nothing to flush at exit after a failure.
        with open(sys.stdout.fileno(), "wb", closefd=False) as out:
            yield out
    elif path.exists() and not path.is_file():  # A pipe or a device must not be replaced.
        with path.open("wb") as out:
            yield out
    else:
        with output.replacing(path) as draft, draft.open("wb") as out:
            yield out


def _result_rows(cursor: Cursor) -> Callable[[results.Played], Iterable[Row]]:
    @lru_cache(16)
    def tournament(code: str | None) -> Snapshot | None:
        stored = tournaments.load(cursor, code) if code else None
        return stored and Snapshot(stored, GAMES[stored.header.kind])

    return lambda game: result_rows(game, tournament(game.tournament))


def _rows(cursor: Cursor, arguments: argparse.Namespace) -> Generator[Row, None, None]:
    """The dates select on the `when` column: a game's start, or a move's own time."""
    since, before = arguments.since, arguments.before
    selection = results.Selection(arguments.game, arguments.room, started_before=before)
    rows_of: Callable[[results.Played], Iterable[Row]]
    if arguments.moves:
        selection = selection._replace(running_since=since)
        rows_of = partial(move_rows, cursor, since=since, before=before)
    else:
        selection, rows_of = selection._replace(started_since=since), _result_rows(cursor)
    with progress("Exporting", results.count(cursor, selection), "games") as bar:
        for game in results.played(cursor, selection):
            try:
                yield from rows_of(source.up_to_date(cursor, game))
            except (ValueError, LookupError, TypeError) as error:
                raise Failure(
                    f"The log of game {game.id}, started {iso(moment(game.started_at))}, cannot be"
                    f" read ({error}). Leave it out with --game, --from or --to."
                ) from None
            bar.update()
