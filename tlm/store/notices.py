"""News for the world outside a room, stored with the move that made it. It is the outbox too."""

import json
from collections.abc import Iterable

from tlm.messages import Notice
from tlm.store.backend import Cursor

KEPT = 100_000  # The newest. So many can wait for a broker before the oldest are lost.
BATCH = 200

_SELECT = "SELECT number, topic, text, fields, veiled_text, veiled_until, id FROM notices"


def post(cursor: Cursor, game_id: str, notice: Notice, unpublished: bool) -> None:
    """Store a notice under its game's number: the room's code would let readers in."""
    cursor.advisory_lock()  # So that numbers appear in order, and no reader skips one.
    (game,) = cursor.execute("SELECT number FROM games WHERE id = ?", (game_id,)).fetchone()
    cursor.execute(
        "INSERT INTO notices (topic, text, fields, veiled_text, veiled_until, id, unpublished)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            notice.topic,
            notice.text.format(game=game),
            json.dumps({"game": game, **notice.fields}),
            notice.veiled_text.format(game=game),
            notice.veiled_until,
            notice.id,
            int(unpublished),
        ),
    )
    cursor.execute("DELETE FROM notices WHERE number <= ?", (latest(cursor) - KEPT,))


def latest(cursor: Cursor) -> int:
    return int(cursor.execute("SELECT COALESCE(MAX(number), 0) FROM notices").fetchone()[0])


def after(cursor: Cursor, number: int) -> dict[int, Notice]:
    return _read(
        cursor.execute(f"{_SELECT} WHERE number > ? ORDER BY number LIMIT ?", (number, BATCH))
    )


def unpublished(cursor: Cursor) -> dict[int, Notice]:
    return _read(
        cursor.execute(f"{_SELECT} WHERE unpublished = 1 ORDER BY number LIMIT ?", (BATCH,))
    )


def count_unpublished(cursor: Cursor) -> int:
    return int(cursor.execute("SELECT COUNT(*) FROM notices WHERE unpublished = 1").fetchone()[0])


def mark_published(cursor: Cursor, numbers: Iterable[int]) -> None:
    cursor.executemany(
        "UPDATE notices SET unpublished = 0 WHERE number = ?", [(n,) for n in numbers]
    )


def _read(cursor: Cursor) -> dict[int, Notice]:
    return {
        number: Notice(topic, text, json.loads(fields), *rest)
        for number, topic, text, fields, *rest in cursor.fetchall()
    }
