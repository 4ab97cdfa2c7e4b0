"""Which node owns which room. These queries need PostgreSQL, and time leases by its clock."""

from collections.abc import Sequence

from tlm.store import gamelog, games
from tlm.store.backend import Cursor

_NOW = "EXTRACT(EPOCH FROM clock_timestamp())::float8"
_LIVE = f"SELECT id FROM nodes WHERE lease_until > {_NOW}"


def renew(cursor: Cursor, node: str, dictionary: str, seconds: float) -> bool:
    """Extends the node's lease, and returns whether it was still running."""
    cursor.execute(f"{_LIVE} AND id = ?", (node,))
    was_running = cursor.fetchone() is not None
    cursor.execute(
        f"INSERT INTO nodes (id, dictionary, lease_until) VALUES (?, ?, {_NOW} + ?)"
        " ON CONFLICT (id) DO UPDATE SET lease_until = excluded.lease_until",
        (node, dictionary, seconds),
    )
    return was_running


def live(cursor: Cursor) -> dict[str, str]:
    """Each node's dictionary, by its id."""
    cursor.execute(f"SELECT id, dictionary FROM nodes WHERE lease_until > {_NOW}")
    return dict(cursor.fetchall())


def forget_others(cursor: Cursor, node: str, lapsed_for: float) -> None:
    cursor.execute(
        "DELETE FROM nodes WHERE id IN (SELECT id FROM nodes"
        f" WHERE id <> ? AND lease_until < {_NOW} - ? FOR UPDATE SKIP LOCKED)",
        (node, lapsed_for),
    )


def resign(cursor: Cursor, node: str) -> None:
    cursor.execute("DELETE FROM nodes WHERE id = ?", (node,))


def orphans(cursor: Cursor, limit: int) -> dict[str, str | None]:
    """Locks rooms whose owner's lease is over, and returns that owner by code."""
    cursor.execute(
        f"SELECT code, owner FROM rooms WHERE (owner IS NULL OR owner NOT IN ({_LIVE}))"
        " AND asleep_at IS NULL LIMIT ? FOR UPDATE SKIP LOCKED",
        (limit,),
    )
    return dict(cursor.fetchall())


def owned(cursor: Cursor, node: str) -> dict[str, int]:
    """Each room's epoch, by its code."""
    return dict(cursor.execute("SELECT code, epoch FROM rooms WHERE owner = ?", (node,)).fetchall())


def take(
    cursor: Cursor, node: str, codes: Sequence[str], own: bool = False
) -> list[games.LiveRoom]:
    """Takes over rooms. Their epoch is a fencing token, so raising it stops the old owner."""
    if not codes:
        return []
    # Lock first, so that the UPDATE sees the events of any commit that it had to wait for.
    cursor.execute("SELECT 1 FROM rooms WHERE code = ANY(?) FOR UPDATE", (list(codes),))
    cursor.execute(
        "UPDATE rooms SET owner = ?, epoch = epoch + 1,"
        f" seq = {gamelog.last_seq_of('rooms.game')}"
        " WHERE code = ANY(?) AND (owner = ? OR NOT ?) RETURNING code",
        (node, list(codes), node, own),
    )
    taken = [code for (code,) in cursor.fetchall()]
    return games.live_rooms(cursor, taken) if taken else []
