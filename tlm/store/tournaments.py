"""Tournaments. A tournament's whole state is in these rows, so any node can take its next step.

Every change goes through `change`, which locks the tournament, so two nodes take turns. A step
checks the phase and round that it starts from, so it is taken once however many attempt it.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from tlm.messages import Fields, Refusal
from tlm.store import gamelog
from tlm.store.backend import Cursor, T
from tlm.store.retention import ERASED

Phase: TypeAlias = Literal["lobby", "playing", "break", "over"]
Status: TypeAlias = Literal["playing", "organising", "withdrawn", "kicked"]
SeatKey: TypeAlias = tuple[int, int]  # A table's number, and a seat.

_INSIDE = "status IN ('playing', 'organising')"
_JSON = ("options", "served")


class Header(NamedTuple):
    """A row of `tournaments`, whose migration explains each column."""

    code: str
    kind: str
    options: Fields
    rounds: int
    break_seconds: float
    organiser: str
    origin: str | None
    changed_at: float
    version: int = 1
    phase: Phase = "lobby"
    round: int = 0
    served: Fields | None = None
    next_at: float | None = None
    paused: int = 0
    stopping: int = 0
    chat: int = 1
    ended_at: float | None = None


class Entrant(NamedTuple):
    player: str
    name: str
    bot: bool
    status: Status
    process: str | None
    away_since: float | None


class Table(NamedTuple):
    number: int
    room: str | None
    game: str | None
    is_over: bool
    has_ended: bool  # Its game has, though its scores may not yet be copied.


class Pairing(NamedTuple):
    round: int
    table: int
    seat: int
    player: str | None
    stages: list[int] | None
    forfeited: bool
    points: float | None


class Tournament(NamedTuple):
    header: Header
    entrants: dict[str, Entrant]  # In the order of their entry.
    tables: list[Table]  # Of the latest round.
    pairings: list[Pairing]  # Of every round, in order.


class TableTaken(Refusal):
    """Another node has opened this table's room, or the round was stopped."""

    def __init__(self) -> None:
        super().__init__("room_unavailable", "That table has its room already.")


# Reading.


def header(cursor: Cursor, code: str) -> Header | None:
    cursor.execute(f"SELECT {', '.join(Header._fields)} FROM tournaments WHERE code = ?", (code,))
    if (row := cursor.fetchone()) is None:
        return None
    found = Header(*row)
    return found._replace(options=json.loads(row[2]), served=json.loads(row[11] or "null"))


def entrants(cursor: Cursor, code: str) -> dict[str, Entrant]:
    cursor.execute(
        "SELECT e.player, COALESCE(p.name, ?), COALESCE(p.bot, 0),"
        # A player whose name was freed can never return.
        f" CASE WHEN p.name_key IS NULL AND {_INSIDE} THEN 'withdrawn' ELSE e.status END,"
        " e.process, e.away_since FROM entrants e LEFT JOIN players p ON p.id = e.player"
        " WHERE e.tournament = ? ORDER BY e.entered",
        (ERASED, code),
    )
    rows = cursor.fetchall()
    return {id_: Entrant(id_, name, bool(bot), *rest) for id_, name, bot, *rest in rows}


def load(cursor: Cursor, code: str) -> Tournament | None:
    """Reads again if another node changed it meanwhile, so that its parts agree."""
    while found := header(cursor, code):
        tournament = Tournament(
            found, entrants(cursor, code), _tables(cursor, found), _pairings(cursor, code)
        )
        cursor.execute("SELECT version FROM tournaments WHERE code = ?", (code,))
        if cursor.fetchone() == (found.version,):
            return tournament
    return None


def _tables(cursor: Cursor, of: Header) -> list[Table]:
    # A game in which nobody moved is deleted when its room closes.
    cursor.execute(
        "SELECT t.number, t.room, t.game, t.is_over,"
        " t.game IS NOT NULL AND (g.id IS NULL OR g.ended_at IS NOT NULL)"
        " FROM tournament_tables t LEFT JOIN games g ON g.id = t.game"
        " WHERE t.tournament = ? AND t.round = ? ORDER BY t.number",
        (of.code, of.round),
    )
    return [Table(n, room, id_, bool(a), bool(b)) for n, room, id_, a, b in cursor.fetchall()]


