"""A room as ROOMS shows it, and as other nodes know it."""

from collections.abc import Mapping, Sequence
from functools import partial

from tlm.games.game import Game
from tlm.games.rules import Ended, Event, Started
from tlm.messages import Reply, plural
from tlm.rooms.events import ROOM_EVENTS, Dropped, Left, Returned, Seated
from tlm.rooms.state import NOBODY, RoomState
from tlm.store import listings
from tlm.store.backend import Job
from tlm.store.listings import Listing

MAX_LISTED = 50

_STATUS = {"lobby": "waiting", "playing": "playing", "over": "finished"}


def describe(table: RoomState, events: Sequence[Event] = ()) -> tuple[Listing, set[str]]:
    """The listing once these events are applied, and who then has a seat."""
    game, phase, taken = table.game, table.phase, table.taken_seats
    away = {player: table.seats[seat].away for player, seat in table.people.items()}
    for event in events:
        match event:
            case Seated():
                taken += 1
                away |= {event.player: event.away} if event.player else {}
            case Left():
                taken -= phase == "lobby" or game.shared
                away.pop(table.seats[event.seat].player or "", None)
            case Dropped() | Returned():
                away[table.seats[event.seat].player or ""] = isinstance(event, Dropped)
            case Started() | Ended():
                phase = "playing" if isinstance(event, Started) else "over"
    joinable = phase == "lobby" or (phase == "playing" and game.shared)
    welcoming = (
        joinable and table.is_for_anyone and taken < game.max_seats and not all(away.values())
    )
    listing = Listing(table.code, game.key, phase, taken, not table.is_private, joinable, welcoming)
    return listing, away.keys() - {NOBODY}


def entry(table: RoomState, events: Sequence[Event] | None = None) -> Job[None] | None:
    """Stores what these events change in the listing; with none given, all of it."""
    if events is not None and not any(isinstance(event, ROOM_EVENTS) for event in events):
        return None
    listing, people = describe(table, events or ())
    reseated = events is None or any(isinstance(event, Seated | Left) for event in events)
    return partial(listings.save, listing=listing, people=people if reseated else None)


def reply(shown: Sequence[Listing], total: int, games: Mapping[str, Game]) -> Reply:
    lines = [
        f"{code}  {games[kind].title}  {taken}/{games[kind].max_seats}  {_STATUS[phase]}"
        for code, kind, phase, taken, *_ in shown
    ]
    lines.append(
        f"{plural(total, 'room')}."
        + (f" The first {MAX_LISTED} are shown." if total > len(shown) else "")
        + ("" if total else " Open one with NEW and a game's name.")
    )
    rooms = [
        {
            "room": code,
            "game": kind,
            "phase": phase,
            "players": taken,
            "seats": games[kind].max_seats,
        }
        for code, kind, phase, taken, *_ in shown
    ]
    return Reply("\n".join(lines), {"rooms": rooms, "total": total})
