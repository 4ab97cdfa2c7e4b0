"""Spelling Bee's events, whose names and fields are a stored format, and its view."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, TypedDict

from tlm.games.rules import View

Reason: TypeAlias = Literal[
    "too short", "missing center", "bad letters", "not in dictionary", "already found"
]


@dataclass(frozen=True, slots=True)
class PuzzleSet:
    """The puzzle is chosen. Its answers are stored, so a new dictionary cannot change the game."""

    letters: str
    center: str
    answers: tuple[str, ...]
    max_score: int
    day_ends: float | None = None  # Unix time, for a daily.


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
    holder: int | None = None  # The seat that has already found it.


@dataclass(frozen=True, slots=True)
class Revealed:
    seat: int


class BeeFields(TypedDict):
    letters: list[str]
    center: str
    found: Sequence[str]
    found_count: int
    score: int
    max_score: int
    rank: str
    ranks: dict[str, int]
    answers: list[str]
    veiled: bool  # The words are hidden from this viewer.
    daily_secret: bool  # These are today's letters, whose answers are not shown yet.


class BeeView(View, BeeFields): ...
