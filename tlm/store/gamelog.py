"""Each game's log of events, which is kept in two tables so that a commit is cheap.

SQLite keeps `events` in order of game, so one game is read from a few neighbouring pages. But then
a commit of 40 moves from 40 games has to write 40 pages. So new events are appended to
`recent_events`, where those 40 share a page or two. `fold` later moves them to `events`, many of a
game at a time. A game's log is its rows in `events` followed by its rows in `recent_events`, and
every query must read both: use `log_of` or `last_seq_of`.

PostgreSQL appends the rows of every table anyway, so there events go straight to `events`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from tlm.store.backend import Cursor
from tlm.store.bulk import Insert

TABLES = ("events", "recent_events")
# A query reads all of `recent_events`, so a commit that finds more rows than this there folds some.
MAX_RECENT = 4096
ROW_CHARACTERS = 100  # A row counts once more for each this many in its data: it is slow to move.
FOLD_GAMES = 256  # The most games in one fold. Each costs a page, and moves wait meanwhile.

# Callers refer to a game by its id, which they can generate before anything is stored.
NUMBER = "(SELECT number FROM games WHERE id = ?)"
REPLAYED = "e.seq, e.version, e.type, e.data, e.at, e.clock, e.seat, e.player"
_COLUMNS = "game, seq, version, type, data, at, clock, seat, player, response, points"
_APPEND = {table: Insert(table, _COLUMNS, NUMBER + ", ?" * 10) for table in TABLES}


class EventRow(NamedTuple):
    seq: int
    version: int
    type: str
    data: str
    at: float
    clock: float
    seat: int | None = None
    player: str | None = None
    response: float | None = None
    points: int | None = None


def log_of(game: str) -> str:
    """SQL for one game's events, as the table `e`. A parameter in `game` must be given twice."""
    parts = (f"SELECT * FROM {table} WHERE game = {game}" for table in TABLES)
    return f"({' UNION ALL '.join(parts)}) AS e"


def last_seq_of(game: str) -> str:
    """SQL for the `seq` of one game's last event."""
    parts = (f"(SELECT MAX(seq) FROM {table} WHERE game = {game})" for table in reversed(TABLES))
    return f"COALESCE({', '.join(parts)})"


def append(cursor: Cursor, game_id: str, rows: Sequence[EventRow]) -> None:
    waiting = cursor.later[_APPEND[cursor.new_events_table]]
    for row in rows:
        waiting.append((game_id, *row))


def after(cursor: Cursor, game_id: str, seq: int, limit: int) -> list[EventRow]:
    cursor.execute(
        f"SELECT {REPLAYED} FROM {log_of(NUMBER)} WHERE seq > ? ORDER BY seq LIMIT ?",
        (game_id, game_id, seq, limit),
    )
    return [EventRow(*row) for row in cursor.fetchall()]


def of_type(cursor: Cursor, game_id: str, name: str) -> list[EventRow]:
    cursor.execute(
        f"SELECT {REPLAYED} FROM {log_of(NUMBER)} WHERE type = ? ORDER BY seq",
        (game_id, game_id, name),
    )
    return [EventRow(*row) for row in cursor.fetchall()]


def delete(cursor: Cursor, games: Sequence[tuple[int]]) -> None:
    for table in TABLES:
        cursor.executemany(f"DELETE FROM {table} WHERE game = ?", games)


def _weigh_recent(cursor: Cursor) -> int:
    weight = f"COALESCE(SUM(1 + LENGTH(data) / {ROW_CHARACTERS}), 0)"
    return int(cursor.execute(f"SELECT {weight} FROM recent_events").fetchone()[0])


def fold(cursor: Cursor) -> int:
    """Moves all the recent events of the games that have waited longest. Returns how many."""
    if not cursor.execute("SELECT 1 FROM recent_events LIMIT 1").fetchall():
        return 0  # So that an idle server writes nothing.
    oldest = f"SELECT game FROM recent_events ORDER BY rowid LIMIT {FOLD_GAMES}"
    chosen = f"FROM recent_events WHERE game IN ({oldest})"
    # With a plain INSERT, one repeated `seq` would make this and every later fold fail.
    cursor.execute(f"INSERT OR REPLACE INTO events SELECT * {chosen}")
    return cursor.execute(f"DELETE {chosen}").rowcount


def fold_until(cursor: Cursor, left: int) -> None:
    while _weigh_recent(cursor) > left:
        fold(cursor)
