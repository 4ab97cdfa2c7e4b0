"""The quick rules by which a rollout plays.

Each picks from `legal`, knowing only what a player at the table would: `unseen` is the cards in
the other three hands, and `top` is the card that is winning the trick. `prize` is QC where she is
worth taking, and otherwise empty. The weights were fitted by self-play.
"""

from math import comb, inf

from tlm.games.hearts.cards import RANKS
from tlm.games.hearts.masks import (
    CLUBS,
    HEARTS,
    PENALTIES,
    QC,
    QS,
    SUIT_MASKS,
    SUIT_OF,
    Mask,
    highest,
    lowest,
)

SAFE_ROUND = 5  # With this many of a suit unseen or in the trick, all will probably follow.
LIKELY_BEATEN = 3  # With this many higher cards unseen, a later player probably takes the trick.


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


def lead(legal: Mask, unseen: Mask, prize: Mask) -> Mask:
    """Lead low from a short suit that the others still hold."""
    if legal & prize and unseen & CLUBS < prize:
        return prize
    choice, least = 0, inf
    for suit in SUIT_MASKS:
        if not (held := legal & suit):
            continue
        theirs = unseen & suit
        count = theirs.bit_count()
        card = lowest(held & ~(QS | prize) or held)
        wins = WINS[count][(theirs & (highest(held) - 1)).bit_count()]
        risk = 7 * wins + held.bit_count() / 2 - count
        if card == QS:
            risk += 25 * wins
        elif held & QS or held & prize:
            risk += 7.5  # The small cards are her guards.
        elif theirs & QS:
            # Low spades flush her out, unless that bares our own ace or king.
            risk += 14 if card > QS else 2.5 if held > QS else -8
        if risk < least:
            choice, least = card, risk
    return choice


def follow(legal: Mask, unseen: Mask, prize: Mask, trick: Mask, top: Mask) -> Mask:
    """Shed a high card while the trick looks clean, and otherwise duck."""
    suit, played = SUIT_OF[top], trick.bit_count()
    theirs = unseen & suit
    if legal & prize and top < prize and (played == 3 or theirs < prize) and not trick & QS:
        return prize
    if unseen & prize and suit == CLUBS:
        legal = legal & (prize - 1) or legal  # The ace and king wait for her.
    legal = legal & ~(QS | prize) or legal
    ducks = legal & (top - 1)
    if played == 3:
        return highest(ducks if ducks and trick & PENALTIES else legal)
    if theirs & QS:
        return highest(ducks if ducks > QS else legal & (QS - 1) or legal)
    if not trick & PENALTIES and theirs.bit_count() + played >= SAFE_ROUND:
        return highest(legal)
    if ducks:
        return highest(ducks)
    low = lowest(legal)
    return low if (theirs & -low).bit_count() >= LIKELY_BEATEN else highest(legal)


def discard(legal: Mask, unseen: Mask, prize: Mask) -> Mask:
    """Throw the card most likely to win a trick later, and work towards a void."""
    if legal & QS:
        return QS
    if prize & (legal | unseen):
        legal = legal & ~(CLUBS & -QC) or legal
    choice, most = 0, -inf
    for suit in SUIT_MASKS:
        if not (held := legal & suit):
            continue
        card, theirs = highest(held), unseen & suit
        danger = 2.0 if suit == HEARTS or (card > QS and theirs & QS) else 0.0
        if theirs:  # Nobody can lead a suit that only we hold.
            wins, length = WINS[theirs.bit_count()], held.bit_count()
            danger += 6 * wins[(theirs & (card - 1)).bit_count()]
            danger += 2 * wins[(theirs & (lowest(held) - 1)).bit_count()]
            danger += 2 * (length == 1) - 0.6 * length
        if danger > most:
            choice, most = card, danger
    return choice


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


def sensible(legal: Mask, unseen: Mask, prize: Mask, trick: Mask, top: Mask) -> Mask:
    """Play to take few points."""
    if not trick:
        return lead(legal, unseen, prize)
    if not legal & SUIT_OF[top]:
        return discard(legal, unseen, prize)
    if legal & QS and top > QS:
        return QS
    if trick & prize and legal > top and not trick & QS:
        return highest(legal)
    return follow(legal, unseen, prize, trick, top)
