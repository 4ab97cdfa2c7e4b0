"""A Monte Carlo search: play each plan out on the same sampled deals, and keep the cheapest."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import NamedTuple, TypeAlias

from tlm.games.game import Search
from tlm.games.hearts.bots import easy, masks, passing, rollout
from tlm.games.hearts.bots.dealer import Dealer as Dealer
from tlm.games.hearts.bots.goal import cost_for
from tlm.games.hearts.bots.masks import QS, SUIT_OF, Mask, cards_of, mask_of, singles
from tlm.games.hearts.bots.rollout import Position, draw_noise, play_out, prize_at, score
from tlm.games.hearts.cards import DECK, SEATS, Card
from tlm.games.hearts.events import SeatView
from tlm.games.hearts.levels import LEVELS, Level
from tlm.games.rules import Move

# The work for one move, counted in cards played late in a rollout. Unlike a time limit, a count
# makes the search repeatable.
BUDGET = 22_000
DEAL_OVERHEAD = 10  # Sampling a deal costs as much as playing this many cards,
PASS_OVERHEAD = 80  # and guessing the passes in it as much as this many.
# The most deals to sample in one round. Late in a deal, few different ones are possible.
ENOUGH_DEALS = 400

# Handicaps, in points. Without them the luckiest plan in a small sample beats the soundest.
UNUSUAL = 0.2  # For a card that the rollout policy would not have chosen.
# For a pass: per unit by which the hand that it keeps is worth less than the best one.
POINTS_FOR_WORTH = 0.15
MOON_DOUBT = 10.0  # For shooting: alert opponents stop it more often than simulated ones.

PASS_SHORTLIST = 7


class Plan(NamedTuple):
    """A move, and whether the rest of the deal is played for the moon."""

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
    me, position, dealer, cost = view["you"], Position.of(view), Dealer(view), cost_for(view)
    level, legal = position.level, mask_of(view["legal"])
    usual = rollout.usual_card(position, mask_of(view["hand"]), legal, dealer.unseen)
    choices = _distinct(level, legal, dealer.unseen | position.trick, usual)
    if len(choices) == 1:
        return cards_of(usual)[0]
    handicaps = {Plan(card): UNUSUAL * (card != usual) for card in choices}
    if level.moon and not (sum(position.taken) ^ position.taken[me]) & masks.PENALTIES:
        handicaps |= {Plan(card, shoots=True): MOON_DOUBT for card in choices}
    starts = {card: position.after(card) for card in choices}

    def trial(candidates: Sequence[Plan]) -> list[float]:
        hands, noise = dealer.deal(random), draw_noise(random)
        return [
            cost(tuple(score(level, play_out(starts[card], hands, noise, me, shoots))))
            for card, shoots in candidates
        ]

    best = _successive_halving(handicaps, trial, SEATS * len(view["hand"]), DEAL_OVERHEAD)
    return cards_of(best.cards)[0]


def choose_pass(view: SeatView, random: Random) -> list[Card]:
    me, level, dealer, cost = view["you"], LEVELS[view["level"]], Dealer(view), cost_for(view)
    assert view["pass_to"] is not None
    hand, count, offset = mask_of(view["hand"]), view["to_pass"], view["pass_to"] - me
    shortlist = passing.ranked(level, hand, count)[:PASS_SHORTLIST]
    most = shortlist[0][0]
    handicaps = {Plan(cards): POINTS_FOR_WORTH * (most - worth) for worth, cards in shortlist}
    if level.moon:
        handicaps[Plan(passing.for_the_moon(hand, count), shoots=True)] = MOON_DOUBT

    def trial(candidates: Sequence[Plan]) -> list[float]:
        dealt, noise = dealer.deal(random), draw_noise(random)
        passes = [passing.likely(level, cards, count) for cards in dealt]
        costs = []
        for cards, shoots in candidates:
            passes[me] = cards
            hands = [dealt[s] ^ passes[s] | passes[(s - offset) % SEATS] for s in range(SEATS)]
            opener = next(seat for seat in range(SEATS) if hands[seat] & masks.TWO_OF_CLUBS)
            taken = play_out(Position(level, opener), hands, noise, me, shoots)
            costs.append(cost(tuple(score(level, taken))))
        return costs

    best = _successive_halving(handicaps, trial, len(DECK), DEAL_OVERHEAD + PASS_OVERHEAD)
    return cards_of(best.cards)


def _distinct(level: Level, legal: Mask, others: Mask, usual: Mask) -> list[Mask]:
    """One card from each run of equivalent cards: same points, and none of `others` between."""
    special = QS | prize_at(level) | (masks.QH if level.both_queens else 0)
    runs = {
        (SUIT_OF[card], others & (card - 1), card & special): card
        for card in [*singles(legal), usual]  # `usual` goes last, so it represents its run.
    }
    return list(runs.values())


def _successive_halving(
    handicaps: Mapping[Plan, float], trial: Trial, cards_left: int, overhead: int
) -> Plan:
    """Share the budget between rounds, and drop the worse half of the plans after each."""
    plans = list(handicaps)
    rounds = (len(plans) - 1).bit_length()
    totals = dict.fromkeys(plans, 0.0)
    # Early cards cost more, since fewer of them are forced.
    one_rollout = cards_left + cards_left**2 // len(DECK)
    for _ in range(rounds):
        work = len(plans) * one_rollout + overhead
        for _ in range(min(BUDGET // rounds // work, ENOUGH_DEALS)):
            for plan, cost in zip(plans, trial(plans), strict=True):
                totals[plan] += cost + handicaps[plan]
        plans = sorted(plans, key=totals.__getitem__)[: (len(plans) + 1) // 2]
    return plans[0]
