"""What happens in Hearts. Names and fields are a stored format."""

from dataclasses import dataclass

from tlm.games.hearts.cards import Card


@dataclass(frozen=True, slots=True)
class Dealt:
    level: int | None
    hands: tuple[tuple[Card, ...], ...]
    pass_cards: int
    pass_offset: int


@dataclass(frozen=True, slots=True)
class Passed:
    seat: int
    cards: tuple[Card, ...]


@dataclass(frozen=True, slots=True)
class Exchanged:
    """Everyone has chosen, and the passes change hands."""


@dataclass(frozen=True, slots=True)
class TurnBegan:
    seat: int


@dataclass(frozen=True, slots=True)
class Played:
    seat: int
    card: Card


@dataclass(frozen=True, slots=True)
class TimedOut:
    """The move that follows was made for this seat."""

    seat: int


@dataclass(frozen=True, slots=True)
class TrickTaken:
    seat: int
    points: int


@dataclass(frozen=True, slots=True)
class DealScored:
    points: tuple[int, ...]
    moon: int | None  # Who shot it.


EVENTS = (Dealt, Passed, Exchanged, TurnBegan, Played, TimedOut, TrickTaken, DealScored)
