"""What happens in a room, whatever its game. Names and fields are a stored format."""

from dataclasses import dataclass
from typing import TypeAlias

from tlm.games.rules import Ended, Started
from tlm.messages import Fields

Bar: TypeAlias = tuple[str, str, str | None]  # A kicked player's id, name and address.


@dataclass(frozen=True, slots=True)
class Opened:
    """The first event of every game in a room."""

    options: Fields
    countdown: bool  # It starts by itself once it has enough players.
    rematch: bool
    chat: bool = True
    barred: tuple[Bar, ...] = ()  # From this room's earlier games.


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


@dataclass(frozen=True, slots=True)
class Kicked:
    """If they had a seat, Left follows."""

    player: str | None  # None for a bot.
    name: str
    origin: str | None  # An address to keep out too.
    seat: int | None


@dataclass(frozen=True, slots=True)
class ChatSet:
    on: bool


ROOM_EVENTS = (
    *(Opened, Started, Ended),
    *(Seated, Left, Dropped, Returned, Renamed),
    *(HostChanged, Kicked, ChatSet),
)
