"""A Monte Carlo search: play each plan out on the same sampled deals, and keep the cheapest."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, combinations
from math import comb
from random import Random
from typing import NamedTuple, TypeAlias

from tlm.games.game import Search
from tlm.games.hearts.bots import easy, masks, rollout
from tlm.games.hearts.bots.masks import QS, SUIT_OF, Mask, cards_of, mask_of, singles
from tlm.games.hearts.bots.rollout import Position, draw_noise, play_out, prize_at
from tlm.games.hearts.cards import DECK, RANKS, SEATS, Card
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

# How much less likely a player is to hold QS for having done each of these. Neither is proof.
SPARED_THE_QUEEN = 0.15
LED_A_LOW_SPADE = 0.4

Odds: TypeAlias = tuple[float, ...]  # Of holding a card, for each of the three opponents.
Share: TypeAlias = tuple[int, int, int]  # How many cards of a group each of them holds.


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
    usual = rollout.sensible(legal, dealer.unseen, prize_at(level), position.trick, position.top)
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
        kept ^= rollout.discard(kept, masks.ALL ^ hand, prize_at(level))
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
    points = rollout.score(level, taken)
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
