"""Judging a pass without a search, by the cards that it keeps."""

from functools import lru_cache
from itertools import combinations

from tlm.games.hearts.bots import policy, weights
from tlm.games.hearts.bots.masks import (
    ALL,
    CLUBS,
    DIAMONDS,
    HEARTS,
    QC,
    QS,
    SPADES,
    SUIT_MASKS,
    SUIT_OF,
    Mask,
    singles,
)
from tlm.games.hearts.cards import RANKS
from tlm.games.hearts.levels import Level

ROWS = {CLUBS: 0, DIAMONDS: 0, HEARTS: 1, SPADES: 2}  # Each suit's row in the weights.
TOP_CLUBS = CLUBS & -QC
# The weights are for the standard rules. At Level III, QC and each club above her add this much.
TOP_CLUB_WORTH = 8.0


@lru_cache(policy.RECENT)
def _worth(suit: Mask, held: Mask) -> float:
    row = ROWS[suit]
    ranks = [(card.bit_length() - 1) % len(RANKS) for card in singles(held)]
    worth = sum(weights.KEPT_CARD[row][rank] for rank in ranks)
    worth += weights.KEPT_LENGTH[row][min(len(ranks), 6)]
    if len(ranks) > 1:
        worth += weights.KEPT_LOWEST[row][ranks[0]]
    if held >= QS:
        guards = min((held & (QS - 1)).bit_count(), 5)
        worth += (weights.KEPT_QUEEN if held & QS else weights.KEPT_ACE_OR_KING)[guards]
    return worth


def ranked(level: Level, hand: Mask, count: int) -> list[tuple[float, Mask]]:
    """Every possible pass, best first, as (the worth of the cards kept, the cards passed)."""

    def worth(kept: Mask) -> float:
        clubs = TOP_CLUB_WORTH * (kept & TOP_CLUBS).bit_count() if level.queen_of_clubs else 0
        return clubs + sum(_worth(suit, kept & suit) for suit in SUIT_MASKS)

    passes = map(sum, combinations(singles(hand), count))
    return sorted(((worth(hand ^ cards), cards) for cards in passes), reverse=True)


def likely(level: Level, hand: Mask, count: int) -> Mask:
    """A quick guess at an opponent's pass: the cards that the policy would discard first."""
    kept, spared = hand, TOP_CLUBS if level.queen_of_clubs else 0
    queen = policy.PLAYED if hand & QS else policy.UNSEEN
    for _ in range(count):
        kept ^= policy.lead_or_discard(False, kept & ~spared, ALL ^ hand, queen, 0, None)
    return hand ^ kept


def for_the_moon(hand: Mask, count: int) -> Mask:
    """A pass for shooting the moon: the cards that the most unseen cards can beat."""
    by_losers = sorted(singles(hand), key=lambda card: -(SUIT_OF[card] & ~hand & -card).bit_count())
    return sum(by_losers[:count])
