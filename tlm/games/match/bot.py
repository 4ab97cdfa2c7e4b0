"""The race's bots. Both keep to common words."""

from dataclasses import dataclass
from random import Random

from tlm.games.rules import Context, Move, View
from tlm.games.vocabulary import Vocabulary


@dataclass(frozen=True)
class RaceBot:
    vocabulary: Vocabulary

    def patience(self, view: View, random: Random) -> float | None:
        return None if view["listed"] else self.vocabulary.patience(random)

    def search(self, view: View) -> None:
        return None

    def move(self, view: View, context: Context) -> Move | None:
        if view["listed"]:
            return None
        words = context.dictionary.common.containing(view["substring"])
        return self.vocabulary.choose(words, view["found"], context.random)


EASY = RaceBot(Vocabulary(length=4, paces=(10, 16)))  # About four words a minute.
HARD = RaceBot(Vocabulary(length=6, paces=(2, 4)))
