"""Word Chain's bots, and its entry in the catalogue."""

from random import Random

from tlm.games.chain import wording
from tlm.games.chain.rules import ChainView, WordChain
from tlm.games.game import SUBMIT, Game, TournamentFormat
from tlm.games.guess import WORD_STATISTICS, WordBot
from tlm.games.options import Option, number
from tlm.games.rules import Context, Move


class ChainBot(WordBot):
    """A bot that plays a common word on its turn."""

    def patience(self, view: ChainView, random: Random) -> float | None:
        return random.uniform(*self.paces) if view["turn"] == view["you"] else None

    def move(self, view: ChainView, context: Context) -> Move | None:
        if view["turn"] != view["you"]:
            return None
        words = context.dictionary.common.starting_with(view["letter"] or "")
        return self.choose(words, view["chain"], context.random)


WORD_CHAIN = Game(
    key="chain",
    title="Word Chain",
    min_seats=2,
    max_seats=5,
    rules=WordChain,
    wording=wording,
    verbs=(SUBMIT,),
    own_options=(
        number("target", 50, 1, 100_000, whole=True, label="Points to win"),
        number("seconds", 30, 0.1, 3600, label="Seconds for a turn"),
        Option("even", False, "even", label="Everyone gets as many turns", only_if_given=True),
    ),
    # Easy is too slow for the speed bonus, so anyone who knows five-letter words outscores it.
    bots={"easy": ChainBot(length=4, paces=(5.5, 8)), "hard": ChainBot(length=12, paces=(1, 2))},
    statistics=WORD_STATISTICS,
    rated=True,
    bare_guesses=True,
    allows_lookups=False,
    tournament=TournamentFormat(settle=lambda options: options | {"even": True}),
)
