"""A rollout plays one sampled deal to its end, under the level's own rules and scoring."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from tlm.games.hearts.bots.masks import (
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
from tlm.games.hearts.bots.policy import (
    HELD,
    PLAYED,
    UNSEEN,
    follow,
    for_prize,
    lead_or_discard,
    shoot,
)
from tlm.games.hearts.cards import DECK, SEATS
from tlm.games.hearts.events import SeatView
from tlm.games.hearts.levels import LEVELS, MOON, Level, after_moon

# A player who has taken every penalty so far tries to shoot the moon once this many hearts, or
# fewer, are left.
MOON_IN_SIGHT = 10

BOTH_QUEENS = QH | QS
# By the number of cards in the trick: for each remaining play, how many plays come after it.
STILL_TO_PLAY = ((3, 2, 1, 0), (2, 1, 0), (1, 0), (0,), ())


class Position(NamedTuple):
    """What the whole table can see."""

    level: Level
    turn: int
    taken: Sequence[Mask] = (0,) * SEATS  # By seat.
    trick: Mask = 0
    top: Mask = 0  # The card that is winning the trick,
    winner: int = 0  # and who played it.
    voids: Sequence[Mask] = (0,) * SEATS  # The suits that each seat has failed to follow.

    @classmethod
    def of(cls, view: SeatView) -> "Position":
        """The position in the view of the seat whose turn it is."""
        taken, voids = [0] * SEATS, [0] * SEATS
        for trick in view["tricks"]:
            taken[trick["winner"]] |= mask_of(trick["cards"])
            suits = [SUIT_OF[mask_of([card])] for card in trick["cards"]]
            for place, suit in enumerate(suits):
                if suit != suits[0]:
                    voids[(trick["leader"] + place) % SEATS] |= suits[0]
        leader = (view["you"] - len(view["trick"])) % SEATS
        position = cls(LEVELS[view["level"]], leader, taken, voids=voids)
        for play in view["trick"]:
            position = position.after(mask_of([play["card"]]))
        return position

    def after(self, card: Mask) -> "Position":
        """The position after one more card. A full trick is left for `play_out` to gather."""
        level, turn, taken, trick, top, winner, voids = self
        if not trick or card & SUIT_OF[top] > top:
            top, winner = card, turn
        elif not card & SUIT_OF[top]:
            voids = [*voids[:turn], voids[turn] | SUIT_OF[top], *voids[turn + 1 :]]
        return Position(level, (turn + 1) % SEATS, taken, trick | card, top, winner, voids)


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
    """A random number for each play of a deal, used to pick among an opponent's likely cards."""
    return [random.random() for _ in DECK]


def usual_card(position: Position, hand: Mask, legal: Mask, unseen: Mask) -> Mask:
    """The card that the policy thinks best."""
    level, seat, _, trick, top, _, voids = position
    queen = UNSEEN if unseen & QS else HELD if hand & QS else PLAYED
    if legal & (legal - 1) and (prize := prize_at(level)):
        legal = for_prize(legal, unseen, prize, trick, top)
    if not trick or not legal & SUIT_OF[top]:
        shown = voids[0] | voids[1] | voids[2] | voids[3]
        return lead_or_discard(not trick, legal, unseen, queen, shown, None)
    shown = 0
    for later in range(1, SEATS - trick.bit_count()):
        shown |= voids[(seat + later) % SEATS]
    return follow(legal, unseen, queen, shown, None, trick, top)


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
    level, seat, _, trick, top, winner, _ = position
    hands, taken = [hand & ~trick for hand in dealt], list(position.taken)
    voids = list(position.voids)
    any_void = voids[0] | voids[1] | voids[2] | voids[3]
    gathered, prize = sum(taken), prize_at(level)
    live, led = ALL ^ gathered ^ trick, SUIT_OF.get(top, 0)
    scoring, moon = PENALTIES | prize, level.moon
    shooter = me if shoots else None
    if moon:
        shooter = _shooter(hands, taken, gathered, shooter)
    while gathered & scoring != scoring:
        # Noise is indexed by trick and seat, so that every plan meets the same luck.
        first_play = gathered.bit_count()
        for still_to_play in STILL_TO_PLAY[trick.bit_count()]:
            hand = hands[seat]
            following = hand & led
            legal = following or (
                hand if gathered & PENALTIES else free_choices(level, hand, trick, gathered)
            )
            if prize and legal & (legal - 1) and not gathered & prize:
                legal = for_prize(legal, live ^ hand, prize, trick, top)
            if not legal & (legal - 1):
                card = legal
            elif seat == shooter:
                card = shoot(legal, live ^ hand, trick, top)
            elif shooter is not None and trick & PENALTIES and following > top:
                card = highest(legal)  # One point taken stops the moon.
            else:
                roll = None if seat == me else noise[first_play + seat]
                queen = HELD if hand & QS else UNSEEN if live & QS else PLAYED
                if following:
                    shown = 0
                    if still_to_play and any_void & led:
                        # The next two seats, or the next one twice. A negative index wraps round.
                        shown = voids[seat - 3] | voids[seat + still_to_play - SEATS]
                    card = follow(legal, live ^ hand, queen, shown, roll, trick, top)
                else:
                    card = lead_or_discard(not trick, legal, live ^ hand, queen, any_void, roll)
            if following:
                if card > top:
                    top, winner = card, seat
            elif trick:
                voids[seat] |= led
                any_void |= led
            else:
                led, top, winner = SUIT_OF[card], card, seat
            hands[seat] = hand ^ card
            live ^= card
            trick |= card
            seat = (seat + 1) % SEATS
        taken[winner] |= trick
        gathered |= trick
        if moon and trick & PENALTIES:
            shooter = _shooter(hands, taken, gathered, shooter)
        seat, trick, led = winner, 0, 0
    return taken
