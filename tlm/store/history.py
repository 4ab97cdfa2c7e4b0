"""Games that have been played."""

from typing import NamedTuple

from tlm.store.backend import Cursor
from tlm.store.games import IN_LIVE_ROOM

_ENDED_SEATS = "seats s JOIN games g ON g.number = s.game AND g.ended_at IS NOT NULL"


class Result(NamedTuple):
    id: str
    game: str
    room: str | None
    ended_at: float
    score: int
    place: int | None
    players: int
    rating_change: int | None


class PastGame(NamedTuple):
    id: str
    kind: str
    room: str | None
    started_at: float
    ended_at: float | None
    names: list[str]


def results(cursor: Cursor, player: str, limit: int, offset: int) -> list[Result]:
    """Returns the player's ended games, latest first. Seats are counted for this page alone."""
    cursor.execute(
        "SELECT id, kind, room, ended_at, score, place,"
        " (SELECT COUNT(*) FROM seats WHERE game = page.number), rating_change FROM ("
        "SELECT g.number, g.id, g.kind, g.room, g.ended_at, s.score, s.place, s.rating_change"
        f" FROM {_ENDED_SEATS} WHERE s.player = ? ORDER BY s.game DESC LIMIT ? OFFSET ?"
        ") AS page ORDER BY number DESC",
        (player, limit, offset),
    )
    return [Result(*row) for row in cursor.fetchall()]


def find(cursor: Cursor, game_id: str) -> PastGame | None:
    cursor.execute(
        "SELECT number, kind, room, started_at, ended_at FROM games"
        " WHERE id = ? AND started_at IS NOT NULL",
        (game_id,),
    )
    if (row := cursor.fetchone()) is None:
        return None
    number, kind, room, started_at, ended_at = row
    cursor.execute("SELECT name FROM seats WHERE game = ? ORDER BY seat", (number,))
    return PastGame(game_id, kind, room, started_at, ended_at, [n for (n,) in cursor.fetchall()])


def latest_in_room(cursor: Cursor, code: str) -> PastGame | None:
    cursor.execute(
        f"SELECT g.id FROM games g WHERE {IN_LIVE_ROOM} AND g.started_at IS NOT NULL"
        " ORDER BY g.number DESC LIMIT 1",
        (code, code),
    )
    row = cursor.fetchone()
    return find(cursor, row[0]) if row else None
