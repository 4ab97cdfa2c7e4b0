"""A rollout plays one sampled deal to its end, choosing each card by a fast policy.

The policy knows only what a player at the table would. It picks from `legal`; `unseen` is the
cards in the other three hands, and `top` is the card that is winning the trick. `prize` is QC at
the level where it is worth taking, and otherwise empty. The weights were fitted by self-play.
"""

from collections.abc import Sequence
from math import comb, inf
from random import Random
from typing import NamedTuple

from tlm.games.hearts.bots.masks import (
    ALL,
    CLUBS,
    HEARTS,
    PENALTIES,
    QC,
    QH,
    QS,
    SUIT_MASKS,
    SUIT_OF,
    TWO_OF_CLUBS,
    Mask,
    highest,
    lowest,
    mask_of,
)
from tlm.games.hearts.cards import DECK, RANKS, SEATS
from tlm.games.hearts.events import SeatView
from tlm.games.hearts.levels import LEVELS, MOON, Level, after_moon

# How often an opponent plays at random when no queen is at stake. A search that expects its own
# rules of everyone finds plans that work against nobody else.
CARELESSNESS = 0.7
# With no more hearts than this left to take, whoever has every penalty so far tries for the moon.
MOON_IN_SIGHT = 4
SAFE_ROUND = 5  # With this many of a suit unseen or in the trick, all will probably follow.
LIKELY_BEATEN = 3  # With this many higher cards unseen, a later player probably takes the trick.

BOTH_QUEENS = QH | QS


class Position(NamedTuple):
    """What the whole table can see."""

    level: Level
    turn: int
    taken: Sequence[Mask] = (0,) * SEATS  # By seat.
    trick: Mask = 0
    top: Mask = 0  # The card that is winning the trick,
    winner: int = 0  # and who played it.

    @classmethod
    def of(cls, view: SeatView) -> "Position":
        """From the view of the seat whose turn it is."""
        taken = [0] * SEATS
        for trick in view["tricks"]:
            taken[trick["winner"]] |= mask_of(trick["cards"])
        position = cls(LEVELS[view["level"]], (view["you"] - len(view["trick"])) % SEATS, taken)
        for play in view["trick"]:
            position = position.after(mask_of([play["card"]]))
        return position

    def after(self, card: Mask) -> "Position":
        """With one more card in the trick. A full trick is left for `play_out` to gather."""
        level, turn, taken, trick, top, winner = self
        if not trick or card & SUIT_OF[top] > top:
            top, winner = card, turn
        return Position(level, (turn + 1) % SEATS, taken, trick | card, top, winner)


def prize_at(level: Level) -> Mask:
    return QC if level.queen_of_clubs else 0


def free_choices(level: Level, hand: Mask, trick: Mask, gathered: Mask) -> Mask:
    """What may be played on lead, or with none of the suit led."""
    if level.strict_first_trick and not gathered:
        return hand & (~PENALTIES if trick else TWO_OF_CLUBS) or hand
    if level.hearts_must_break and not trick and not gathered & PENALTIES:
        return hand & ~HEARTS or hand
    return hand


def score(level: Level, taken: Sequence[Mask]) -> list[int]:
    points = [
        (cards & HEARTS).bit_count()
        + (13 if cards & QS else 0)
        + (level.queen_of_clubs if cards & QC else 0)
        + (level.both_queens if cards & BOTH_QUEENS == BOTH_QUEENS else 0)
        for cards in taken
    ]
    return after_moon(level, points) if MOON in points else points


def draw_noise(random: Random) -> list[float]:
    """A number for each play of a deal. One below 1 is a careless play, and picks its card."""
    return [random.random() / CARELESSNESS for _ in DECK]


def _pick_at_random(cards: Mask, roll: float) -> Mask:
    for _ in range(int(roll * cards.bit_count())):
        cards &= cards - 1
    return cards & -cards


def _shooter(
    hands: Sequence[Mask], taken: Sequence[Mask], gathered: Mask, so_far: int | None
) -> int | None:
    """Who plays for the moon from here on."""
    penalties, hearts = gathered & PENALTIES, HEARTS & ~gathered
    if so_far is not None and taken[so_far] & penalties == penalties:
        return so_far
    if hearts.bit_count() <= MOON_IN_SIGHT:
        for seat, hand in enumerate(hands):
            if taken[seat] & penalties == penalties:
                return seat if hand & highest(hearts) or not hand & hearts else None
    return None


def play_out(
    position: Position, dealt: Sequence[Mask], noise: Sequence[float], me: int, shoots: bool
) -> list[Mask]:
    """The cards that each seat has taken once nothing more can score.

    The bot spends nearly all its time in this loop, so the state is kept in local variables.
    """
    level, seat, _, trick, top, winner = position
    hands, taken = [hand & ~trick for hand in dealt], list(position.taken)
    gathered, prize = sum(taken), prize_at(level)
    live, led = ALL ^ gathered ^ trick, SUIT_OF.get(top, 0)
    queens, scoring = QS | prize, PENALTIES | prize
    shooter = me if shoots else None
    if level.moon:
        shooter = _shooter(hands, taken, gathered, shooter)
    while gathered & scoring != scoring:
        # Noise is indexed by trick and seat, so that every plan meets the same luck.
        first_play = gathered.bit_count()
        for _ in range(SEATS - trick.bit_count()):
            hand = hands[seat]
            legal = hand & led or free_choices(level, hand, trick, gathered)
            if not legal & (legal - 1):
                card = legal
            elif seat == shooter:
                card = shoot(legal, live ^ hand, trick, top)
            elif shooter is not None and trick & PENALTIES and legal & led > top:
                card = highest(legal)  # One point taken stops the moon.
            elif (
                seat != me
                and (roll := noise[first_play + seat]) < 1
                and not (trick and (legal & queens or trick & prize))
            ):
                card = _pick_at_random(legal & ~queens or legal, roll)
            else:
                card = sensible(legal, live ^ hand, prize, trick, top)
            if not trick:
                led, top, winner = SUIT_OF[card], card, seat
            elif card & led > top:
                top, winner = card, seat
            hands[seat] = hand ^ card
            live ^= card
            trick |= card
            seat = (seat + 1) % SEATS
        taken[winner] |= trick
        gathered |= trick
        if level.moon and trick & PENALTIES:
            shooter = _shooter(hands, taken, gathered, shooter)
        seat, trick, led = winner, 0, 0
    return taken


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
            risk += 7.5  # The small cards protect the queen, so keep them.
        elif theirs & QS:
            # Low spades force QS out, unless that leaves our own ace or king unprotected.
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
        legal = legal & (prize - 1) or legal  # Keep the ace and king to win QC.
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
