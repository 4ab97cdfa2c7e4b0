"""How a rollout chooses each card: quickly, and knowing only what a player at the table would.

A few cards are considered. Each gets a score, the sum of its features times the numbers in
weights.py, and is played with a chance in proportion to exp(score). The same few holdings come up
again and again in a search, so the scores are cached.

In every function, `unseen` is the cards in the other three hands and `top` is the card that is
winning the trick. `voids` is the suits that a player still to play has shown a void in. `roll` is a
random number from 0 to 1, or None for the best card.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import comb, exp
from operator import mul
from typing import TypeAlias

from tlm.games.hearts.bots import weights
from tlm.games.hearts.bots.masks import (
    CLUBS,
    DIAMONDS,
    HEARTS,
    PENALTIES,
    QS,
    SPADES,
    SUIT_MASKS,
    SUIT_OF,
    Mask,
    highest,
    lowest,
)
from tlm.games.hearts.cards import RANKS, SEATS

CACHED = 1 << 15  # The size of the caches keyed by counts of cards. It bounds a worker's memory.
# The size of the caches keyed by exact cards. Those seldom recur after one search, and a small
# cache is faster.
RECENT = 1 << 12

UNSEEN, HELD, PLAYED = range(3)  # Where QS is, for the player who is choosing.
NO_RISK, SOME_ABOVE_QUEEN, ALL_ABOVE_QUEEN, LONE_QUEEN = range(4)  # What that player's spades are.

# For each suit, its column of the weights, by where QS is.
COLUMNS = {CLUBS: (0, 1, 2), DIAMONDS: (0, 1, 2), HEARTS: (3, 4, 5), SPADES: (6, 7, 2)}
LEAD, DISCARD, FOLLOW = (
    list(zip(*table, strict=True)) for table in (weights.LEAD, weights.DISCARD, weights.FOLLOW)
)

Option: TypeAlias = tuple[float, Mask]  # exp(score), and the card.


def _chance_to_win(unseen: int, lower: int) -> float:
    """The chance that none of three players holds only higher cards of the suit led."""

    def all_forced(players: int) -> float:
        each_has_higher: float = sum(
            (-1) ** without * comb(players, without) * (1 - without / 3) ** (unseen - lower)
            for without in range(players + 1)
        )
        return (1 - players / 3) ** lower * each_has_higher

    return 1 - 3 * all_forced(1) + 3 * all_forced(2) - all_forced(3)


# By the number of unseen cards in the suit, then by how many of those are lower.
WINS = [[_chance_to_win(n, lower) for lower in range(n + 1)] for n in range(len(RANKS))]


def _weigh(column: Sequence[float], features: Sequence[float]) -> float:
    return exp(sum(map(mul, column, features)))


@lru_cache(CACHED)
def _weights(
    leading: bool,
    column: int,
    held: int,
    unseen: int,
    below_lowest: int,
    below_highest: int,
    void_shown: bool,
    spades: int,
) -> tuple[float, float]:
    """The weights for playing a suit's lowest card and its highest, from counts of cards."""
    table = (LEAD if leading else DISCARD)[column]
    void = 1 if void_shown or unseen < 3 else 3 * (2 / 3) ** unseen - 3 * (1 / 3) ** unseen

    def weight(high: bool, below: int) -> float:
        wins = WINS[unseen][below]
        features = (
            1,
            high,
            wins,
            wins * void,
            void,
            unseen == 0,
            held == 1,
            held == 2,
            held / 4,
            unseen / 8,
            below / (unseen or 1),
            0 if high else WINS[unseen][below_highest],
            WINS[unseen][below_lowest] if high else 0,
            void if high else 0,
            spades == ALL_ABOVE_QUEEN or (spades == SOME_ABOVE_QUEEN and high),
            spades == SOME_ABOVE_QUEEN and not high,
            wins if spades == LONE_QUEEN else 0,
        )
        return _weigh(table, features)

    return weight(False, below_lowest) if leading else 0, weight(True, below_highest)


@lru_cache(RECENT)
def _options(leading: bool, held: Mask, unseen: Mask, queen: int, void: Mask) -> tuple[Option, ...]:
    """The cards of one suit to consider: its highest, and for a lead its lowest too."""
    rest = held & ~QS or held
    low, high = rest & -rest, 1 << rest.bit_length() - 1
    if high < QS or queen == PLAYED:
        spades = NO_RISK
    else:
        spades = LONE_QUEEN if low == QS else ALL_ABOVE_QUEEN if low > QS else SOME_ABOVE_QUEEN
    of_low, of_high = _weights(
        leading,
        COLUMNS[SUIT_OF[low]][queen],
        held.bit_count(),
        unseen.bit_count(),
        (unseen & (low - 1)).bit_count(),
        (unseen & (high - 1)).bit_count(),
        void != 0,
        spades,
    )
    if not leading:
        return ((of_high, high),)
    return ((of_low, low),) if low == high else ((of_low, low), (of_high, high))


