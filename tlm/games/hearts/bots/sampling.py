"""Guessing the hidden hands: deals that fit everything one seat knows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import comb
from random import Random
from typing import NamedTuple, TypeAlias

from tlm.games.hearts.bots import masks
from tlm.games.hearts.bots.masks import QS, SUIT_OF, Mask, mask_of, singles
from tlm.games.hearts.cards import RANKS, SEATS
from tlm.games.hearts.events import SeatView
from tlm.games.hearts.levels import LEVELS

# How much less likely a player is to hold QS for having done each of these. Neither is proof.
SPARED_THE_QUEEN = 0.15
LED_A_LOW_SPADE = 0.4

Odds: TypeAlias = tuple[float, ...]  # Of holding a card, for each of the three opponents.
Share: TypeAlias = tuple[int, int, int]  # How many cards of a group each of them holds.


class Play(NamedTuple):
    seat: int
    card: Mask
    top: Mask  # What was winning the trick before it; empty for a lead.
    gathered: Mask  # The cards of earlier tricks.


def _plays(view: SeatView) -> Iterator[Play]:
    tricks = [(trick["leader"], trick["cards"]) for trick in view["tricks"]]
    if 0 < len(view["trick"]) < SEATS:
        tricks.append((view["trick"][0]["seat"], [play["card"] for play in view["trick"]]))
    gathered = 0
    for leader, cards in tricks:
        top = 0
        for place, name in enumerate(cards):
            card = mask_of([name])
            yield Play((leader + place) % SEATS, card, top, gathered)
            top = max(top, card & SUIT_OF[top or card])
        gathered |= mask_of(cards)


def _possible(view: SeatView, plays: Sequence[Play]) -> list[Mask]:
    """For each seat, the cards that no rule says it lacks."""
    level = LEVELS[view["level"]]
    possible = [masks.ALL] * SEATS
    for seat, card, top, gathered in plays:
        if top and not card & SUIT_OF[top]:
            possible[seat] &= ~SUIT_OF[top]
            if level.strict_first_trick and not gathered and card & masks.PENALTIES:
                possible[seat] &= masks.PENALTIES
        elif (
            level.hearts_must_break
            and not top
            and card & masks.HEARTS
            and not gathered & masks.PENALTIES
        ):
            possible[seat] &= masks.HEARTS
    for seat in range(SEATS):
        if seat != view["pass_to"]:
            possible[seat] &= ~mask_of(view["passed"])
        if plays and seat != plays[0].seat:
            possible[seat] &= ~masks.TWO_OF_CLUBS  # Its holder opens, though not always with it.
    return possible


def _queen_odds(view: SeatView, plays: Sequence[Play]) -> list[float]:
    odds = [1.0] * SEATS
    strict = LEVELS[view["level"]].strict_first_trick
    for seat, card, top, gathered in plays:
        if not top:
            if card & masks.SPADES and card < QS:
                odds[seat] *= LED_A_LOW_SPADE
        elif (top > QS or not card & SUIT_OF[top]) and (gathered or not strict):
            odds[seat] *= SPARED_THE_QUEEN
    return odds


def _sharings(
    groups: Sequence[tuple[Odds, list[Mask]]], room: Sequence[int]
) -> Iterator[tuple[tuple[Share, ...], float]]:
    """Each way to share out the groups that fills the hands, and the weight of all such deals."""
    if not groups:
        yield (), 1.0
        return
    odds, cards = groups[0]
    size = len(cards)
    most_a, most_b, most_c = (room[n] if odds[n] else 0 for n in range(3))
    for a in range(max(0, size - most_b - most_c), min(size, most_a) + 1):
        for b in range(max(0, size - a - most_c), min(size - a, most_b) + 1):
            c = size - a - b
            ways = comb(size, a) * comb(size - a, b) * odds[0] ** a * odds[1] ** b * odds[2] ** c
            for rest, weight in _sharings(groups[1:], (room[0] - a, room[1] - b, room[2] - c)):
                yield ((a, b, c), *rest), ways * weight


class Dealer:
    """A sampler of the hidden hands. It draws a fitting deal directly, without rejection.

    Cards that could be in the same hands form a group. A deal first draws how many of each group
    go to each opponent, and then which. So all fitting deals are equally likely, QS's odds aside.
    """

    def __init__(self, view: SeatView) -> None:
        plays = list(_plays(view))
        possible, queen_odds = _possible(view, plays), _queen_odds(view, plays)
        self._hand = mask_of(view["hand"])
        self._opponents = [seat for seat in range(SEATS) if seat != view["you"]]
        self.unseen = masks.ALL ^ self._hand ^ sum(play.card for play in plays)
        by_odds: dict[Odds, list[Mask]] = defaultdict(list)
        for card in singles(self.unseen):
            odds = queen_odds if card == QS else [1.0] * SEATS
            by_odds[tuple(odds[s] * bool(possible[s] & card) for s in self._opponents)].append(card)
        # The freest group goes last, where it has only to fill what room is left.
        groups = sorted(by_odds.items(), key=lambda group: (-group[0].count(0), len(group[1])))
        room = [len(RANKS) - sum(play.seat == seat for play in plays) for seat in self._opponents]
        self._groups = [cards for _, cards in groups]
        self._sharings, weights = zip(*_sharings(groups, room), strict=True)
        self._cumulative = list(accumulate(weights))

    def deal(self, random: Random) -> list[Mask]:
        """All four hands, by seat."""
        hands = [0 if seat in self._opponents else self._hand for seat in range(SEATS)]
        first, second, third = self._opponents
        (sharing,) = random.choices(self._sharings, cum_weights=self._cumulative)
        for cards, (a, b, _) in zip(self._groups, sharing, strict=True):
            random.shuffle(cards)
            hands[first] |= sum(cards[:a])
            hands[second] |= sum(cards[a : a + b])
            hands[third] |= sum(cards[a + b :])
        return hands
