"""Daily puzzles: storing each day's puzzle for everyone, and reopening a player's own game."""

from collections.abc import Callable
from datetime import date

import orjson

from tlm.games.game import Game
from tlm.games.rules import Event
from tlm.messages import Fields
from tlm.rooms import budget, codec, eventlog, listing
from tlm.rooms.context import RoomContext
from tlm.rooms.events import HostLeft, Left
from tlm.rooms.state import RoomState
from tlm.store import dailies, gamelog, quota
from tlm.store.backend import Cursor

FIRST_KEPT = date(2000, 1, 1)  # Earlier days are not stored, which bounds the table.


async def puzzle_of(context: RoomContext, game: Game, day: date) -> Fields:
    """The day's puzzle as it was first served, whatever has happened to the dictionary since."""
    assert game.daily is not None
    run, key = context.database.run, (game.key, day.isoformat())
    if (stored := await run(dailies.served, *key)) is None:
        stored = codec.to_json(game.daily(day, context.for_rules()))
        if day >= FIRST_KEPT:
            stored = await run(dailies.serve, *key, stored)
    puzzle: Fields = orjson.loads(stored)
    return puzzle


async def reopen(
    context: RoomContext, game: Game, game_id: str, origin: str | None, new_code: Callable[[], str]
) -> None:
    """Give a closed game a room that is asleep and empty, to be woken and joined like any other."""
    run = context.database.run
    if not (log := await run(gamelog.after, game_id, 0, budget.MAX_EVENTS)):
        return  # It has just been deleted for its age.
    code = await run(dailies.free_code, game_id) or new_code()
    state = eventlog.rebuild(code, game, game_id, log)
    budget.check_room_event(state)
    seq, now, departures = state.seq, context.wall(), _departures(state)
    rows = [codec.encode(e, n, now, state.time) for n, e in enumerate(departures, seq + 1)]
    save_listing = listing.save_job(state.after(departures)) if context.node else None

    def write(cursor: Cursor) -> None:
        if dailies.reopen(cursor, game_id, seq, code, origin, now):
            gamelog.append(cursor, game_id, rows)
            if save_listing:
                save_listing(cursor)

    context.quota.check(origin)
    await run(write)
    context.quota.spend(origin, quota.size_of(rows))


def _departures(state: RoomState) -> list[Event]:
    """Events that unseat everyone, because they may have a seat in another room by now."""
    events: list[Event] = [Left(seat, state.seats[seat].name) for seat in state.people.values()]
    if state.host in state.members and state.host not in state.people:
        events.append(HostLeft(state.host))
    return events
