"""Deletes data that is older than the retention setting, was never played, or is erased.

Each job does a little and says whether there is more, so that no move waits long behind one.
"""

import json
from collections.abc import Sequence

from tlm.messages import Fields
from tlm.store import gamelog, meta, players, totals
from tlm.store.backend import Cursor

ERASED = "(erased)"  # No player can take this name.
GAMES_AT_ONCE = 20
PLAYERS_AT_ONCE = 200
GAMES_SEARCHED = 200

# The events that hold a name.
_NAMING = "('Opened', 'Seated', 'Left', 'Renamed', 'Kicked')"


def _delete_games(cursor: Cursor, numbers: Sequence[tuple[int]]) -> bool:
    totals.remove_games(cursor, numbers)
    gamelog.delete(cursor, numbers)
    cursor.executemany("DELETE FROM seats WHERE game = ?", numbers)
    cursor.executemany("DELETE FROM games WHERE number = ?", numbers)
    return bool(numbers)


def prune_games(cursor: Cursor, before: float) -> bool:
    cursor.execute(
        "SELECT number FROM games WHERE ended_at < ?"
        " AND NOT EXISTS (SELECT 1 FROM rooms WHERE game = games.number)"
        " LIMIT ?",
        (before, GAMES_AT_ONCE),
    )
    return _delete_games(cursor, cursor.fetchall())


def delete_unplayed(cursor: Cursor, code: str, first_game: int) -> None:
    """Deletes a closed room's games in which nobody moved, and guests who had no other game."""
    cursor.execute(
        "SELECT number FROM (SELECT number FROM games WHERE room = ? AND number >= ?"
        " ORDER BY number DESC LIMIT ?) AS latest"
        " WHERE NOT EXISTS"
        f" (SELECT 1 FROM {gamelog.log_of('latest.number')} WHERE seat IS NOT NULL)",
        (code, first_game, GAMES_SEARCHED),
    )
    numbers = cursor.fetchall()
    retired: set[str] = set()
    for number in numbers:
        cursor.execute(
            "SELECT p.id FROM seats s JOIN players p ON p.id = s.player"
            " WHERE s.game = ? AND p.name_key IS NULL",
            number,
        )
        retired.update(player for (player,) in cursor.fetchall())
    _delete_games(cursor, numbers)
    for player in sorted(retired):
        players.delete_if_gameless(cursor, player)


def prune_players(cursor: Cursor, before: float) -> bool:
    """Deletes old daily scores, and retired players who have no games left."""
    cursor.execute("DELETE FROM bests WHERE board <> '' AND at < ?", (before,))
    cursor.execute(
        "SELECT id FROM players WHERE name_key IS NULL"
        " AND NOT EXISTS (SELECT 1 FROM seats WHERE player = players.id) LIMIT ?",
        (PLAYERS_AT_ONCE,),
    )
    gone = cursor.fetchall()
    for (player,) in gone:
        players.delete(cursor, player)
    return bool(gone)


def erase_solo_games(cursor: Cursor, player: str) -> bool:
    cursor.execute("UPDATE players SET solo_game = NULL WHERE id = ?", (player,))
    cursor.execute(
        "SELECT g.number FROM seats s JOIN games g ON g.number = s.game"
        " WHERE s.player = ? AND g.room IS NULL LIMIT ?",
        (player, GAMES_AT_ONCE),
    )
    return _delete_games(cursor, cursor.fetchall())


def erase_name(cursor: Cursor, player: str, after: int) -> int | None:
    """Erases a player's name from a batch of games numbered above `after`.

    Returns the last number in the batch, or None when no games are left.

    The games stay, as they are other people's too. All are searched, because a lobby that the
    player left has no row for them in `seats`.
    """
    gamelog.fold_until(cursor, left=0)  # Then there is only one table to search and change.
    cursor.execute(
        "SELECT MAX(number) FROM"
        " (SELECT number FROM games WHERE number > ? ORDER BY number LIMIT ?) AS batch",
        (after, GAMES_SEARCHED),
    )
    last: int | None = cursor.fetchone()[0]
    cursor.execute(
        "SELECT DISTINCT game FROM events"
        f" WHERE game > ? AND game <= ? AND type IN {_NAMING} AND data LIKE ?",
        (after, last, f"%{player}%"),
    )
    for (game,) in cursor.fetchall():
        _erase_from_game(cursor, player, game)
    return last


def _erase_from_game(cursor: Cursor, player: str, game: int) -> None:
    cursor.execute(
        "UPDATE seats SET name = ?, rating_change = NULL WHERE game = ? AND player = ?",
        (ERASED, game, player),
    )
    cursor.execute(
        f"SELECT seq, type, data FROM events WHERE game = ? AND type IN {_NAMING} ORDER BY seq",
        (game,),
    )
    name = None  # The player's, while they are seated. Later it may be somebody else's.
    for seq, kind, data in cursor.fetchall():
        event: Fields = json.loads(data)
        if kind == "Opened":
            change: Fields = {"barred": [b for b in event.get("barred", ()) if b[0] != player]}
        elif kind == "Seated" and event["player"] == player:
            name, change = event["name"], {"name": ERASED}
        elif kind == "Kicked" and event["player"] == player:
            change = {"name": ERASED, "origin": None}
        elif kind == "Renamed" and event["old"] == name:
            name, change = event["name"], {"old": ERASED, "name": ERASED}
        elif kind == "Left" and event["name"] == name:
            name, change = None, {"name": ERASED}
        else:
            continue
        cursor.execute(
            "UPDATE events SET data = ? WHERE game = ? AND seq = ?",
            (json.dumps(event | change, separators=(",", ":")), game, seq),
        )


def note_date(cursor: Cursor, now: float, longest_gap: float) -> tuple[float, float]:
    """Record the date. Returns how far it has jumped, if it has, and the time since it last did.

    After a jump, the last use of each name and sleeping room moves by as much, so that they do not
    look unused.
    """
    known = dict(cursor.execute("SELECT name, value FROM facts").fetchall())
    if "swept_at" not in known:
        known["swept_at"] = cursor.execute("SELECT MAX(seen_at) FROM players").fetchone()[0] or now
    meta.put(cursor, "swept_at", str(now))
    if (gap := now - float(known["swept_at"])) <= longest_gap:
        return 0, now - float(known.get("jumped_at", "-inf"))
    cursor.execute(
        "UPDATE players SET seen_at = seen_at + ? WHERE seen_at < ?", (gap, now - gap / 2)
    )
    cursor.execute(
        "UPDATE rooms SET asleep_at = asleep_at + ? WHERE asleep_at < ?", (gap, now - gap / 2)
    )
    meta.put(cursor, "jumped_at", str(now))
    return gap, 0