def _pairings(cursor: Cursor, code: str) -> list[Pairing]:
    cursor.execute(
        "SELECT round, table_number, seat, player, stages, forfeited, points FROM pairings"
        " WHERE tournament = ? ORDER BY round, table_number, seat",
        (code,),
    )
    return [
        Pairing(number, table, seat, player, stages and json.loads(stages), bool(gone), points)
        for number, table, seat, player, stages, gone, points in cursor.fetchall()
    ]


def code_for(cursor: Cursor, player: str, ended_since: float) -> str | None:
    """The tournament that a player is in."""
    cursor.execute(
        "SELECT t.code FROM entrants e JOIN tournaments t ON t.code = e.tournament"
        f" WHERE e.player = ? AND {_INSIDE} AND (t.ended_at IS NULL OR t.ended_at > ?)"
        " ORDER BY t.changed_at DESC LIMIT 1",
        (player, ended_since),
    )
    row = cursor.fetchone()
    return row[0] if row else None


def is_in_running_round(cursor: Cursor, game_id: str) -> bool:
    cursor.execute(
        "SELECT 1 FROM tournament_tables tt JOIN tournaments t ON t.code = tt.tournament"
        " WHERE tt.game = ? AND t.round = tt.round AND t.phase = 'playing'",
        (game_id,),
    )
    return cursor.fetchone() is not None


def count_unfinished(cursor: Cursor, origin: str | None) -> tuple[int, int]:
    """The number of unfinished tournaments in all, and of those that this address opened."""
    cursor.execute(
        "SELECT COUNT(*), COUNT(CASE WHEN origin = ? THEN 1 END) FROM tournaments"
        " WHERE ended_at IS NULL",
        (origin or "",),
    )
    total, own = cursor.fetchone()
    return total, own


def seats_at_end(cursor: Cursor, game_id: str) -> dict[int, tuple[int, bool]]:
    """Each seat's score, and whether a person had it and then left or made no move."""
    cursor.execute(
        "SELECT s.seat, COALESCE(s.score, 0), s.player IS NOT NULL AND (s.left_early = 1"
        f" OR NOT EXISTS (SELECT 1 FROM {gamelog.log_of('s.game')} WHERE e.player = s.player))"
        " FROM games g JOIN seats s ON s.game = g.number WHERE g.id = ?",
        (game_id,),
    )
    return {seat: (score, bool(forfeited)) for seat, score, forfeited in cursor.fetchall()}


# Writing.


def create(cursor: Cursor, new: Header) -> None:
    values = new._replace(options=json.dumps(new.options))  # type: ignore[arg-type]
    cursor.execute(
        f"INSERT INTO tournaments ({', '.join(Header._fields)})"
        f" VALUES ({', '.join('?' * len(values))})",
        values,
    )


def change(cursor: Cursor, code: str, now: float, step: Callable[[Cursor, Header], T]) -> T:
    """Run a step on the tournament as it is now. The step may refuse before it writes."""
    cursor.advisory_lock(f"tournament {code}")
    if (found := header(cursor, code)) is None:
        raise Refusal("no_such_room", "That tournament is no longer kept.")
    result = step(cursor, found)
    update(cursor, code, version=found.version + 1, changed_at=now)
    return result


def update(cursor: Cursor, code: str, **columns: Any) -> None:
    values = [json.dumps(v) if name in _JSON else v for name, v in columns.items()]
    settings = ", ".join(f"{name} = ?" for name in columns)
    cursor.execute(f"UPDATE tournaments SET {settings} WHERE code = ?", (*values, code))


def enter(cursor: Cursor, of: Header, player: str, status: Status, process: str) -> None:
    cursor.execute(
        "INSERT INTO entrants (tournament, player, status, entered, process)"
        " VALUES (?, ?, ?, ?, ?) ON CONFLICT (tournament, player) DO UPDATE"
        " SET status = excluded.status, process = excluded.process, away_since = NULL",
        (of.code, player, status, of.version, process),
    )


def set_status(cursor: Cursor, code: str, player: str, status: Status) -> None:
    cursor.execute(
        "UPDATE entrants SET status = ?, process = NULL WHERE tournament = ? AND player = ?",
        (status, code, player),
    )


def set_present(cursor: Cursor, code: str, player: str, process: str) -> None:
    cursor.execute(
        "UPDATE entrants SET process = ?, away_since = NULL WHERE tournament = ? AND player = ?",
        (process, code, player),
    )


