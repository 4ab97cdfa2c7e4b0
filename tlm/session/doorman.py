"""Looks up room codes, slowly for an address that keeps getting them wrong."""

from tlm.messages import Refusal, quoted
from tlm.rooms.interfaces import RoomHandle
from tlm.rooms.registry import RoomRegistry
from tlm.session.brake import FailedAttemptLimiter
from tlm.session.table import suggestion


class Doorman:
    def __init__(self, hall: RoomRegistry) -> None:
        self._hall = hall
        self._brake = FailedAttemptLimiter(hall.venue.clock, "no_such_room", "codes")

    async def find(self, typed: str, origin: str | None) -> RoomHandle:
        async with self._brake.attempt(origin):
            if room := await self._hall.find(typed.upper()):
                return room
            nearest = suggestion(typed, map(str.upper, self._hall.games))
            raise Refusal(
                "no_such_room",
                f"No room has the code {quoted(typed)}.{nearest} ROOMS lists the public ones.",
            )
