"""Sleeping rooms: games that are unloaded while their player is away, and exist only as rows."""

from tlm.store import gamelog, games
from tlm.store.backend import Cursor


def put_to_sleep(cursor: Cursor, code: str, epoch: int, player: str | None, now: float) -> None:
    """Unloads a room. With no player it is a daily that all have left, woken only by its code."""
    cursor.fence(
        "UPDATE rooms SET asleep_at = ?, sleeper = ?, owner = NULL WHERE code = ? AND epoch = ?",
        (now, player, code, epoch),
        games.RoomMoved(),
    )


def wake(cursor: Cursor, code: str, node: str | None) -> list[games.LiveRoom]:
    """Returns the room, if it was asleep. Of two who ask at once, only one gets it."""
    # It reads first, so that a look-up that finds nothing works on a full disk too.
    cursor.execute("SELECT 1 FROM rooms WHERE code = ? AND asleep_at IS NOT NULL", (code,))
    if not cursor.fetchone():
        return []
    cursor.execute(
        "UPDATE rooms SET asleep_at = NULL, sleeper = NULL, owner = ?, epoch = epoch + 1,"
        f" seq = {gamelog.last_seq_of('rooms.game')}"
        " WHERE code = ? AND asleep_at IS NOT NULL",
        (node, code),
    )
    return games.live_rooms(cursor, [code]) if cursor.rowcount else []


def wake_for(cursor: Cursor, player: str, node: str | None) -> list[games.LiveRoom]:
    row = cursor.execute("SELECT code FROM rooms WHERE sleeper = ?", (player,)).fetchone()
    return wake(cursor, row[0], node) if row else []


def asleep_since(
    cursor: Cursor, before: float, midnight: float, limit: int
) -> list[games.LiveRoom]:
    """Rooms that have slept since `before`, or since before `midnight` if they have no player."""
    cursor.execute(
        "SELECT code FROM rooms"
        " WHERE asleep_at < ? AND (asleep_at <= ? OR sleeper IS NULL) LIMIT ?",
        (midnight, before, limit),
    )
    codes = [code for (code,) in cursor.fetchall()]
    return games.live_rooms(cursor, codes) if codes else []
