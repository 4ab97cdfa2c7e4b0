"""The stored games, read with SQL and JSON alone, so that no fault of the server's is shared."""

import json
import sqlite3
from dataclasses import dataclass, field
from typing import NamedTuple

ALL_EVENTS = "(SELECT * FROM events UNION ALL SELECT * FROM recent_events) AS events"
_GAME = "number, kind, room, outcome, ended_at"
_EVENT = "game, seq, type, data, at, player"


class Event(NamedTuple):
    seq: int
    type: str
    data: dict
    at: float
    player: str | None  # Who made the move, if this is a person's.


@dataclass
class Log:
    number: int
    kind: str
    room: str | None
    outcome: str | None
    ended_at: float | None
    events: list[Event] = field(default_factory=list)

    @property
    def first_move(self) -> Event | None:
        return next((event for event in self.events if event.player), None)

    def first(self, kind: str) -> Event | None:
        return next((event for event in self.events if event.type == kind), None)


def keep_deleted_games(database) -> None:
    """Add triggers that copy each game that is deleted, as it still counts in the statistics."""
    for table, columns in (("games", _GAME), ("events", _EVENT)):
        old = ", ".join(f"OLD.{column}" for column in columns.split(", "))
        copy = f"INSERT INTO deleted_{table} VALUES ({old});"
        database.execute(f"CREATE TABLE deleted_{table} AS SELECT {columns} FROM {table} LIMIT 0")
        action = f"BEGIN {copy} END"
        if not isinstance(database, sqlite3.Connection):
            body = f"$$ BEGIN {copy} RETURN NULL; END $$ LANGUAGE plpgsql"
            database.execute(f"CREATE FUNCTION keep_{table}() RETURNS trigger AS {body}")
            action = f"EXECUTE FUNCTION keep_{table}()"
        trigger = f"CREATE TRIGGER keep_{table} AFTER DELETE ON {table} FOR EACH ROW"
        database.execute(f"{trigger} {action}")
    if isinstance(database, sqlite3.Connection):  # A recent event that was only folded is not lost.
        database.execute(
            "CREATE TRIGGER keep_recent AFTER DELETE ON recent_events WHEN NOT EXISTS"
            f" (SELECT 1 FROM events WHERE game = OLD.game AND seq = OLD.seq) {action}"
        )


def read_logs(database, deleted: bool = False) -> list[Log]:
    """The database is a connection of sqlite3's or of psycopg's."""
    prefix = "deleted_" if deleted else ""
    games = f"SELECT {_GAME} FROM {prefix}games ORDER BY number"
    logs = {row[0]: Log(*row) for row in database.execute(games)}
    events = (
        f"SELECT {_EVENT} FROM {'deleted_events' if deleted else ALL_EVENTS} ORDER BY game, seq"
    )
    for game, seq, kind, data, at, player in database.execute(events):
        if game in logs:  # Events that were deleted without their game are simply missing.
            logs[game].events.append(Event(seq, kind, json.loads(data), at, player))
    return list(logs.values())
