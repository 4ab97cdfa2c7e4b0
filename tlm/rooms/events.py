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
    games_before: int = 0
    served: Fields | None = None  # Its puzzle or cards, if other rooms have the same.
    # Set if the server opened the room for a tournament, and shown as `table` in views. Its seats
    # are then fixed, it has no host and no rematch, it does not wait for absent players, and it
    # closes `linger` seconds after its game.
    arranged: Fields | None = None
    linger: float = 0


@dataclass(frozen=True, slots=True)
class Seated:
    player: str | None
    name: str
    bot: str | None = None
    away: bool = False
    matched: bool = False  # They asked for any room of this game, not for this one.
    declared: bool = False  # Their account is a bot's.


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
class Covered:
    """Its player's time ran out, and the game does not wait for them again until they return."""

    seat: int


@dataclass(frozen=True, slots=True)
class Rated:
    """Follows `Started` in a game that can change these seats' ratings."""

    seats: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Renamed:
    seat: int
    old: str
    name: str


@dataclass(frozen=True, slots=True)
class HostChanged:
    player: str
    standing_in_for: str | None = None


@dataclass(frozen=True, slots=True)
class HostKept:
    """The host who dropped did not return in time, so their stand-in keeps the role."""


@dataclass(frozen=True, slots=True)
class HostEntered:
    """The host is in the room, without a seat."""

    player: str


@dataclass(frozen=True, slots=True)
class HostLeft:
    """The host has left the room, and becomes host again on returning."""

    player: str


@dataclass(frozen=True, slots=True)
class Kicked:
    """The host removed someone. If they had a seat, `Left` follows."""

    player: str | None  # None for a bot.
    name: str
    origin: str | None  # An address to keep out too.
    seat: int | None


@dataclass(frozen=True, slots=True)
class ChatSet:
    on: bool


# These can change who belongs to the room.
MEMBER_EVENTS = frozenset({Seated, Left, HostChanged, HostEntered, HostLeft})
ROOM_EVENTS = frozenset(
    {Opened, Started, Rated, Ended}
    | {Seated, Left, Dropped, Returned, Covered, Renamed}
    | {HostChanged, HostKept, HostEntered, HostLeft, Kicked, ChatSet}
)
