"""A Monte Carlo search: play each plan out on the same sampled deals, and keep the cheapest."""

from collections.abc import Callable, Sequence
from itertools import combinations
from random import Random
from typing import NamedTuple, TypeAlias

from tlm.games.game import Search
from tlm.games.hearts.bots import easy, masks
from tlm.games.hearts.bots.masks import QS, SUIT_OF, Mask, cards_of, mask_of, singles
from tlm.games.hearts.bots.rollout import (
    Position,
    discard,
    draw_noise,
    play_out,
    prize_at,
    score,
    sensible,
)
from tlm.games.hearts.bots.sampling import Dealer
from tlm.games.hearts.cards import DECK, SEATS, Card
from tlm.games.hearts.events import SeatView
from tlm.games.hearts.levels import LEVELS, Level
from tlm.games.rules import Move

# The cards played in rollouts for one move. Unlike a time limit, it makes the search repeatable.
BUDGET = 40_000
ROLLOUT_OVERHEAD = 6  # Setting up and scoring a rollout costs as much as playing this many cards,
PASS_OVERHEAD = 15  # exchanging the passes as much as this many,
DEAL_OVERHEAD = 30  # and sampling a deal as much as this many.
ENOUGH_DEALS = 400  # For one round. Near the end of a deal there are few to tell apart.

# Handicaps, in points. Without them the luckiest plan in a small sample beats the soundest.
UNUSUAL = 0.3  # For a plan that the rollout policy would not have chosen.
MOON_DOUBT = 10.0  # For shooting: real opponents stop it more often than simulated ones.

PASS_SHORTLIST = 5


class Plan(NamedTuple):
    cards: Mask  # To play or to pass.
    shoots: bool = False


# Samples one deal, and gives what each plan costs in it.
Trial: TypeAlias = Callable[[Sequence[Plan]], list[float]]


class HardBot(easy.EasyBot):
    """A bot that searches when it has a choice, and plays as EasyBot if no search can be run."""

    def search(self, view: SeatView) -> Search[SeatView] | None:
        return _search if view["to_pass"] or len(view["legal"]) > 1 else None


def _search(view: SeatView, random: Random) -> Move:
    if view["to_pass"]:
        return Move("PASS", " ".join(choose_pass(view, random)))
    return Move("PLAY", choose_card(view, random))


def choose_card(view: SeatView, random: Random) -> Card:
    me, position, dealer = view["you"], Position.of(view), Dealer(view)
    level, legal = position.level, mask_of(view["legal"])
    usual = sensible(legal, dealer.unseen, prize_at(level), position.trick, position.top)
    choices = _distinct(level, legal, dealer.unseen | position.trick, usual)
    if len(choices) == 1:
        return cards_of(usual)[0]
    plans = [Plan(card) for card in choices]
    if level.moon and not (sum(position.taken) ^ position.taken[me]) & masks.PENALTIES:
        plans += [Plan(card, shoots=True) for card in choices]
    starts = {card: position.after(card) for card in choices}

    def trial(candidates: Sequence[Plan]) -> list[float]:
        hands, noise = dealer.deal(random), draw_noise(random)
        return [
            _cost(level, me, play_out(starts[card], hands, noise, me, shoots))
            for card, shoots in candidates
        ]

    return cards_of(
        _successive_halving(plans, Plan(usual), trial, SEATS * len(view["hand"])).cards
    )[0]


def choose_pass(view: SeatView, random: Random) -> list[Card]:
    me, level, dealer = view["you"], LEVELS[view["level"]], Dealer(view)
    assert view["pass_to"] is not None
    count, offset = view["to_pass"], view["pass_to"] - view["you"]

    def trial(candidates: Sequence[Plan]) -> list[float]:
        dealt, noise = dealer.deal(random), draw_noise(random)
        passes = [_worst(level, cards, count) for cards in dealt]
        costs = []
        for cards, shoots in candidates:
            passes[me] = cards
            hands = [dealt[s] ^ passes[s] | passes[(s - offset) % SEATS] for s in range(SEATS)]
            opener = next(seat for seat in range(SEATS) if hands[seat] & masks.TWO_OF_CLUBS)
            taken = play_out(Position(level, opener), hands, noise, me, shoots)
            costs.append(_cost(level, me, taken))
        return costs

    usual = Plan(mask_of(easy.choose_pass(view)))
    return cards_of(
        _successive_halving(_passes(view), usual, trial, len(DECK) + PASS_OVERHEAD).cards
    )


def _distinct(level: Level, legal: Mask, others: Mask, usual: Mask) -> list[Mask]:
    """One card from each run that plays alike: equal in points, with none of `others` between."""
    special = QS | prize_at(level) | (masks.QH if level.both_queens else 0)
    runs = {
        (SUIT_OF[card], others & (card - 1), card & special): card
        for card in [*singles(legal), usual]  # Last, so that it stands for its run.
    }
    return list(runs.values())


def _worst(level: Level, hand: Mask, count: int) -> Mask:
    """The cards that the rollout policy would discard first."""
    kept = hand
    for _ in range(count):
        kept ^= discard(kept, masks.ALL ^ hand, prize_at(level))
    return hand ^ kept


def _passes(view: SeatView) -> list[Plan]:
    """The passes worth trying: dangerous cards, whole suits, and what would spoil a moon."""
    level, hand, count = LEVELS[view["level"]], mask_of(view["hand"]), view["to_pass"]
    shortlist = [mask_of([card]) for card in easy.choose_pass(view | {"to_pass": PASS_SHORTLIST})]
    passes = [*map(sum, combinations(shortlist, count)), _worst(level, hand, count)]
    for suit in masks.SUIT_MASKS:
        if (spare := count - (hand & suit).bit_count()) >= 0:
            passes.append(hand & suit | sum([card for card in shortlist if card & ~suit][:spare]))
    plans = [Plan(cards) for cards in dict.fromkeys(passes)]
    if level.moon:
        by_losers = sorted(singles(hand), key=lambda c: -(SUIT_OF[c] & ~hand & -c).bit_count())
        plans.append(Plan(sum(by_losers[:count]), shoots=True))
    return plans


def _cost(level: Level, me: int, taken: Sequence[Mask]) -> float:
    """Our points less the mean of the others', since a match is won by the difference."""
    points = score(level, taken)
    return points[me] - (sum(points) - points[me]) / (SEATS - 1)


def _successive_halving(plans: list[Plan], usual: Plan, trial: Trial, cards_left: int) -> Plan:
    """Share the budget between rounds, and drop the worse half of the plans after each."""
    rounds = (len(plans) - 1).bit_length()
    handicaps = {plan: MOON_DOUBT * plan.shoots + UNUSUAL * (plan != usual) for plan in plans}
    totals = dict.fromkeys(plans, 0.0)
    for _ in range(rounds):
        work = len(plans) * (cards_left + ROLLOUT_OVERHEAD) + DEAL_OVERHEAD
        for _ in range(min(BUDGET // rounds // work, ENOUGH_DEALS)):
            for plan, cost in zip(plans, trial(plans), strict=True):
                totals[plan] += cost + handicaps[plan]
        plans = sorted(plans, key=totals.__getitem__)[: (len(plans) + 1) // 2]
    return plans[0]
