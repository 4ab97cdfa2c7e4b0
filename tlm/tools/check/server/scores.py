"""Finds the score among the numbers of a reply, in any wording, by how it changes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

_NUMBER = r"(?<![\w-])-?\d{1,12}(?!\d)"
_LABELLED = re.compile(rf"(?:score|total)[^\d]{{0,25}}?({_NUMBER})")
_CHANGE = re.compile(r"\+\d+|-1(?= ?(?:point|pt|\)))")
MAX_NUMBERS = 4  # From either end of a reply.
MAX_CHARACTERS = 2000
MAX_POINTS = 20  # For one move, however wrong the scoring.


def plain_text(reply: bytes) -> str:
    """A reply in lower case, without colours, padding or carriage returns."""
    return re.sub(r"\x1b\[[\d;]*m|[\0\r]", "", reply.decode(errors="replace")).lower()


@dataclass(frozen=True)
class ScoreReader:
    """One guess at where the score stands: after its label, or as the number at some position."""

    position: int | None = None
    skips_changes: bool = False  # Such as the "+1" that goes with it.

    def read(self, reply: bytes) -> int | None:
        text = re.sub(r"\N{MINUS SIGN}|minus |negative ", "-", plain_text(reply[-MAX_CHARACTERS:]))
        if self.position is None:
            return int(found[-1]) if (found := _LABELLED.findall(text)) else None
        numbers = re.findall(_NUMBER, _CHANGE.sub("", text) if self.skips_changes else text)
        return (
            int(numbers[self.position]) if -len(numbers) <= self.position < len(numbers) else None
        )


LABELLED = ScoreReader()
_READERS = [
    LABELLED,
    *(ScoreReader(n, skips) for skips in (False, True) for n in range(-MAX_NUMBERS, MAX_NUMBERS)),
]


def readings(replies: Sequence[bytes]) -> dict[ScoreReader, list[int]]:
    """Each reader that finds a number in every reply, with those numbers."""
    every = {reader: [reader.read(reply) for reply in replies] for reader in _READERS}
    found = {reader: [n for n in numbers if n is not None] for reader, numbers in every.items()}
    return {reader: numbers for reader, numbers in found.items() if len(numbers) == len(replies)}


def reader_of(replies: Sequence[bytes], scores: Sequence[int]) -> ScoreReader | None:
    """A reader that finds just these scores."""
    return next((r for r, numbers in readings(replies).items() if numbers == list(scores)), None)


def reader_by_changes(replies: Sequence[bytes], points: Sequence[int]) -> ScoreReader | None:
    """A reader whose number moves by the points that each reply's move was worth."""
    for reader, numbers in readings(replies).items():
        if [after - before for before, after in pairwise(numbers)] == list(points[1:]):
            return reader
    return None


def likely_reader(
    replies: Sequence[bytes], points: Sequence[int], farewell: bytes
) -> ScoreReader | None:
    """For a server whose scoring is wrong: the labelled number, or the one most like a score."""
    found, likeness = readings(replies), {}
    if LABELLED in found:
        return LABELLED
    for reader, numbers in found.items():
        changes = [after - before for before, after in pairwise(numbers)]
        # A score changes when a valid word follows another, but does not always rise by 1.
        if changes[0] and set(changes) != {1} and max(map(abs, changes)) <= MAX_POINTS:
            right = sum(change == due for change, due in zip(changes, points[1:], strict=True))
            is_final = str(numbers[-1]) in re.findall(_NUMBER, plain_text(farewell))
            likeness[reader] = right + (min(changes) < 0), is_final
    return max(likeness, key=likeness.__getitem__, default=None)


def count_numbers(reply: bytes) -> int:
    return len(re.findall(_NUMBER, plain_text(reply[-MAX_CHARACTERS:])))
