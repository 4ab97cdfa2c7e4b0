"""Spelling Bee's puzzle factory, built on an index of the common words by their letters.

A set of letters is a bit mask. The words that fit seven letters are those filed under its 127
subsets, so no puzzle needs a scan of the dictionary.
"""

import zlib
from collections import defaultdict
from datetime import date
from functools import lru_cache
from random import Random
from string import ascii_lowercase
from typing import NamedTuple

from tlm.dictionary.lexicon import Dictionary
from tlm.games.bee import fixed
from tlm.games.bee.scoring import LETTERS, SHORTEST

GOOD_SIZE = range(20, 71)  # Common words in a generated puzzle.
CALENDAR_DAYS = 1831  # Just over five years.

_BIT = {letter: 1 << place for place, letter in enumerate(ascii_lowercase)}


class Puzzle(NamedTuple):
    letters: str  # In alphabetical order, so that the order does not reveal a pangram.
    center: str


def _mask(letters: str) -> int:
    return sum(map(_BIT.__getitem__, set(letters)))


def _letters(mask: int) -> str:
    return "".join(letter for letter, bit in _BIT.items() if mask & bit)


def _stable_hash(text: str) -> int:
    """Unlike hash(), this is the same on every machine and in every version of Python."""
    return zlib.crc32(text.encode())


def _of_day(day: date, letters: str, centers: str) -> Puzzle:
    return Puzzle(letters, centers[_stable_hash(day.isoformat()) % len(centers)])


class Hive:
    """The puzzle factory: it makes random and daily puzzles, and finds a puzzle's answers."""

    def __init__(self, dictionary: Dictionary) -> None:
        self._dictionary = dictionary
        self._words: dict[int, list[str]] = defaultdict(list)
        for word in dictionary.common:
            if len(word) >= SHORTEST and (mask := _mask(word)).bit_count() <= LETTERS:
                self._words[mask].append(word)
        # With an S, half of the answers would be plurals of the other half.
        pangrams = [m for m in self._words if m.bit_count() == LETTERS and not m & _BIT["s"]]
        self._candidates = sorted(map(_letters, pangrams))
        self._calendar: dict[int, list[str]] = defaultdict(list)
        for letters in self._candidates:
            self._calendar[_stable_hash(letters) % CALENDAR_DAYS].append(letters)
        self._centers: dict[str, str] = {}  # At most one entry for each candidate.
        self.daily = lru_cache(16)(self._daily)

    def _fitting(self, letters: str) -> list[tuple[int, list[str]]]:
        whole = subset = _mask(letters)
        fitting = []
        while subset:
            if subset in self._words:
                fitting.append((subset, self._words[subset]))
            subset = (subset - 1) & whole
        return fitting

    def answers(self, puzzle: Puzzle) -> tuple[str, ...]:
        center = _BIT[puzzle.center]
        fitting = self._fitting(puzzle.letters)
        return tuple(sorted(word for mask, words in fitting if mask & center for word in words))

    def _sizes(self, letters: str) -> dict[str, int]:
        fitting = self._fitting(letters)
        return {c: sum(len(words) for mask, words in fitting if mask & _BIT[c]) for c in letters}

    def best_center(self, letters: str) -> str:
        """The centre whose number of answers is nearest to a good size, and not 0 if possible."""
        sizes = self._sizes(letters)
        middle = GOOD_SIZE[len(GOOD_SIZE) // 2]
        return min(sizes, key=lambda letter: (not sizes[letter], abs(sizes[letter] - middle)))

    def _good_centers(self, letters: str) -> str:
        if letters not in self._centers:
            sizes = self._sizes(letters)
            self._centers[letters] = "".join(c for c in letters if sizes[c] in GOOD_SIZE)
        return self._centers[letters]

    def random(self, random: Random, unlike: str | None) -> Puzzle | None:
        """A random good puzzle.

        It avoids the letters `unlike`, unless no others make a good one.
        """
        start = random.randrange(len(self._candidates) or 1)
        in_turn = self._candidates[start:] + self._candidates[:start]
        letters = next((c for c in in_turn if c != unlike and self._good_centers(c)), unlike)
        return Puzzle(letters, random.choice(self._good_centers(letters))) if letters else None

    def _daily(self, day: date) -> Puzzle | None:
        if self._dictionary.bundled and day <= fixed.LAST_DAY:
            puzzle = _of_day(day, *fixed.letters_and_centers(day))
            if self.answers(puzzle) and not self._pangrams_are_blocked(puzzle.letters):
                return puzzle
        letters = self._letters_of_day(day.toordinal())
        return _of_day(day, letters, self._good_centers(letters)) if letters else None

    def _pangrams_are_blocked(self, letters: str) -> bool:
        pangram = set(letters)
        return _mask(letters) not in self._words and pangram in map(set, self._dictionary.blocked)

    def _letters_of_day(self, day: int) -> str | None:
        """The letters for a day, which no other day within five years has.

        Each set of letters is assigned to one day of the calendar by its hash, so a change to the
        dictionary moves few dailies. A day takes its first good set. A day with none borrows an
        unused set from the days after it; the borrower nearest to that set has priority.
        """
        claims = 0  # How many of the next day's sets go to other days before this one gets any.
        for ahead in range(CALENDAR_DAYS):
            sets = self._calendar.get((day + ahead) % CALENDAR_DAYS, [])
            good = [letters for letters in sets if self._good_centers(letters)]
            if len(good) > claims:
                return good[claims]
            claims += 1 - len(good)
        # A small dictionary has fewer good sets than days, so they must repeat.
        good = [letters for letters in self._candidates if self._good_centers(letters)]
        return good[day % len(good)] if good else None


@lru_cache(2)
def hive_of(dictionary: Dictionary) -> Hive:
    return Hive(dictionary)
