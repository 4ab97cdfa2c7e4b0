"""What every node may know of a room: its owner, its place in ROOMS, and who sits in it."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from tlm.messages import Fields, Refusal
from tlm.store.backend import Cursor


class Listing(NamedTuple):
    room: str
    kind: str
    phase: str
    taken: int
    public: bool
    joinable: bool
    welcoming: bool


class Address(NamedTuple):
    code: str
    kind: str
    owner: str | None


_ADDRESS = "SELECT r.code, l.kind, r.owner FROM rooms r JOIN listings l ON l.room = r.code"


def save(cursor: Cursor, listing: Listing, people: Iterable[str] | None) -> None:
    """`people` are all who have a seat, or None if they have not changed."""
    room, *_, public, joinable, welcoming = listing
    cursor.execute(
        "INSERT INTO listings (room, kind, phase, taken, public, joinable, welcoming)"
        " VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (room) DO UPDATE SET phase = excluded.phase,"
        " taken = excluded.taken, joinable = excluded.joinable, welcoming = excluded.welcoming",
        (*listing[:4], int(public), int(joinable), int(welcoming)),
    )
    if people is not None:
        cursor.execute("DELETE FROM seated WHERE room = ?", (room,))
        cursor.executemany(
            "INSERT INTO seated (player, room) VALUES (?, ?)"
            " ON CONFLICT (player) DO UPDATE SET room = excluded.room",
            [(player, room) for player in sorted(people)],
        )


def check_unseated(cursor: Cursor, player: str, room: str) -> None:
    """Refuses a second seat.

    A JOIN whose outcome was unknown may arrive after its player has sat down elsewhere.
    """
    cursor.execute("SELECT room FROM seated WHERE player = ? AND room <> ?", (player, room))
    if row := cursor.fetchone():
        raise Refusal("already_in_room", f"You have a seat in room {row[0]}. RESUME returns to it.")


def public(cursor: Cursor, limit: int) -> tuple[list[Listing], int]:
    """Returns the first public rooms in the order of ROOMS, and the number of all of them."""
    cursor.execute(
        "SELECT l.room, l.kind, l.phase, l.taken, l.public, l.joinable, l.welcoming,"
        " COUNT(*) OVER () FROM listings l JOIN rooms r ON r.code = l.room WHERE l.public = 1"
        " AND r.asleep_at IS NULL ORDER BY l.joinable DESC, l.phase = 'over', r.first_game LIMIT ?",
        (limit,),
    )
    rows = cursor.fetchall()
    return [Listing(*row[:-1]) for row in rows], rows[0][-1] if rows else 0


def locate(cursor: Cursor, codes: Sequence[str]) -> dict[str, Address]:
    cursor.execute(f"{_ADDRESS} WHERE r.code IN ({', '.join('?' * len(codes))})", codes)
    return {row[0]: Address(*row) for row in cursor.fetchall()}


def seat_of(cursor: Cursor, player: str) -> Address | None:
    cursor.execute(f"{_ADDRESS} JOIN seated s ON s.room = r.code WHERE s.player = ?", (player,))
    row = cursor.fetchone()
    return Address(*row) if row else None


def oldest_welcoming(
    cursor: Cursor, kind: str, options: str, tried: Collection[str]
) -> Address | None:
    cursor.execute(
        f"{_ADDRESS} JOIN games g ON g.number = r.game"
        " WHERE l.kind = ? AND l.welcoming = 1 AND g.options = ? ORDER BY r.first_game LIMIT ?",
        (kind, options, len(tried) + 1),
    )
    return next((Address(*row) for row in cursor.fetchall() if row[0] not in tried), None)


def once_sat_in(cursor: Cursor, player: str, kind: str) -> list[tuple[str, Fields]]:
    """The code and options of running games that the player has had a seat in, their own first."""
    cursor.execute(
        "SELECT r.code, g.options FROM seats s JOIN rooms r ON r.game = s.game"
        " JOIN games g ON g.number = s.game"
        " WHERE s.player = ? AND g.kind = ? AND g.ended_at IS NULL ORDER BY s.seat",
        (player, kind),
    )
    return [(code, json.loads(options)) for code, options in cursor.fetchall()]
