"""The four variants of Hearts, and the rules for legal cards and points that depend on them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from tlm.games.hearts.cards import SEATS, SUITS, Card, suit

MOON = 26


@dataclass(frozen=True)
class Level:
    title: str
    pass_cards: int = 0
    # How many seats along a pass goes, for each deal in turn; 0 means no pass.
    pass_offsets: tuple[int, ...] = (1,)
    hearts_must_break: bool = False
    # 2C leads the first trick, and no penalty may be played to it.
    strict_first_trick: bool = False
    moon: bool = False
    queen_of_clubs: int = 0
    both_queens: int = 0  # The points added for taking both QH and QS.


# The key is a view's `level`, which is None under the standard rules.
LEVELS: dict[int | None, Level] = {
    1: Level("Level I"),
    2: Level("Level II", pass_cards=2),
    3: Level(
        "Level III", pass_cards=2, hearts_must_break=True, queen_of_clubs=-10, both_queens=-14
    ),
    None: Level(
        "Standard",
        pass_cards=3,
        pass_offsets=(1, 3, 2, 0),
        hearts_must_break=True,
        strict_first_trick=True,
        moon=True,
    ),
}


def is_penalty(card: Card) -> bool:
    return suit(card) == "H" or card == "QS"


def playable(
    level: Level, hand: Sequence[Card], trick: Sequence[Card], taken: Collection[Card]
) -> tuple[list[Card], str]:
    """The cards that may be played, and the rule that bars the rest.

    `taken` holds the cards of this deal's finished tricks.
    """
    opening = level.strict_first_trick and not taken
    choices: list[Card] = []
    rule = ""
    if trick:
        led = suit(trick[0])
        choices, rule = [c for c in hand if suit(c) == led], f"you must follow {SUITS[led]}"
        if opening and not choices:
            choices, rule = (
                [c for c in hand if not is_penalty(c)],
                "no heart or queen of spades may go on the first trick",
            )
    elif opening:
        choices, rule = [c for c in hand if c == "2C"], "the two of clubs leads"
    elif level.hearts_must_break and not any(map(is_penalty, taken)):
        choices, rule = (
            [c for c in hand if suit(c) != "H"],
            "hearts are not broken yet, so none may be led until a heart or the queen of spades"
            " has been taken",
        )
    # A rule does not apply if it would leave nothing to play.
    return choices or list(hand), rule


def points(level: Level, taken: Collection[Card]) -> int:
    """The points for the cards that one player has taken in a deal."""
    return (
        sum(suit(card) == "H" for card in taken)
        + 13 * ("QS" in taken)
        + level.queen_of_clubs * ("QC" in taken)
        + level.both_queens * ("QS" in taken and "QH" in taken)
    )


def after_moon(level: Level, deal_points: Sequence[int]) -> list[int]:
    if level.moon and MOON in deal_points:
        return [MOON - deal_points[seat] for seat in range(SEATS)]
    return list(deal_points)
