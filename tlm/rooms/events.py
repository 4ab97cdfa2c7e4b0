"""What happens in a room, whatever its game. Names and fields are a stored format."""

from dataclasses import dataclass

from tlm.games.rules import Ended, Started
from tlm.messages import Fields


@dataclass(frozen=True, slots=True)
class Opened:
    """The first event of every game in a room."""

    options: Fields
    countdown: bool  # It starts by itself once it has enough players.
    rematch: bool


@dataclass(frozen=True, slots=True)
class Seated:
    player: str | None
    name: str
    bot: str | None = None
    away: bool = False


@dataclass(frozen=True, slots=True)
class Left:
    seat: int
    name: str


@dataclass(frozen=True, slots=True)
class Dropped:
    seat: int


@dataclass(frozen=True, slots=True)
class Returned:
    seat: int


@dataclass(frozen=True, slots=True)
class Renamed:
    seat: int
    old: str
    name: str


@dataclass(frozen=True, slots=True)
class HostChanged:
    player: str


ROOM_EVENTS = (Opened, Seated, Left, Dropped, Returned, Renamed, HostChanged, Started, Ended)
