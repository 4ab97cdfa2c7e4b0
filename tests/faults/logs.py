"""The stored games, read with SQL and JSON alone, so that no fault of the server's is shared."""

import json
import sqlite3
from dataclasses import dataclass, field
from typing import NamedTuple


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

    def first(self, kind: str) -> Event | None:
        return next((event for event in self.events if event.type == kind), None)


def read_logs(database: sqlite3.Connection) -> list[Log]:
    games = "SELECT number, kind, room, outcome, ended_at FROM games ORDER BY number"
    logs = {row[0]: Log(*row) for row in database.execute(games)}
    events = "SELECT game, seq, type, data, at, player FROM events ORDER BY game, seq"
    for game, seq, kind, data, at, player in database.execute(events):
        logs[game].events.append(Event(seq, kind, json.loads(data), at, player))
    return list(logs.values())