def lead_or_discard(
    leading: bool, legal: Mask, unseen: Mask, queen: int, voids: Mask, roll: float | None
) -> Mask:
    """Choose among all the suits. A discard is always QS, if that is allowed."""
    if not leading and legal & QS:
        return QS
    options: tuple[Option, ...] = ()
    for suit in SUIT_MASKS:
        if held := legal & suit:
            options += _options(leading, held, unseen & suit, queen, voids & suit)
    if roll is None:
        return max(options)[1]
    total = 0.0
    for weight, _ in options:
        total += weight
    roll *= total
    for weight, card in options:
        roll -= weight
        if roll < 0:
            return card
    return options[-1][1]


@lru_cache(CACHED)
def _chance_of_high(
    column: int,
    held: int,
    unseen: int,
    below_lowest: int,
    below_highest: int,
    void_shown: bool,
    played: int,
    can_duck: bool,
    has_hearts: bool,
    has_queen: bool,
) -> float:
    """The chance of following with the highest card, and not with the safest."""
    last = played == SEATS - 1
    void = 1 if void_shown else 1 - (1 - (2 / 3) ** unseen) ** (SEATS - 1 - played)
    low_wins, high_wins = WINS[unseen][below_lowest], WINS[unseen][below_highest]
    features = (
        1,
        can_duck,
        last,
        can_duck and last,
        played == 2,
        can_duck and has_hearts and not has_queen,
        has_queen and (can_duck or not last),
        void,
        void * can_duck,
        low_wins,
        low_wins * can_duck,
        high_wins,
        held == 2,
        unseen / 8,
        0 if can_duck else void * (high_wins - low_wins),
        unseen == 0,
        held / 4,
    )
    odds = _weigh(FOLLOW[column], features)
    return odds / (1 + odds)


def follow(
    legal: Mask, unseen: Mask, queen: int, voids: Mask, roll: float | None, trick: Mask, top: Mask
) -> Mask:
    """Shed the highest card, or play the safest: the highest that loses, or else the lowest."""
    suit, held, played = SUIT_OF[top], legal.bit_count(), trick.bit_count()
    unseen &= suit
    if legal & QS:
        if top > QS or legal == QS:
            return QS
        legal ^= QS
    elif unseen & QS and played < SEATS - 1 and top < QS:
        legal = legal & (QS - 1) or legal  # QS might be dropped on the ace or king.
    # `highest` and `lowest` are written out, to save the calls.
    high, low, ducks = 1 << legal.bit_length() - 1, legal & -legal, legal & (top - 1)
    if high < top or high == low:
        return high
    chance = _chance_of_high(
        COLUMNS[suit][queen],
        held,
        unseen.bit_count(),
        (unseen & (low - 1)).bit_count(),
        (unseen & (high - 1)).bit_count(),
        voids & suit != 0,
        played,
        ducks != 0,
        trick & HEARTS != 0,
        trick & QS != 0,
    )
    if (0.5 if roll is None else roll) < chance:
        return high
    return 1 << ducks.bit_length() - 1 if ducks else low


def for_prize(legal: Mask, unseen: Mask, prize: Mask, trick: Mask, top: Mask) -> Mask:
    """The cards left to choose from while `prize`, which is QC at Level III, can still be won."""
    following = trick and legal & SUIT_OF[top]
    if following and trick & prize and legal > top and not trick & QS:
        return highest(legal)
    if legal & prize and (not trick or (following and top < prize and not trick & QS)):
        if unseen & CLUBS < prize or trick.bit_count() == SEATS - 1:
            return prize
        if not trick:
            return legal & ~CLUBS or legal & ~prize  # The small clubs protect her, so keep them.
    if prize & (legal | unseen):
        return legal & ~(CLUBS & -prize) or legal & ~prize  # Keep the cards that can win her.
    return legal


def shoot(legal: Mask, unseen: Mask, trick: Mask, top: Mask) -> Mask:
    """Play to take every penalty."""

    def beaten_by(card: Mask) -> int:
        return (unseen & SUIT_OF[card] & -card).bit_count()

    def lead_order(card: Mask) -> tuple[int, bool, int]:
        # Hearts come last, since they give the plan away.
        return beaten_by(card), bool(card & HEARTS), -(legal & SUIT_OF[card]).bit_count()

    if not trick:
        return min([highest(legal & suit) for suit in SUIT_MASKS if legal & suit], key=lead_order)
    if not legal & SUIT_OF[top]:
        spare = legal & ~PENALTIES or legal
        return max([lowest(spare & suit) for suit in SUIT_MASKS if spare & suit], key=beaten_by)
    if winners := legal & -top:
        return lowest(winners) if trick.bit_count() == 3 else highest(winners)
    return lowest(legal & ~QS or legal)
