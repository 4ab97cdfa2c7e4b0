"""Games that have started, with their seats and moves, read a page at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from tlm.store.backend import Cursor
from tlm.store.gamelog import EventRow, log_of
from tlm.store.games import IN_LIVE_ROOM, SeatRow

PAGE = 1000

# A seat is brought up to date when its game ends. Until then a solo game's name is its player's,
# and its score the sum of its moves. CROSS JOIN fixes the join order, which avoids a sort.
_SOLO = "g.room IS NULL AND g.ended_at IS NULL"
_SEATS = (
    "SELECT g.number, g.id, g.kind, g.room, g.started_at, g.ended_at, g.outcome,"
    " t.tournament, t.round, s.seat, s.player,"
    f" COALESCE(CASE WHEN {_SOLO} THEN (SELECT name FROM players WHERE id = s.player) END, s.name),"
    " COALESCE(s.bot, (SELECT 'declared' FROM players WHERE id = s.player AND bot = 1)),"
    f" CASE WHEN {_SOLO}"
    f" THEN (SELECT COALESCE(SUM(points), 0) FROM {log_of('g.number')}) ELSE s.score END,"
    " s.place, s.left_early FROM games g"
    " LEFT JOIN tournament_tables t ON t.game = g.id CROSS JOIN seats s WHERE s.game = g.number"
)
_GAME_COLUMNS = 9


class Played(NamedTuple):
    """A game. While it runs in a room, its seats are as they were when they were taken."""

    number: int
    id: str
    kind: str
    room: str | None
    started_at: float
    ended_at: float | None
    outcome: str | None
    tournament: str | None
    round: int | None
    seats: list[SeatRow]


class Selection(NamedTuple):
    """A filter on games. A field that is None matches every game."""

    kind: str | None = None
    room: str | None = None  # A room's code, or a tournament's.
    started_since: float | None = None
    started_before: float | None = None
    running_since: float | None = None


_TESTS = {
    "kind": "g.kind = ?",
    "room": "? IN (g.room, (SELECT tournament FROM tournament_tables WHERE game = g.id))",
    "started_since": "g.started_at >= ?",
    "started_before": "g.started_at < ?",
    "running_since": "(g.ended_at IS NULL OR g.ended_at >= ?)",
}


def _where(selection: Selection) -> tuple[str, list[Any]]:
    given = {name: value for name, value in selection._asdict().items() if value is not None}
    tests = ["g.started_at IS NOT NULL", *(_TESTS[name] for name in given)]
    return " AND ".join(tests), list(given.values())


def count(cursor: Cursor, selection: Selection) -> int:
    where, values = _where(selection)
    return int(cursor.execute(f"SELECT COUNT(*) FROM games g WHERE {where}", values).fetchone()[0])


def played(cursor: Cursor, selection: Selection) -> Iterator[Played]:
    """In the order of their opening. The cursor is free for other queries meanwhile."""
    where, values = _where(selection)
    sql = (
        f"{_SEATS} AND {where} AND g.number >= ? AND s.game >= ? AND (g.number > ? OR s.seat > ?)"
        " ORDER BY g.number, s.seat LIMIT ?"
    )

    def seats() -> Iterator[Any]:
        game = seat = -1
        while page := cursor.execute(sql, (*values, game, game, game, seat, PAGE)).fetchall():
            yield from page
            game, seat = page[-1][0], page[-1][_GAME_COLUMNS]

    return _grouped(seats())


def in_room(cursor: Cursor, code: str, max_seats: int) -> tuple[list[Played], bool]:
    """A live room's latest games, whole and oldest first, and whether they are all of them."""
    rows = cursor.execute(
        f"{_SEATS} AND g.started_at IS NOT NULL AND {IN_LIVE_ROOM}"
        " ORDER BY g.number DESC, s.seat DESC LIMIT ?",
        (code, code, max_seats + 1),
    ).fetchall()
    return _latest(rows, max_seats)


def in_tournament(cursor: Cursor, code: str, max_seats: int) -> tuple[list[Played], bool]:
    """The same for a tournament."""
    rows = cursor.execute(
        f"{_SEATS} AND g.id IN (SELECT game FROM tournament_tables WHERE tournament = ?)"
        " ORDER BY g.number DESC, s.seat DESC LIMIT ?",
        (code, max_seats + 1),
    ).fetchall()
    return _latest(rows, max_seats)


def _latest(rows: Sequence[Any], max_seats: int) -> tuple[list[Played], bool]:
    games = list(_grouped(reversed(rows)))
    return (games, True) if len(rows) <= max_seats else (games[1:], False)


def _grouped(rows: Iterable[Any]) -> Iterator[Played]:
    for game, seats in groupby(rows, key=lambda row: row[:_GAME_COLUMNS]):
        yield Played._make((*game, [SeatRow(*row[_GAME_COLUMNS:]) for row in seats]))


def moves(cursor: Cursor, game: int, also: Sequence[str]) -> Iterator[EventRow]:
    """The events that a player or a bot made, and those of these types."""
    test = f"AND (seat IS NOT NULL OR type IN ({', '.join('?' * len(also))}))"
    return log(cursor, game, test, also)


def log(
    cursor: Cursor, game: int, test: str = "", values: Sequence[str] = ()
) -> Iterator[EventRow]:
    sql = (
        "SELECT seq, version, type, data, at, clock, seat, player, response, points"
        f" FROM {log_of('?')} WHERE seq > ? {test} ORDER BY seq LIMIT ?"
    )
    seq = -1
    while True:
        page = cursor.execute(sql, (game, game, seq, *values, PAGE)).fetchall()
        yield from (EventRow(*row) for row in page)
        if len(page) < PAGE:
            return
        seq = page[-1][0]
