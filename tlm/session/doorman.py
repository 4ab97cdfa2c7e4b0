"""Looks up room codes, slowly for an address that keeps getting them wrong."""

from twisted.internet.task import deferLater

from tlm.messages import Refusal, quoted
from tlm.rooms.hall import Hall
from tlm.rooms.room import Room
from tlm.session.table import suggestion
from tlm.throttle import Throttle

FREE_MISSES = 10
MISSES_PER_SECOND = 1
LONGEST_WAIT = 10
MAX_ADDRESSES = 10_000


class Doorman:
    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._clock = hall.venue.clock
        self._misses: dict[str | None, Throttle] = {}  # The longest quiet comes first.

    async def find(self, typed: str, origin: str | None) -> Room:
        now = self._clock.seconds()
        wait = self._misses[origin].wait(now) if origin in self._misses else 0
        if wait > LONGEST_WAIT:
            raise Refusal("too_many_guesses", "Too many wrong codes from your address. Wait a bit.")
        room = self._hall.rooms.get(typed.upper())
        if room is None:
            self._count_miss(origin, now)
        if wait:  # A right code waits too, or a guesser would take any delay for a no.
            await deferLater(self._clock, wait)
        if room is None:
            nearest = suggestion(typed, map(str.upper, self._hall.games))
            raise Refusal(
                "no_such_room",
                f"No room has the code {quoted(typed)}.{nearest} ROOMS lists the public ones.",
            )
        return room

    def _count_miss(self, origin: str | None, now: float) -> None:
        misses = self._misses.pop(origin, None) or Throttle(MISSES_PER_SECOND, FREE_MISSES)
        misses.spend(now)
        self._misses[origin] = misses
        if len(self._misses) > MAX_ADDRESSES:
            del self._misses[next(iter(self._misses))]
