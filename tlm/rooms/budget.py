"""How much of a game's log each player may use, so that nobody can fill it and end the game.

The limits add up to less than MAX_EVENTS: 40,000 events first come, first served; then 250 moves
for each of 200 seats; and 9,000 events that are not the game's own.
"""

import math
from collections import Counter

from tlm.messages import Refusal
from tlm.ratelimit import TokenBuckets
from tlm.rooms.state import RoomState

MAX_EVENTS = 100_000  # It bounds the time to rebuild a room.
MAX_MOVES = 5_000  # By one player.
CROWDED_EVENTS = 40_000
CROWDED_MOVES = 250  # By one player, once the log is crowded.
MAX_ROOM_EVENTS = 9_000  # Arrivals, drops, new names and the like.
LATE_SEATS_PER_ADDRESS = 100  # A seat that is left stays used, and a game has only 200.


def check_move(state: RoomState, seat: int) -> None:
    most = CROWDED_MOVES if state.length >= CROWDED_EVENTS else MAX_MOVES
    if state.seats[seat].moves >= most:
        raise Refusal(
            "too_many_moves",
            f"You have reached this game's limit of {most:,} moves. Wait for its end.",
        )


def check_room_event(state: RoomState) -> None:
    if state.room_events >= MAX_ROOM_EVENTS:
        raise Refusal(
            "too_many_changes",
            "This game has reached its limit of arrivals and changes. Those in it can play on.",
        )


class TurnoverLimit:
    """Limits how often a player, and an address, may join one room or drop out of it."""

    def __init__(self) -> None:
        self._players = TokenBuckets(rate=1 / 10, burst=20, max_keys=250)
        self._addresses = TokenBuckets(rate=1 / 2, burst=250, max_keys=250)  # A class shares one.
        self._late_seats: Counter[str] = Counter()  # By address, in one game, so at most 200.
        self._game_id = ""

    def check_late_seat(self, state: RoomState, origin: str | None) -> None:
        """Counts a new seat in a running game against its address's share."""
        if state.game_id != self._game_id:
            self._game_id, self._late_seats = state.game_id, Counter()
        if origin is not None:
            if self._late_seats[origin] >= LATE_SEATS_PER_ADDRESS:
                raise Refusal(
                    "too_many_changes",
                    "Your address has taken its share of this game's seats. Wait for the next.",
                )
            self._late_seats[origin] += 1

    def take(self, player: str, origin: str | None, now: float) -> float:
        """Returns 0 and counts it if it is allowed now, or else the seconds until it is."""
        if wait := max(self._players.wait(player, now), self._addresses.wait(origin, now)):
            return wait
        self._players.spend(player, now)
        self._addresses.spend(origin, now)
        return 0

    def check_join(self, player: str, origin: str | None, now: float) -> None:
        if wait := self.take(player, origin, now):
            raise Refusal(
                "too_many_changes",
                f"You have come and gone too often in this room. Wait {math.ceil(wait)} s.",
            )
