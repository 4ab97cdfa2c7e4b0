"""Playing one imagined deal to its end, under a level's own rules and scoring."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from tlm.games.hearts import policy
from tlm.games.hearts.cards import DECK, SEATS
from tlm.games.hearts.levels import LEVELS, MOON, Level, after_moon
from tlm.games.hearts.masks import (
    ALL,
    HEARTS,
    PENALTIES,
    QC,
    QH,
    QS,
    SUIT_OF,
    TWO_OF_CLUBS,
    Mask,
    highest,
    mask_of,
)
from tlm.games.rules import View

# How often an opponent plays at random when no queen is at stake. A search that expects its own
# rules of everyone finds plans that work against nobody else.
CARELESSNESS = 0.7
# With no more hearts than this left to take, whoever has every penalty so far tries for the moon.
MOON_IN_SIGHT = 4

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
    def of(cls, view: View) -> "Position":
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


def draw_whims(random: Random) -> list[float]:
    """A number for each play of a deal. One below 1 is a careless play, and picks its card."""
    return [random.random() / CARELESSNESS for _ in DECK]


def _by_whim(cards: Mask, whim: float) -> Mask:
    for _ in range(int(whim * cards.bit_count())):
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
    position: Position, dealt: Sequence[Mask], whims: Sequence[float], me: int, shoots: bool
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
        # Whims go by trick and seat, so rival plans meet the same luck.
        first_whim = gathered.bit_count()
        for _ in range(SEATS - trick.bit_count()):
            hand = hands[seat]
            legal = hand & led or free_choices(level, hand, trick, gathered)
            if not legal & (legal - 1):
                card = legal
            elif seat == shooter:
                card = policy.shoot(legal, live ^ hand, trick, top)
            elif shooter is not None and trick & PENALTIES and legal & led > top:
                card = highest(legal)  # One point taken stops the moon.
            elif (
                seat != me
                and (whim := whims[first_whim + seat]) < 1
                and not (trick and (legal & queens or trick & prize))
            ):
                card = _by_whim(legal & ~queens or legal, whim)
            else:
                card = policy.sensible(legal, live ^ hand, prize, trick, top)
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
