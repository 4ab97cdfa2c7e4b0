"""A room as ROOMS shows it, and as other nodes know it."""

from collections.abc import Mapping, Sequence
from functools import partial

from tlm.games.game import Game
from tlm.messages import Reply, plural
from tlm.rooms.state import NOBODY, RoomState
from tlm.store import listings
from tlm.store.backend import Job
from tlm.store.listings import Listing

MAX_LISTED = 50

_STATUS = {"lobby": "waiting", "playing": "playing", "over": "finished"}


def describe(state: RoomState) -> Listing:
    taken, joinable = state.taken_seats, state.takes_newcomers
    attended = not all(state.seats[seat].away for seat in state.people.values())
    welcoming = joinable and state.is_for_anyone and taken < state.game.max_seats and attended
    public = not state.is_private
    return Listing(state.code, state.game.key, state.phase, taken, public, joinable, welcoming)


def save_job(state: RoomState, reseated: bool = True) -> Job[None]:
    people = state.people.keys() - {NOBODY} if reseated else None
    return partial(listings.save, listing=describe(state), people=people)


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
