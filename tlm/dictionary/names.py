"""Finds blocked words in names, without rejecting innocent ones such as Scunthorpe."""

import re
from collections.abc import Iterator, Set
from functools import cache
from pathlib import Path

from tlm.dictionary.usernames import keys

_EXCLUSIONS = Path(__file__).with_name("exclusions")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_LOOKALIKES = str.maketrans("013457", "oieast")


def _read(name: str) -> set[str]:
    return set(re.sub("#.*", "", (_EXCLUSIONS / name).read_text("ascii")).split())


@cache
def slurs() -> frozenset[str]:
    return frozenset(_read("slurs.txt"))


class NameFilter:
    """A filter for players' names, made of the bundled exclusions and the operator's words."""

    def __init__(self, operators_words: Set[str]) -> None:
        listed = slurs() | _read("names.txt")
        self._anywhere = [word[1:] for word in listed if word[0] == "*"]
        allowed = {word[1:] for word in listed if word[0] == "+"}
        self._words = (listed | operators_words) - allowed

    def objects_to(self, name: str) -> bool:
        # A name's keys remove accents and lookalike letters of other scripts, which could hide a
        # word.
        spellings = [name] if name.isascii() else keys(name)
        readings = [reading for spelling in spellings for reading in _readings(spelling)]
        return not self._words.isdisjoint(readings) or any(
            part in reading for part in self._anywhere for reading in readings
        )


def _readings(name: str) -> Iterator[str]:
    """The ways to read a name: as words, as all its letters joined, and with digits as letters."""
    yield from map(str.lower, _WORD.findall(name))
    yield re.sub("[^a-z]", "", name.lower())
    for part in re.split("[_-]", name.lower()):
        # Digits at the end are a number, not letters: Ti7 and Ann455 mean no harm.
        yield part.rstrip("0123456789").translate(_LOOKALIKES)
