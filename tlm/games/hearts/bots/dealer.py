"""Sampling the hidden hands: deals that fit what one seat knows, the likelier ones more often."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple, TypeAlias

from tlm.games.hearts.bots import masks, weights
from tlm.games.hearts.bots.masks import QS, SUIT_OF, Mask, mask_of, singles
from tlm.games.hearts.cards import DECK, RANKS, SEATS, rank
from tlm.games.hearts.events import SeatView
from tlm.games.hearts.levels import LEVELS

HIGH_CARDS = mask_of(card for card in DECK if rank(card) >= RANKS.index("J"))
TOP_SPADES = mask_of(["QS", "KS", "AS"])

Clue: TypeAlias = tuple[int, Mask, float]  # A seat is this many times as likely to hold each card.


class Play(NamedTuple):
    """One card that has been played, with what its player could see."""

    seat: int
    card: Mask
    top: Mask  # What was winning the trick before it; empty for a lead.
    trick: Mask  # The cards before it in its trick.
    gathered: Mask  # The cards of earlier tricks.


def _plays(view: SeatView) -> Iterator[Play]:
    tricks = [(old["leader"], old["cards"]) for old in view["tricks"]]
    if 0 < len(view["trick"]) < SEATS:
        tricks.append((view["trick"][0]["seat"], [play["card"] for play in view["trick"]]))
    gathered = 0
    for leader, cards in tricks:
        top = trick = 0
        for place, name in enumerate(cards):
            card = mask_of([name])
            yield Play((leader + place) % SEATS, card, top, trick, gathered)
            top = max(top, card & SUIT_OF[top or card])
            trick |= card
        gathered |= trick


def _possible(view: SeatView, plays: Sequence[Play]) -> list[Mask]:
    """For each seat, the cards that it could still hold, given the rules and the play so far."""
    level = LEVELS[view["level"]]
    possible = [masks.ALL] * SEATS
    for seat, card, top, _, gathered in plays:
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


def _move(play: Play) -> str:
    """The name of a play in weights.CLUES."""
    last = play.trick.bit_count() == SEATS - 1
    if not play.top:
        return "led"
    if not play.card & SUIT_OF[play.top]:
        return "discarded"
    if play.card > play.top:
        return "won" if last else "overtook"
    return "ducked needlessly" if last and not play.trick & masks.PENALTIES else "ducked"


def _clues_from(seat: int, move: str, card: Mask, top: Mask, gone: Mask) -> Iterator[Clue]:
    """What one move suggests. For example, most players duck with their highest losing card."""
    suit, top_spades = SUIT_OF[card], 0 if gone & QS else TOP_SPADES
    low, high = sorted([card, top & suit or card])
    if suit & top_spades:
        kind = "high spade" if card >= QS or high > QS else "low spade"
    else:
        kind = "heart" if suit == masks.HEARTS else "plain"
    same = suit & ~top_spades
    groups = (
        same & (low - 1),
        same & -low & (high - 1),
        same & -high,
        # The first trick says little about QS, since the standard rules keep her out of it.
        top_spades & QS if move == "passed" or gone.bit_count() >= SEATS else 0,
        top_spades & ~QS,
        HIGH_CARDS & ~suit & ~top_spades,
    )
    for cards, odds in zip(groups, weights.CLUES[move, kind], strict=True):
        yield seat, cards, odds


def _clues(view: SeatView, plays: Sequence[Play]) -> Iterator[Clue]:
    if view["pass_to"] is not None and view["received"]:
        giver = (2 * view["you"] - view["pass_to"]) % SEATS
        for card in singles(mask_of(view["received"])):
            yield from _clues_from(giver, "passed", card, top=0, gone=0)
        groups = QS, TOP_SPADES ^ QS, HIGH_CARDS ^ TOP_SPADES
        for cards, odds in zip(groups, weights.RECEIVER[3:], strict=True):
            yield view["pass_to"], cards, odds
    for play in plays[1:]:  # The opening lead is usually forced.
        if play.seat != view["you"]:
            gone = play.gathered | play.trick
            yield from _clues_from(play.seat, _move(play), play.card, play.top, gone)


class Dealer:
    """A sampler of the hidden hands. It draws a fitting deal directly, without rejection.

    Each opponent has odds of holding each unseen card, which are 0 where a rule forbids it. A deal
    is drawn with a chance in proportion to the product of its cards' odds. To do that and still
    fill the hands exactly, the weight of all the ways to deal the remaining cards is found first,
    by dynamic programming.
    """

    def __init__(self, view: SeatView) -> None:
        plays = list(_plays(view))
        self._you, self._hand = view["you"], mask_of(view["hand"])
        self.unseen = masks.ALL ^ self._hand ^ sum(play.card for play in plays)
        cards = singles(self.unseen)
        odds = [{card: float(card & may != 0) for card in cards} for may in _possible(view, plays)]
        for seat, group, factor in _clues(view, plays):
            for card in singles(group & self.unseen):
                odds[seat][card] *= factor
        first, second, third = (seat for seat in range(SEATS) if seat != self._you)
        self._room = [len(RANKS) - sum(p.seat == seat for p in plays) for seat in (first, second)]
        # ways[a][b] is the weight of all deals of the cards so far that give a of them to the first
        # opponent, b to the second, and the rest to the third.
        ways = [[0.0] * (self._room[1] + 1) for _ in range(self._room[0] + 1)]
        ways[0][0] = 1.0
        # For each card, by a and b: the chances that it goes to the first, and to either of them.
        self._steps: list[tuple[Mask, list[list[tuple[float, float]]]]] = []
        for card in cards:
            before, ways = ways, [row.copy() for row in ways]
            chances = [[(0.0, 0.0)] * len(row) for row in ways]
            to_first, to_second, to_third = odds[first][card], odds[second][card], odds[third][card]
            for a, row in enumerate(before):
                for b, weight in enumerate(row):
                    one = to_first * before[a - 1][b] if a else 0.0
                    two = one + to_second * row[b - 1] if b else one
                    ways[a][b] = total = two + to_third * weight
                    if total:
                        chances[a][b] = one / total, two / total
            self._steps.append((card, chances))
        self._steps.reverse()

    def deal(self, random: Random) -> list[Mask]:
        """All four hands, by seat."""
        a, b = self._room
        first = second = 0
        for card, chances in self._steps:
            roll, (one, two) = random.random(), chances[a][b]
            if roll < one:
                first |= card
                a -= 1
            elif roll < two:
                second |= card
                b -= 1
        hands = [first, second, self.unseen ^ first ^ second]
        hands.insert(self._you, self._hand)
        return hands