def set_back(cursor: Cursor, code: str, players: Sequence[str], process: str) -> None:
    """Marks players who are away as present, unless another process has done so first."""
    cursor.executemany(
        "UPDATE entrants SET process = ?, away_since = NULL"
        " WHERE tournament = ? AND player = ? AND process IS NULL",
        [(process, code, player) for player in players],
    )


def set_away(cursor: Cursor, code: str, gone: Mapping[str, str], now: float) -> None:
    """Marks players as away, unless they have since moved from their process in `gone`."""
    cursor.executemany(
        "UPDATE entrants SET process = NULL, away_since = ?"
        " WHERE tournament = ? AND player = ? AND process = ?",
        [(now, code, player, process) for player, process in gone.items()],
    )


def add_round(
    cursor: Cursor, code: str, number: int, tables: Sequence[Sequence[str | None]]
) -> None:
    cursor.executemany(
        "INSERT INTO tournament_tables (tournament, round, number, is_over) VALUES (?, ?, ?, 0)",
        [(code, number, table) for table in range(1, len(tables) + 1)],
    )
    cursor.executemany(
        "INSERT INTO pairings (tournament, round, table_number, seat, player, forfeited)"
        " VALUES (?, ?, ?, ?, ?, 0)",
        [
            (code, number, table, seat, player)
            for table, seats in enumerate(tables, 1)
            for seat, player in enumerate(seats)
        ],
    )


def claim_table(cursor: Cursor, of: Header, table: int, room: str, game_id: str) -> None:
    """This shares the transaction that opens the room, so a table gets exactly one game."""
    cursor.fence(
        "UPDATE tournament_tables SET room = ?, game = ?"
        " WHERE tournament = ? AND round = ? AND number = ? AND game IS NULL AND is_over = 0",
        (room, game_id, of.code, of.round, table),
        TableTaken(),
    )


def close_table(cursor: Cursor, of: Header, table: Table) -> bool:
    """Returns False if it is closed already, or has been given a room since it was read."""
    cursor.execute(
        "UPDATE tournament_tables SET is_over = 1 WHERE tournament = ? AND round = ? AND number = ?"
        " AND is_over = 0 AND COALESCE(game, '') = ?",
        (of.code, of.round, table.number, table.game or ""),
    )
    return cursor.rowcount > 0


def record_table(
    cursor: Cursor, of: Header, table: int, seats: Mapping[int, tuple[list[int], bool]]
) -> None:
    """Stores each seat's stage scores and forfeit. A seat that is not in `seats` has forfeited."""
    key = (of.code, of.round, table)
    where = "WHERE tournament = ? AND round = ? AND"
    cursor.execute(
        f"UPDATE pairings SET stages = '[]', forfeited = 1 {where} table_number = ?", key
    )
    cursor.executemany(
        f"UPDATE pairings SET stages = ?, forfeited = ? {where} table_number = ? AND seat = ?",
        [(json.dumps(stages), int(gone), *key, seat) for seat, (stages, gone) in seats.items()],
    )


def record_points(cursor: Cursor, of: Header, points: Mapping[SeatKey, float]) -> None:
    cursor.executemany(
        "UPDATE pairings SET points = ?"
        " WHERE tournament = ? AND round = ? AND table_number = ? AND seat = ?",
        [(value, of.code, of.round, *seat) for seat, value in points.items()],
    )


def finish(cursor: Cursor, code: str, now: float) -> None:
    update(cursor, code, phase="over", ended_at=now, next_at=None, paused=0, origin=None)


def finish_unused(cursor: Cursor, since: float, now: float) -> bool:
    """Ends one tournament in which nothing has happened. Returns whether there was one."""
    cursor.execute(
        "SELECT code FROM tournaments WHERE ended_at IS NULL AND changed_at < ? LIMIT 1", (since,)
    )
    if row := cursor.fetchone():
        change(cursor, row[0], now, lambda cursor, unused: finish(cursor, unused.code, now))
    return row is not None


def prune(cursor: Cursor, before: float) -> bool:
    """Deletes one old tournament. Returns whether there was one."""
    cursor.execute("SELECT code FROM tournaments WHERE ended_at < ? LIMIT 1", (before,))
    if row := cursor.fetchone():
        cursor.execute("DELETE FROM tournaments WHERE code = ?", row)
    return row is not None
