"""Word Chain's bots. Both keep to common words."""

from dataclasses import dataclass
from random import Random

from tlm.games.rules import Context, Move, View
from tlm.games.vocabulary import Vocabulary


@dataclass(frozen=True)
class ChainBot:
    vocabulary: Vocabulary

    def patience(self, view: View, random: Random) -> float | None:
        return self.vocabulary.patience(random) if view["turn"] == view["you"] else None

    def search(self, view: View) -> None:
        return None

    def move(self, view: View, context: Context) -> Move | None:
        if view["turn"] != view["you"]:
            return None
        words = context.dictionary.common.starting_with(view["letter"] or "")
        return self.vocabulary.choose(words, view["chain"], context.random)


# Too slow for the speed bonus, so anyone who knows five-letter words outscores it.
EASY = ChainBot(Vocabulary(length=4, paces=(5.5, 8)))
HARD = ChainBot(Vocabulary(length=12, paces=(1, 2)))
