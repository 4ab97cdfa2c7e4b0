"""What happens in Spelling Bee. Names and fields are a stored format."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Reason: TypeAlias = Literal[
    "too short", "missing center", "bad letters", "not in dictionary", "already found"
]


@dataclass(frozen=True, slots=True)
class PuzzleSet:
    """With its answers, so that the game outlives a change of dictionary."""

    letters: str
    center: str
    answers: tuple[str, ...]
    max_score: int


@dataclass(frozen=True, slots=True)
class Found:
    seat: int
    word: str
    points: int
    pangram: bool


@dataclass(frozen=True, slots=True)
class Missed:
    seat: int
    word: str
    reason: Reason
    points: int = 0


@dataclass(frozen=True, slots=True)
class Revealed:
    seat: int


EVENTS = (PuzzleSet, Found, Missed, Revealed)
