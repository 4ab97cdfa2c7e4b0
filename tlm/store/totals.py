"""How many games each player has played and won, kept up to date so that PROFILE reads few rows.

There is a row for each score that a player has had. So the lowest and highest scores stay right
when old games are deleted.
"""

from collections.abc import Sequence
from typing import NamedTuple

from tlm.store.backend import Cursor

# A win needs an opponent, and a score needs a completed game.
_COMPLETED = "s.place IS NOT NULL AND s.score IS NOT NULL AND s.left_early = 0"
_WON = (
    "s.place = 1 AND s.left_early = 0"
    " AND EXISTS (SELECT 1 FROM seats WHERE game = g.number AND seat = 1)"
)


class Totals(NamedTuple):
    played: int = 0
    won: int = 0
    lowest: int | None = None
    highest: int | None = None


def _change(sign: str, column: str) -> str:
    return (
        "INSERT INTO totals (player, kind, completed, score, played, won)"
        f" SELECT s.player, g.kind, CASE WHEN {_COMPLETED} THEN 1 ELSE 0 END,"
        f" CASE WHEN {_COMPLETED} THEN s.score ELSE 0 END,"
        f" {sign}COUNT(*), {sign}COUNT(CASE WHEN {_WON} THEN 1 END)"
        " FROM games g JOIN seats s ON s.game = g.number"
        f" WHERE g.{column} = ? AND g.ended_at IS NOT NULL AND s.player IS NOT NULL"
        " GROUP BY 1, 2, 3, 4 ON CONFLICT (player, kind, completed, score) DO UPDATE"
        " SET played = totals.played + excluded.played, won = totals.won + excluded.won"
    )


def add_game(cursor: Cursor, game_id: str) -> None:
    """Call this once, when the game has ended and its places are saved."""
    cursor.execute(_change("+", "id"), (game_id,))


def remove_games(cursor: Cursor, numbers: Sequence[tuple[int]]) -> None:
    """Call this before the games are deleted."""
    if numbers:
        cursor.advisory_lock()  # Two nodes may delete the same game, which must count once.
    cursor.executemany(_change("-", "number"), numbers)
    cursor.executemany(
        "DELETE FROM totals WHERE played <= 0"
        " AND player IN (SELECT player FROM seats WHERE game = ?)",
        numbers,
    )


def read(cursor: Cursor, player: str) -> dict[str, Totals]:
    """A player's totals by kind of game."""
    score = "CASE WHEN completed = 1 THEN score END"
    cursor.execute(
        f"SELECT kind, SUM(played), SUM(won), MIN({score}), MAX({score})"
        " FROM totals WHERE player = ? GROUP BY kind",
        (player,),
    )
    return {kind: Totals(*rest) for kind, *rest in cursor.fetchall()}
