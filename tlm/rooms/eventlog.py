"""A room's events in the store: appending them, and rebuilding the room from them.

Rows are made here, on the reactor, so the writer thread never reads a room that is changing.
"""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import partial
from typing import TypeAlias

from tlm.games.game import Game
from tlm.games.rules import Context, Event
from tlm.messages import Notice
from tlm.rooms import codec, listing
from tlm.rooms.context import RoomContext
from tlm.rooms.events import MEMBER_EVENTS, Opened, Seated
from tlm.rooms.state import NOBODY, RoomState
from tlm.store import (
    dailies,
    gamelog,
    games,
    leaderboards,
    meta,
    notices,
    quota,
    retention,
    statistics,
)
from tlm.store.backend import Cursor, Job, in_one_transaction

# Who moved (a seat, and the person in it unless a bot did), and the seconds that they took.
Mover: TypeAlias = tuple[int, str | None, float | None]


async def append(
    context: RoomContext,
    state: RoomState,
    events: Sequence[Event],
    now: Context,
    mover: Mover | None,
    extra_job: Job[None] | None,
    payer: str | None,
) -> None:
    """Store events that are not yet applied, and all that follows from them, in one transaction.

    They count against the quota of the address `payer`.
    """
    after, rows = state.after(events), _rows(events, state.seq + 1, now, mover)
    started = state.phase == "lobby" != after.phase
    figures = {"games": 1} if started else state.rules.tally(events) if events else {}
    news = state.rules.notices(events, now) if events else []
    new_code = None if state.seq else partial(games.check_code, code=state.code)
    jobs = [new_code, extra_job, _events_job(state, rows, now.wall, context.node)]
    if after is not state:
        if mover and mover[1]:  # Their first move may be the one that ends the game.
            after.note_move(mover[1])
        jobs.append(_seats_job(state, after, events, started, now.wall))
        if context.node:
            reseated = not MEMBER_EVENTS.isdisjoint(map(type, events))
            jobs.append(listing.save_job(after, reseated))
    if figures or news:
        jobs.append(_stats_job(state, figures, news, context.outbox, context.node))
    await context.database.run(in_one_transaction(*jobs))
    if payer is not None:
        beside_log = 0 if after is state else sum(map(_size_beside_log, events))
        context.quota.spend(payer, quota.size_of(rows) + beside_log)
    if figures and state.game.key in context.on_tally:
        context.on_tally[state.game.key]()
    for callback in context.on_notice if news else ():
        callback()


def _rows(
    events: Sequence[Event], first_seq: int, now: Context, mover: Mover | None
) -> list[gamelog.EventRow]:
    """The first row, which is the move itself, also says who made it and what it scored."""
    rows, move = [], (*mover, getattr(events[0], "points", None)) if mover else ()
    for seq, event in enumerate(events, first_seq):
        rows.append(codec.encode(event, seq, now.wall, now.now, *move))
        move = ()
    return rows


def _size_beside_log(event: Event) -> int:
    if isinstance(event, Opened):
        return quota.GAME_BYTES
    return quota.ROW_BYTES if isinstance(event, Seated) else 0


def _events_job(
    state: RoomState, rows: list[gamelog.EventRow], now: float, node: str | None
) -> Job[None]:
    code, kind, game_id, origin = state.code, state.game.key, state.game_id, state.origin
    epoch, seq, last_seq = state.epoch, state.seq, state.seq + len(rows)
    options = codec.to_json(state.opened.options) if seq == state.first_seq else None
    best = _best_score(state, rows[0]) if rows else None
    # Only a player's first points in a daily can add to their streak.
    streak_day = state.day if best and best[3] == rows[0].points else None

    def write(cursor: Cursor) -> None:
        if node and seq:  # A single server needs no fencing check.
            games.advance_room(cursor, code, epoch, seq, last_seq, now)
        if options is not None:
            games.open_game(cursor, game_id, kind, code, options, now)
            games.seat_game(cursor, code, game_id, last_seq, now, node, origin)
        gamelog.append(cursor, game_id, rows)
        if not rows:  # A stalled room is asking whether the store takes a write again.
            meta.put(cursor, "probe", str(now))
        if best:
            leaderboards.note_score(cursor, *best, now)
        if best and streak_day:
            dailies.extend_streak(cursor, best[0], kind, date.fromisoformat(streak_day))

    return write


