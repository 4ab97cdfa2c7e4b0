"""A table's events as work for the store, and a table from its stored events."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from tlm.games.game import Game
from tlm.games.rules import Event, Started
from tlm.messages import Notice
from tlm.rooms import codec
from tlm.rooms.events import ROOM_EVENTS, Opened, Seated
from tlm.rooms.state import NOBODY, RoomState
from tlm.store import games, leaderboards, meta, notices, statistics
from tlm.store.backend import Cursor, Job


class Moment(NamedTuple):
    wall: float
    game: float


# Who moved (a seat, and the person in it unless a bot did), and the seconds that they took.
Mover: TypeAlias = tuple[int, str | None, float | None]


def entry(
    table: RoomState, events: Sequence[Event], when: Moment, mover: Mover | None, node: str | None
) -> Job[None]:
    """The rows are made here, on the reactor: the writer thread never reads a live table."""
    code, kind, game_id = table.code, table.game.key, table.game_id
    rows = [codec.encode(event, seq, *when) for seq, event in enumerate(events, table.seq + 1)]
    if mover is not None:
        seat, player, response = mover
        points = getattr(events[0], "points", None)
        rows[0] = rows[0]._replace(seat=seat, player=player, response=response, points=points)
    best = _best(table, rows[0]) if mover else None
    epoch, seq, last_seq = table.epoch, table.seq, table.seq + len(rows)
    options = codec.to_json(table.opened.options) if table.seq == table.first_seq else None
    started = any(isinstance(event, Started) for event in events)
    places = table.places_after(events)
    ranks = table.ranks(places) if places and table.rated_after(events) else []
    joined = table.phase == "playing" and any(isinstance(event, Seated) for event in events)
    seats = _seats(table, events, places) if started or joined or places else []

    def write(cursor: Cursor) -> None:
        if node and seq:  # A server that is alone needs no fence.
            games.advance_room(cursor, code, epoch, seq, last_seq, when.wall)
        elif node:
            games.check_code(cursor, code)
        if options is not None:
            games.open_game(cursor, game_id, kind, code, options, when.wall)
            games.seat_game(cursor, code, game_id, last_seq, when.wall, node)
        games.append(cursor, game_id, rows)
        if not rows:  # A stalled room is asking whether the store takes a write again.
            meta.put(cursor, "probe", str(when.wall))
        if seats:
            games.save_seats(cursor, game_id, seats)
        if started:
            games.start_game(cursor, game_id, when.wall)
        if best:
            leaderboards.note_score(cursor, *best, when.wall)
        if places and games.end_game(cursor, game_id, "finished", when.wall) and ranks:
            leaderboards.rate(cursor, game_id, ranks)

    return write


def _best(table: RoomState, move: games.EventRow) -> tuple[str, str, str, int] | None:
    board, points = table.rules.board, move.points or 0
    if board is None or points <= 0 or move.seat is None or move.player in (None, NOBODY):
        return None
    return move.player or "", table.game.key, board, table.rules.scores[move.seat] + points


def tally(table: RoomState, events: Sequence[Event]) -> dict[str, int]:
    if any(isinstance(event, Started) for event in events):
        return {"games": 1}
    return table.rules.tally(events) if events else {}


def publicity(
    table: RoomState, figures: dict[str, int], news: list[Notice], outbox: bool
) -> Job[None]:
    kind, game_id = table.game.key, table.game_id
    news = [notice._replace(id=codec.new_id()) for notice in news]

    def write(cursor: Cursor) -> None:
        statistics.add(cursor, kind, figures)
        for notice in news:
            notices.post(cursor, game_id, notice, outbox)

    return write


def closing(table: RoomState, now: float) -> Job[None]:
    code, epoch, game_id = table.code, table.epoch, table.game_id
    seats = seats_so_far(table) if table.phase == "playing" else []
    # A game that was abandoned still counts against those who walked out of it.
    ranks = table.ranks([1] * len(seats)) if seats and table.rated and table.left_at else []

    def write(cursor: Cursor) -> None:
        if games.close_room(cursor, code, epoch, game_id, now):
            games.save_seats(cursor, game_id, seats)
            if ranks:
                leaderboards.rate(cursor, game_id, ranks)

    return write


def seats_so_far(table: RoomState) -> list[games.SeatRow]:
    return _seats(table, [], [])


def _seats(table: RoomState, events: Sequence[Event], places: list[int]) -> list[games.SeatRow]:
    # Scores are for the end, whether Ended, which comes last, or the room's closing.
    scores = events[-1].scores if places else [] if events else table.rules.scores
    gone = table.gone_after(events)
    arrivals: list[Any] = [
        event
        for event in events
        if isinstance(event, Seated) and table.seat_once_held(event.player) is None
    ]
    return [
        games.SeatRow(
            number,
            seat.player,
            seat.name,
            seat.bot,
            scores[number] if number < len(scores) else None,
            places[number] if places else None,
            int(number in gone),
        )
        for number, seat in enumerate([*table.seats, *arrivals])
    ]


def replay(room: games.LiveRoom, game: Game) -> RoomState:
    decoder = codec.Decoder([*ROOM_EVENTS, *game.rules.events])
    first = room.events[0]
    opened: Opened = decoder.decode(first)
    table = RoomState(room.code, game, room.game_id, opened, first.seq - 1, room.epoch)
    for row in room.events:
        table.apply(decoder.decode(row), row.clock)
    return table
