"""One deal of Hearts with no server, and the same deal in OpenSpiel."""

from collections.abc import Callable, Iterator
from random import Random

import pyspiel

from tlm.dictionary.lexicon import Dictionary
from tlm.games.hearts.cards import RANKS, SEATS, SUITS, Card
from tlm.games.hearts.events import SeatView
from tlm.games.hearts.rules import Hands, Hearts, dealing
from tlm.games.rules import Context, Move

# Of the standard game's four deals in a round of passes, the one with no pass.
NO_PASS = 3

# By OpenSpiel's action number.
SPIEL_CARDS = [rank + suit for rank in RANKS for suit in SUITS]

_CONTEXT = Context(0, Random(0), Dictionary([]))


class Table:
    """The real rules. `number` counts the deals before this one, which sets the pass."""

    def __init__(self, level: int | None, hands: Hands, number: int = 0) -> None:
        kind = "standard" if level is None else "levels"
        options = {"rules": kind, "level": level, "target": 100, "seconds": 60, "pace": 0}
        self.rules = Hearts(options)
        self.rules.scores = [0] * SEATS
        self._apply(dealing(level, number, hands))

    def view(self) -> SeatView | None:
        """What the next player to move sees, until the deal is over."""
        rules = self.rules
        if rules.results:
            return None
        if passing := rules.view(None)["passing"]:
            return {**rules.view(passing[0]), "you": passing[0]}
        if rules.turn is None:
            self._apply(rules.expire(_CONTEXT))
        return {**rules.view(rules.turn), "you": rules.turn}

    def views(self) -> Iterator[SeatView]:
        """Each view in turn. The caller makes a move after each."""
        return iter(self.view, None)

    def move(self, view: SeatView, cards: list[Card]) -> None:
        move = Move("PASS" if view["to_pass"] else "PLAY", " ".join(cards))
        self._apply(self.rules.decide(view["you"], move, _CONTEXT))

    def play(self, choose: Callable[[SeatView], list[Card]]) -> list[int]:
        """Finish the deal, and give each seat's points."""
        for view in self.views():
            self.move(view, choose(view))
        return self.rules.scores

    def _apply(self, events) -> None:
        for event in events:
            self.rules.apply(event, 0)


def spiel_deal(hands: Hands, pass_offset: int = 0, **parameters: bool) -> pyspiel.State:
    state = pyspiel.load_game("hearts", parameters).new_initial_state()
    state.apply_action_with_legality_check(pass_offset)
    spiel_play(state, [card for one_each in zip(*hands, strict=True) for card in one_each])
    return state


def spiel_play(state: pyspiel.State, cards: list[Card]) -> None:
    for card in cards:
        state.apply_action_with_legality_check(SPIEL_CARDS.index(card))
