"""Daily puzzles: each day's stored puzzle, each player's game of it, and their streak."""

from datetime import date
from typing import NamedTuple

from tlm.store import gamelog, games, totals
from tlm.store.backend import Cursor

_EPOCH = date(1970, 1, 1)
MAX_READ = 200  # The most of one player's games to read at once. It is plenty for a month.


class OwnGame(NamedTuple):
    player: str
    day: str
    id: str
    room: str | None  # The code of the room that has it now, if one does.
    counted: bool  # The player scored before the day was over.


class Streak(NamedTuple):
    days: int = 0
    best: int = 0


def served(cursor: Cursor, kind: str, day: str) -> str | None:
    cursor.execute("SELECT puzzle FROM puzzles WHERE kind = ? AND day = ?", (kind, day))
    row = cursor.fetchone()
    return row[0] if row else None


def serve(cursor: Cursor, kind: str, day: str, puzzle: str) -> str:
    """Stores a day's puzzle and returns it, or returns the one that another node stored first."""
    cursor.execute(
        "INSERT INTO puzzles (kind, day, puzzle) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        (kind, day, puzzle),
    )
    return served(cursor, kind, day) or puzzle


def own_games(cursor: Cursor, player: str, kind: str, first: str, last: str) -> list[OwnGame]:
    """The games of these days that the player has had a seat in, by day.

    Each day's first game is the player's main one, which they return to. A game in which they
    scored is preferred, and then one that they opened themselves. A closed game with no move is
    left out.
    """
    cursor.execute(
        "SELECT s.day, g.id, r.code,"
        " EXISTS (SELECT 1 FROM bests WHERE player = s.player AND kind = g.kind AND board = s.day)"
        " FROM seats s JOIN games g ON g.number = s.game LEFT JOIN rooms r ON r.game = s.game"
        " WHERE s.player = ? AND s.day >= ? AND s.day <= ? AND g.kind = ?"
        f" AND (r.code IS NOT NULL OR {_has_event('seat >= 0')})"
        f" ORDER BY s.day, NOT {_has_event('seat = s.seat AND points > 0')}, s.seat > 0, g.number"
        " LIMIT ?",
        (player, first, last, kind, MAX_READ),
    )
    rows = cursor.fetchall()
    return [OwnGame(player, day, id_, room, bool(counted)) for day, id_, room, counted in rows]


def _has_event(test: str) -> str:
    return f"EXISTS (SELECT 1 FROM {gamelog.log_of('s.game')} WHERE {test})"


def own_game(cursor: Cursor, player: str, kind: str, day: str) -> OwnGame | None:
    return next(iter(own_games(cursor, player, kind, day, day)), None)


def free_code(cursor: Cursor, game_id: str) -> str | None:
    """The code that a closed game had, unless a later game has used it."""
    cursor.execute(
        "SELECT room FROM games g WHERE id = ?"
        " AND NOT EXISTS (SELECT 1 FROM games WHERE room = g.room AND number > g.number)"
        " AND NOT EXISTS (SELECT 1 FROM rooms WHERE code = g.room)"
        " AND NOT EXISTS (SELECT 1 FROM tournaments WHERE code = g.room)",
        (game_id,),
    )
    row = cursor.fetchone()
    return row[0] if row else None


def reopen(
    cursor: Cursor, game_id: str, seq: int, code: str, origin: str | None, now: float
) -> bool:
    """Give a closed game a room again, asleep. An abandoned game is then no longer ended.

    Returns False if it has been reopened or deleted since its log was read up to `seq`.
    """
    cursor.advisory_lock()  # Two of its players may ask at once, on two nodes.
    cursor.execute(
        "SELECT number, outcome FROM games g WHERE id = ?"
        f" AND {gamelog.last_seq_of('g.number')} = ?"
        " AND NOT EXISTS (SELECT 1 FROM rooms WHERE game = g.number)",
        (game_id, seq),
    )
    if (row := cursor.fetchone()) is None:
        return False
    games.check_code(cursor, code)
    number, outcome = row
    if outcome == "abandoned":
        totals.remove_games(cursor, [(number,)])
        cursor.execute("UPDATE games SET ended_at = NULL, outcome = NULL WHERE id = ?", (game_id,))
    # Its fencing token starts above any that an owner of its earlier room could still hold.
    cursor.execute(
        "INSERT INTO rooms (code, game, first_game, seq, changed_at, asleep_at, origin, epoch)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (code, number, number, seq, now, now, origin, int(now * 1000)),
    )
    return True


def extend_streak(cursor: Cursor, player: str, kind: str, day: date) -> None:
    """Extends the streak of a player who has scored in a day's puzzle on that day."""
    days = "CASE WHEN excluded.last_day = streaks.last_day + 1 THEN streaks.days + 1 ELSE 1 END"
    cursor.execute(
        "INSERT INTO streaks (player, kind, last_day, days, best) VALUES (?, ?, ?, 1, 1)"
        f" ON CONFLICT (player, kind) DO UPDATE SET last_day = excluded.last_day, days = {days},"
        f" best = CASE WHEN {days} > streaks.best THEN {days} ELSE streaks.best END"
        # After a change of time zone, the date can go back by one day for some hours.
        " WHERE excluded.last_day NOT BETWEEN streaks.last_day - 1 AND streaks.last_day",
        (player, kind, (day - _EPOCH).days),
    )


def streak(cursor: Cursor, player: str, kind: str, today: date) -> Streak:
    """A streak stands until a whole day has gone by without a point."""
    cursor.execute(
        "SELECT CASE WHEN last_day >= ? THEN days ELSE 0 END, best FROM streaks"
        " WHERE player = ? AND kind = ?",
        ((today - _EPOCH).days - 1, player, kind),
    )
    return Streak(*cursor.fetchone() or ())
