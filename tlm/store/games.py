"""Games and their seats, and the rooms that are live."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from tlm.messages import Refusal
from tlm.store import gamelog, totals
from tlm.store.backend import Cursor
from tlm.store.gamelog import NUMBER, EventRow

# Selects the games of one live room, and takes its code twice. The code alone is not enough: an
# earlier room may have had it, and a reopened daily keeps the code that it was first played under.
IN_LIVE_ROOM = (
    "g.number IN (SELECT first_game FROM rooms WHERE code = ? UNION SELECT number FROM rooms r"
    " JOIN games ON room = r.code AND number > r.first_game WHERE r.code = ?)"
)


class SeatRow(NamedTuple):
    seat: int
    player: str | None
    name: str
    bot: str | None = None
    score: int | None = None
    place: int | None = None
    left_early: int = 0


class LiveRoom(NamedTuple):
    code: str
    game_id: str
    kind: str
    events: list[EventRow]
    epoch: int = 0
    origin: str | None = None


class CodeTaken(Refusal):
    """A tournament, or a room that is asleep or on another node, has the same code."""

    def __init__(self) -> None:
        super().__init__("room_unavailable", "Another room has that code. Try again.")


class RoomMoved(Refusal):
    """The room's owner has changed, or cannot be reached."""

    def __init__(self) -> None:
        super().__init__(
            "room_unavailable",
            "That room cannot be reached right now, so nothing changed. Try again shortly.",
        )


def open_game(
    cursor: Cursor, game_id: str, kind: str, room: str | None, options: str, now: float
) -> None:
    cursor.execute(
        "INSERT INTO games (id, kind, room, options, opened_at) VALUES (?, ?, ?, ?, ?)",
        (game_id, kind, room, options, now),
    )


def start_game(cursor: Cursor, game_id: str, now: float) -> None:
    cursor.execute("UPDATE games SET started_at = ? WHERE id = ?", (now, game_id))


def end_game(cursor: Cursor, game_id: str, outcome: str, now: float) -> bool:
    """Returns False if the game had already ended."""
    cursor.execute(
        "UPDATE games SET ended_at = ?, outcome = ? WHERE id = ? AND ended_at IS NULL",
        (now, outcome, game_id),
    )
    if ended := cursor.rowcount > 0:
        totals.add_game(cursor, game_id)
    return ended


def save_seats(
    cursor: Cursor, game_id: str, seats: Sequence[SeatRow], day: str | None = None
) -> None:
    cursor.executemany(
        "INSERT INTO seats (game, seat, player, name, bot, score, place, left_early, day)"
        f" VALUES ({NUMBER}, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (game, seat) DO UPDATE SET"
        " name = excluded.name, score = excluded.score, place = excluded.place,"
        " left_early = excluded.left_early",
        [(game_id, *seat, day) for seat in seats],
    )


def check_code(cursor: Cursor, code: str) -> None:
    taken = "SELECT 1 FROM rooms WHERE code = ? UNION ALL SELECT 1 FROM tournaments WHERE code = ?"
    if cursor.execute(taken, (code, code)).fetchone():
        raise CodeTaken


def seat_game(
    cursor: Cursor,
    code: str,
    game_id: str,
    seq: int,
    now: float,
    node: str | None,
    origin: str | None,
) -> None:
    """Make this the room's game, and the room itself if it is new."""
    cursor.execute(
        "INSERT INTO rooms (code, game, first_game, seq, changed_at, owner, origin)"
        " SELECT ?, number, number, ?, ?, ?, ? FROM games WHERE id = ?"
        " ON CONFLICT (code) DO UPDATE SET game = excluded.game",
        (code, seq, now, node, origin, game_id),
    )


def advance_room(cursor: Cursor, code: str, epoch: int, seq: int, to: int, now: float) -> None:
    """Checks the room's fencing token. The UPDATE locks the row, so no takeover can overlap it."""
    cursor.fence(
        "UPDATE rooms SET seq = ?, changed_at = ? WHERE code = ? AND epoch = ? AND seq = ?",
        (to, now, code, epoch, seq),
        RoomMoved(),
    )


def close_room(cursor: Cursor, code: str, epoch: int, game_id: str, now: float) -> int | None:
    """Closes a room, and returns its first game's number; None if its owner or game has changed."""
    row = cursor.execute("SELECT first_game FROM rooms WHERE code = ?", (code,)).fetchone()
    cursor.execute(
        f"DELETE FROM rooms WHERE code = ? AND epoch = ? AND game = {NUMBER}",
        (code, epoch, game_id),
    )
    if not cursor.rowcount:
        return None
    end_game(cursor, game_id, "abandoned", now)
    return int(row[0])


def live_rooms(cursor: Cursor, codes: Sequence[str] = (), awake: bool = False) -> list[LiveRoom]:
    """Returns the rooms with these codes, or all rooms if none are given."""
    only = f"AND r.code IN ({', '.join('?' * len(codes))})" if codes else ""
    only += " AND r.asleep_at IS NULL" if awake else ""
    rooms: dict[int, LiveRoom] = {}
    for table in gamelog.TABLES:
        # CROSS JOIN makes the search start from the few live rooms, not from all the history.
        cursor.execute(
            f"SELECT r.game, r.code, g.id, g.kind, r.epoch, r.origin, {gamelog.REPLAYED}"
            f" FROM rooms r CROSS JOIN games g CROSS JOIN {table} e"
            f" WHERE g.number = r.game AND e.game = r.game {only} ORDER BY r.game, e.seq",
            codes,
        )
        for (game, code, game_id, kind, *rest), rows in groupby(cursor.fetchall(), lambda r: r[:6]):
            room = rooms.setdefault(game, LiveRoom(code, game_id, kind, [], *rest))
            room.events.extend(EventRow(*row[6:]) for row in rows)
    return [rooms[game] for game in sorted(rooms)]


def seq_after_solo_games(cursor: Cursor, player_id: str) -> int:
    """Where a player's next solo game begins counting, so that `seq` never goes back."""
    cursor.execute(
        f"SELECT COALESCE({gamelog.last_seq_of('s.game')} + 1, 0) FROM seats s"
        " JOIN games g ON g.number = s.game WHERE s.player = ? AND g.room IS NULL"
        " ORDER BY s.game DESC LIMIT 1",
        (player_id,),
    )
    row = cursor.fetchone()
    return int(row[0]) if row else 0
