"""What the word games share: reading a player's guess, counting it, and making a bot's."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Any, Self

from tlm.dictionary.spelling import fold, is_word
from tlm.games.game import SUBMIT, name_of
from tlm.games.rules import Move, View
from tlm.messages import Fields, Refusal, quoted
from tlm.snapshots import ListSnapshot

WORD_STATISTICS = ("valid_words", "highest_score")
CONSIDERED = 60  # A bot picks from a sample of this many words, to bound its work and vary play.


def read_guess(typed: str) -> str:
    """The word that a player means.

    Text that could not be a word in any dictionary is a typing slip, so it is refused at no cost.
    Only a real attempt at a word can be penalised.
    """
    if is_word(typed):
        return typed
    word = fold(typed)
    if is_word(word):
        return word
    if " " in word:
        raise Refusal("bad_word", f"{quoted(typed)} is several words. Submit one word at a time.")
    raise Refusal("bad_word", f"{quoted(typed)} is not a word. Use only the letters a to z.")


def by_whom(holder: int | None, view: View) -> str:
    """Completes "was already found", where the word is another player's."""
    return "" if holder in (None, view["you"]) else f" by {name_of(holder, view)}"


def held_by(holder: int | None, view: View) -> Fields:
    return {} if holder is None else {"by": name_of(holder, view)}


def word_tally(score: int, words: int = 1) -> dict[str, int]:
    """What valid words add to a game's statistics, given the score that they bring."""
    return {"valid_words": words, "highest_score": max(0, score)}


class PlayedWords(ListSnapshot[str]):
    """The different words played so far, in order. `in` takes the same time at any length."""

    __slots__ = ("_positions",)

    def __init__(self, words: Iterable[str] = ()) -> None:
        super().__init__(words)
        # Later snapshots share this and add to it, so only the positions within this one count.
        self._positions = {word: position for position, word in enumerate(self)}

    def plus(self, item: str) -> Self:
        longer = super().plus(item)
        if longer._items is self._items:
            longer._positions = self._positions
            longer._positions.setdefault(item, self._length)
        return longer

    def __contains__(self, word: Any) -> bool:
        return self._positions.get(word, self._length) < self._length


@dataclass(frozen=True)
class WordBot:
    """The base class of the word games' bots. A subclass says when to move, and which words fit."""

    length: int  # The length of word that it prefers.
    paces: tuple[float, float]  # The least and the most time that it takes.

    def search(self, view: View) -> None:
        return None

    def choose(self, words: Sequence[str], used: Container[str], random: Random) -> Move | None:
        sample = random.sample(words, min(len(words), CONSIDERED))
        # Search the whole list only if the whole sample is used, which is rare until few are left.
        fresh = [word for word in sample if word not in used] or list(
            islice((word for word in words if word not in used), 1)
        )
        if not fresh:
            return None
        return Move(SUBMIT.name, min(fresh, key=lambda word: abs(len(word) - self.length)))
