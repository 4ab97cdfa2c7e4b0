"""How the word games' bots choose among the words that would do."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from random import Random

from tlm.games.game import SUBMIT
from tlm.games.rules import Move

CONSIDERED = 60  # Words that come to mind at once. It bounds the work, and varies the play.


@dataclass(frozen=True)
class Vocabulary:
    length: int  # The length that it likes best.
    paces: tuple[float, float]  # The least and the most time that it takes.

    def patience(self, random: Random) -> float:
        return random.uniform(*self.paces)

    def choose(self, words: Sequence[str], used: Collection[str], random: Random) -> Move | None:
        taken = set(used)
        sample = random.sample(words, min(len(words), CONSIDERED + len(taken)))
        fresh = [word for word in sample if word not in taken]
        if not fresh:
            return None
        return Move(SUBMIT.name, min(fresh, key=lambda word: abs(len(word) - self.length)))
