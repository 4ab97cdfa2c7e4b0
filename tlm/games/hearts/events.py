"""Hearts' events, whose names and fields are a stored format, and its view."""

from dataclasses import dataclass
from typing import TypedDict

from tlm.games.hearts.cards import Card
from tlm.games.rules import View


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
    """This seat ran out of time, so a bot makes the move that follows."""

    seat: int


@dataclass(frozen=True, slots=True)
class TrickTaken:
    seat: int
    points: int


@dataclass(frozen=True, slots=True)
class DealScored:
    points: tuple[int, ...]
    moon: int | None  # The seat that shot the moon, if any.


class CardInTrick(TypedDict):
    seat: int
    card: Card


class Trick(TypedDict):
    leader: int
    cards: list[Card]
    winner: int
    points: int
    note: str  # How the points add up, where that is not plain.


class DealResult(TypedDict):
    level: int | None
    points: list[int]


class HeartsFields(TypedDict):
    level: int | None
    trick: list[CardInTrick]
    tricks: list[Trick]
    points: list[int]
    deals: list[DealResult]
    passing: list[int]
    hand: list[Card]
    legal: list[Card]
    why_not: str  # The rule that bars the rest of the hand.
    briefing: str
    to_pass: int
    pass_to: int | None
    passed: list[Card]
    received: list[Card]


class HeartsView(View, HeartsFields): ...


class SeatView(HeartsFields):
    you: int  # The bots need no other shared field, and always have a seat.
