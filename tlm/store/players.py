"""Players and their names."""

from collections.abc import Iterable
from typing import NamedTuple

from tlm.messages import Refusal
from tlm.store import games
from tlm.store.backend import Cursor


class PlayerRow(NamedTuple):
    id: str
    name: str
    solo_game: str | None


def _check_free(cursor: Cursor, player_id: str, name: str) -> None:
    cursor.execute(
        "SELECT 1 FROM players WHERE name_key = ? AND id <> ?", (name.lower(), player_id)
    )
    if cursor.fetchone():
        raise Refusal(
            "name_taken",
            f"The name {name} is taken. Choose another, or RESUME with its token if it is yours.",
        )


def enrol(cursor: Cursor, player_id: str, name: str, token_hash: str, now: float) -> None:
    _check_free(cursor, player_id, name)
    cursor.execute(
        "INSERT INTO players (id, name, name_key, token_hash, created_at, seen_at)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        (player_id, name, name.lower(), token_hash, now, now),
    )


def rename(cursor: Cursor, player_id: str, name: str) -> None:
    _check_free(cursor, player_id, name)
    cursor.execute(
        "UPDATE players SET name = ?, name_key = ? WHERE id = ?", (name, name.lower(), player_id)
    )


def find(cursor: Cursor, token_hash: str) -> PlayerRow | None:
    cursor.execute("SELECT id, name, solo_game FROM players WHERE token_hash = ?", (token_hash,))
    row = cursor.fetchone()
    return PlayerRow(*row) if row else None


def touch(cursor: Cursor, player_ids: Iterable[str], now: float) -> None:
    cursor.executemany(
        "UPDATE players SET seen_at = ? WHERE id = ?", [(now, player) for player in player_ids]
    )


def begin_solo_game(cursor: Cursor, player_id: str, game_id: str, kind: str, now: float) -> None:
    games.open_game(cursor, game_id, kind, None, "{}", now)
    games.start_game(cursor, game_id, now)
    cursor.execute("UPDATE players SET solo_game = ? WHERE id = ?", (game_id, player_id))
    (name,) = cursor.execute("SELECT name FROM players WHERE id = ?", (player_id,)).fetchone()
    games.save_seats(cursor, game_id, [games.SeatRow(0, player_id, name)])


def end_solo_game(cursor: Cursor, player_id: str, outcome: str, now: float) -> None:
    """End the player's solo game, if there is one. Its score is the sum of its moves."""
    cursor.execute(
        "SELECT p.name, g.id, (SELECT COALESCE(SUM(points), 0) FROM events WHERE game = g.number)"
        " FROM players p JOIN games g ON g.id = p.solo_game WHERE p.id = ?",
        (player_id,),
    )
    for name, game_id, score in cursor.fetchall():
        place = 1 if outcome == "finished" else None
        games.save_seats(cursor, game_id, [games.SeatRow(0, player_id, name, None, score, place)])
        games.end_game(cursor, game_id, outcome, now)
        cursor.execute("UPDATE players SET solo_game = NULL WHERE id = ?", (player_id,))


def retire(cursor: Cursor, player_id: str, outcome: str, now: float) -> None:
    """Free a name. Its history stays with the id, so the next holder inherits nothing."""
    end_solo_game(cursor, player_id, outcome, now)
    cursor.execute(
        "UPDATE players SET name_key = NULL, token_hash = NULL WHERE id = ?", (player_id,)
    )
    cursor.execute(
        "DELETE FROM players WHERE id = ? AND NOT EXISTS (SELECT 1 FROM seats WHERE player = ?)",
        (player_id, player_id),
    )


def retire_unused(cursor: Cursor, since: float, now: float, limit: int) -> None:
    cursor.execute(
        "SELECT id FROM players WHERE name_key IS NOT NULL AND seen_at <= ? LIMIT ?", (since, limit)
    )
    for (player_id,) in cursor.fetchall():
        retire(cursor, player_id, "abandoned", now)
