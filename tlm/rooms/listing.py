"""A room as ROOMS shows it, and as other nodes know it."""

from collections.abc import Mapping, Sequence
from functools import partial

from tlm.games.game import Game
from tlm.games.rules import Chance
from tlm.messages import Fields, Reply, plural
from tlm.rooms.state import NOBODY, RoomState
from tlm.store import listings
from tlm.store.backend import Job
from tlm.store.listings import Listing

MAX_LISTED = 50

_STATUS = {"lobby": "waiting", "playing": "playing", "over": "finished"}
_CHANCES = {
    "now": "You can JOIN it.",
    "next": "You can WATCH it, and SIT to play its next game.",
    None: "It is full, but you can WATCH it.",
}


def describe(state: RoomState) -> Listing:
    taken, joinable = state.taken_seats, state.is_yet_to_fill
    attended = not all(state.seats[seat].away for seat in state.people.values())
    welcoming = state.is_open_to_anyone and taken < state.game.max_seats and attended
    public = not state.is_private
    return Listing(state.code, state.game.key, state.phase, taken, public, joinable, welcoming)


def save_job(state: RoomState, reseated: bool = True) -> Job[None]:
    people = state.members - {NOBODY} if reseated else None
    return partial(listings.save, listing=describe(state), people=people)


def reply(shown: Sequence[Listing], total: int, games: Mapping[str, Game]) -> Reply:
    lines = [_line(room, games[room.kind]) for room in shown]
    lines.append(
        f"{plural(total, 'room')}."
        + (f" The first {MAX_LISTED} are shown." if total > len(shown) else "")
        + ("" if total else " Open one with NEW and a game's name.")
    )
    rooms = [_row(room, games[room.kind]) for room in shown]
    return Reply("\n".join(lines), {"rooms": rooms, "total": total})


def preview(state: RoomState, chance: Chance) -> Reply:
    """The reply to ROOMS with a code."""
    room, game = describe(state), state.game
    fields = {"rooms": [_row(room, game)], "total": 1, "sit": chance}
    return Reply(f"{_line(room, game)}\n{_CHANCES[chance]}", fields)


def _line(room: Listing, game: Game) -> str:
    return f"{room.room}  {game.title}  {room.taken}/{game.max_seats}  {_STATUS[room.phase]}"


def _row(room: Listing, game: Game) -> Fields:
    return {
        "room": room.room,
        "game": room.kind,
        "phase": room.phase,
        "players": room.taken,
        "seats": game.max_seats,
    }
