"""Notices for clients outside a room. The table is a transactional outbox for the broker too."""

import json
from collections.abc import Iterable

from tlm.messages import Notice
from tlm.store.backend import Cursor

KEPT = 100_000  # Only this many are kept, even if the broker has not had the oldest yet.
BATCH = 200


def post(cursor: Cursor, game_id: str, notice: Notice, unpublished: bool) -> None:
    """Stores a notice.

    It names the game by number, because a room code would let any reader join.
    """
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
    return _batch(cursor, "number > ?", number)


def unpublished(cursor: Cursor) -> dict[int, Notice]:
    return _batch(cursor, "unpublished = 1")


def count_unpublished(cursor: Cursor) -> int:
    return int(cursor.execute("SELECT COUNT(*) FROM notices WHERE unpublished = 1").fetchone()[0])


def mark_published(cursor: Cursor, numbers: Iterable[int]) -> None:
    rows = [(number,) for number in numbers]
    cursor.executemany("UPDATE notices SET unpublished = 0 WHERE number = ?", rows)


def _batch(cursor: Cursor, test: str, *values: int) -> dict[int, Notice]:
    select = "SELECT number, topic, text, fields, veiled_text, veiled_until, id FROM notices"
    cursor.execute(f"{select} WHERE {test} ORDER BY number LIMIT ?", (*values, BATCH))
    return {
        number: Notice(topic, text, json.loads(fields), *rest)
        for number, topic, text, fields, *rest in cursor.fetchall()
    }
