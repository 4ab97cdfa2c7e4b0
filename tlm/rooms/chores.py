"""What a room does by itself: timeouts, warnings, countdowns, roll calls and its bots' moves."""

from collections.abc import Awaitable
from contextlib import suppress

from tlm.games.game import name_of
from tlm.games.rules import Event, Move, View
from tlm.messages import Push, Refusal
from tlm.rooms import seating
from tlm.rooms.engine import Engine, in_background
from tlm.rooms.timers import WARNING_SECONDS, Chore


async def do_next(engine: Engine) -> None:
    async with engine:
        match engine.time.take_due():
            case Chore.DEADLINE:
                await _expire(engine, engine.venue.clock.seconds())
            case Chore.WARNING:
                _warn(engine)
            case Chore.COUNTDOWN:
                await start(engine, None)
            case Chore.ROLL_CALL:
                await call_roll(engine)
            case Chore.ABANDON:
                minutes = engine.table.game.abandon_minutes
                engine.close(f"No player came back for {minutes} minutes, so the room is closed.")
            case Chore.GHOST:
                await _unseat_ghost(engine)
            case Chore.DESERTED:
                engine.close("Every player has left, so the room is closed.")
            case int(seat):
                await _move_bot(engine, seat)


async def start(engine: Engine, player: str | None) -> None:
    when = engine.time.moment(engine.table)
    events = seating.start(engine.table, player, engine.venue.context(when.game))
    await engine.commit(events, when, actor=player)


async def make_move(
    engine: Engine, seat: int, move: Move, arrived: float, player: str | None = None
) -> tuple[Event, View]:
    """Make a person's or a bot's move. Returns its event, and the mover's view after it."""
    await _expire(engine, arrived)  # A busy reactor may get to a late move before the timer.
    table = engine.table
    if table.phase == "lobby":
        raise Refusal("not_started", "The game has not started. The host can START it.")
    if table.phase == "over":
        raise Refusal("game_over", "The game is over. AGAIN plays a rematch; LEAVE leaves.")
    when = engine.time.moment(table, arrived)
    events = table.rules.decide(seat, move, engine.venue.context(when.game))
    views = await engine.commit(events, when, mover=seat, actor=player)
    return events[0], views[seat]


async def call_roll(engine: Engine, but: str | None = None) -> None:
    table, present, time = engine.table, engine.audience, engine.time
    if time.in_grace and present.keys() >= time.awaited & table.people.keys():
        time.end_grace(table)
    events = seating.roll_call(table, present)
    if not time.in_grace:  # A host who is slow to reconnect after our restart is still host.
        events += seating.hand_over(table, present)
    if events or time.stalled:  # With no events, this only asks whether the store is back.
        await engine.commit(events, but=but)


async def _expire(engine: Engine, wall: float) -> None:
    when = engine.time.moment(engine.table, wall)
    deadline = engine.table.rules.deadline
    if deadline is not None and when.game >= round(deadline, 3):
        await engine.commit(engine.table.rules.expire(engine.venue.context(when.game)), when)


async def _unseat_ghost(engine: Engine) -> None:
    ghost = seating.longest_away(engine.table)
    if ghost and ghost.player and ghost.player not in engine.audience:
        context = engine.venue.context(0)
        await engine.commit(seating.leave(engine.table, ghost.player, engine.audience, context))


def _warn(engine: Engine) -> None:
    view = engine.view(None)
    whose = "" if view["turn"] is None else f" for {name_of(view['turn'], view)}"
    fields = {"seconds_left": WARNING_SECONDS, "turn": view["turn"]}
    engine.audience.tell(Push("warning", f"{WARNING_SECONDS} seconds left{whose}!", fields))


async def _move_bot(engine: Engine, seat: int) -> None:
    level = engine.table.bot_at(seat) or ""
    view = engine.view(seat)
    if engine.venue.bot_pool and engine.table.game.bots[level].search(view):
        engine.time.thinking.add(seat)
        in_background(_think(engine, seat, engine.venue.bot_pool.think(level, view)))
    else:
        await _make_bots_move(engine, seat, None)


async def _think(engine: Engine, seat: int, search: Awaitable[Move | None]) -> None:
    """The room is not kept waiting meanwhile, so it may have moved on."""
    table = engine.table
    move = await search
    async with engine:
        engine.time.thinking.discard(seat)
        if engine.table is table and not engine.suspended:
            await _make_bots_move(engine, seat, move)


async def _make_bots_move(engine: Engine, seat: int, searched: Move | None) -> None:
    table, now = engine.table, engine.venue.clock.seconds()
    bot = table.game.bots[table.bot_at(seat) or ""]
    engine.time.stumped.add(seat)  # Until a change, such as this move, gives it more to go on.
    context = engine.venue.context(engine.time.moment(table).game)
    if searched is not None:
        with suppress(Refusal):  # It is stale if the seat timed out meanwhile.
            await make_move(engine, seat, searched, now)
            return
    if move := bot.move(engine.view(seat), context):
        await make_move(engine, seat, move, now)