def _best_score(state: RoomState, move: gamelog.EventRow) -> tuple[str, str, str, int] | None:
    board, points = state.rules.board, move.points or 0
    if board is None or points <= 0 or move.seat is None or move.player in (None, NOBODY):
        return None
    if move.at >= state.rules.board_closes:
        return None
    return move.player or "", state.game.key, board, state.rules.scores[move.seat] + points


def _seats_job(
    state: RoomState, after: RoomState, events: Sequence[Event], started: bool, now: float
) -> Job[None]:
    """Seats are stored when a game starts, when someone joins it late, and when it ends."""
    game_id, day = state.game_id, state.day
    ended = None if state.ended else after.ended
    places = after.places(leavers_last=True) if ended else []
    ranks = after.ranks(places) if ended and after.rated else {}
    joined = state.phase == "playing" and any(isinstance(event, Seated) for event in events)
    changed = started or joined or ended
    seats = _seat_rows(after, ended.scores if ended else (), places) if changed else []

    def write(cursor: Cursor) -> None:
        if seats:
            games.save_seats(cursor, game_id, seats, day)
        if started:
            games.start_game(cursor, game_id, now)
        if ended and games.end_game(cursor, game_id, "finished", now) and ranks:
            leaderboards.rate(cursor, game_id, ranks)

    return write


def _stats_job(
    state: RoomState, figures: dict[str, int], news: list[Notice], outbox: bool, node: str | None
) -> Job[None]:
    kind, game_id = state.game.key, state.game_id
    news = [notice._replace(id=codec.new_id()) for notice in news]

    def write(cursor: Cursor) -> None:
        statistics.add(cursor, kind, figures, node)
        for notice in news:
            notices.post(cursor, game_id, notice, outbox)

    return write


def close(state: RoomState, now: float) -> Job[None]:
    code, epoch, game_id = state.code, state.epoch, state.game_id
    seats = seats_so_far(state) if state.phase == "playing" else []
    # A game that was abandoned still counts against those who walked out of it.
    ranks = state.ranks([1] * len(seats)) if seats and state.rated and state.left_at else {}

    def write(cursor: Cursor) -> None:
        if (first_game := games.close_room(cursor, code, epoch, game_id, now)) is not None:
            games.save_seats(cursor, game_id, seats)
            if ranks:
                leaderboards.rate(cursor, game_id, ranks)
            retention.delete_unplayed(cursor, code, first_game)

    return write


def seats_so_far(state: RoomState) -> list[games.SeatRow]:
    return _seat_rows(state, state.rules.scores, [])


def _seat_rows(state: RoomState, scores: Sequence[int], places: list[int]) -> list[games.SeatRow]:
    return [
        games.SeatRow(
            number,
            seat.player,
            seat.name,
            seat.bot,
            scores[number] if number < len(scores) else None,
            places[number] if places else None,
            int(number in state.rules.gone),
        )
        for number, seat in enumerate(state.seats)
    ]


def rebuild(
    code: str, game: Game, game_id: str, rows: Iterable[gamelog.EventRow], epoch: int = 0
) -> RoomState:
    """A room's state, from its present game's events."""
    decoder, state = codec.decoder_for(game.rules), None
    for row in rows:
        event = decoder.decode(row)
        if state is None:
            assert isinstance(event, Opened)
            state = RoomState(code, game, game_id, event, row.seq - 1, epoch)
        state.apply(event, row.clock, row.player)
    assert state is not None
    return state


def replay(room: games.LiveRoom, game: Game) -> RoomState:
    state = rebuild(room.code, game, room.game_id, room.events, room.epoch)
    state.origin = room.origin
    return state
