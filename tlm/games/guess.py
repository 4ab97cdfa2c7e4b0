"""What the word games share: reading a player's guess, counting it, and making a bot's."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from random import Random

from tlm.dictionary.spelling import fold, is_word
from tlm.games.game import SUBMIT
from tlm.games.rules import Move, View
from tlm.messages import Refusal, quoted

WORD_STATISTICS = ("valid_words", "highest_score")
CONSIDERED = 60  # A bot picks from a sample of this many words, to bound its work and vary play.


def read_guess(typed: str) -> str:
    """The word that a player means.

    What could not be a word in any dictionary is a slip of the fingers, so it is refused at no
    cost. Only a real attempt at a word can be penalised.
    """
    if is_word(typed):
        return typed
    word = fold(typed)
    if is_word(word):
        return word
    if " " in word:
        raise Refusal("bad_word", f"{quoted(typed)} is several words. Submit one word at a time.")
    raise Refusal("bad_word", f"{quoted(typed)} is not a word. Use only the letters a to z.")


def word_tally(score: int, words: int = 1) -> dict[str, int]:
    """What valid words add to a game's statistics, given the score that they bring."""
    return {"valid_words": words, "highest_score": max(0, score)}


@dataclass(frozen=True)
class WordBot:
    """The base class of the word games' bots. A subclass says when to move, and which words fit."""

    length: int  # The length of word that it prefers.
    paces: tuple[float, float]  # The least and the most time that it takes.

    def search(self, view: View) -> None:
        return None

    def choose(self, words: Sequence[str], used: Collection[str], random: Random) -> Move | None:
        taken = set(used)
        sample = random.sample(words, min(len(words), CONSIDERED + len(taken)))
        fresh = [word for word in sample if word not in taken]
        if not fresh:
            return None
        return Move(SUBMIT.name, min(fresh, key=lambda word: abs(len(word) - self.length)))
