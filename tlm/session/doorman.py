"""Looks up room codes, slowly for an address that keeps getting them wrong."""

from tlm.messages import Refusal, quoted
from tlm.rooms.hall import Hall
from tlm.rooms.handle import RoomHandle
from tlm.session.brake import Brake
from tlm.session.table import suggestion


class Doorman:
    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._brake = Brake(hall.venue.clock, "no_such_room", "codes")

    async def find(self, typed: str, origin: str | None) -> RoomHandle:
        async with self._brake.attempt(origin):
            if room := await self._hall.find(typed.upper()):
                return room
            nearest = suggestion(typed, map(str.upper, self._hall.games))
            raise Refusal(
                "no_such_room",
                f"No room has the code {quoted(typed)}.{nearest} ROOMS lists the public ones.",
            )
