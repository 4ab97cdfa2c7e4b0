"""The reasons that a beginner needs: what a deal's rules are, and why a trick scored as it did."""

from collections.abc import Collection, Sequence

from tlm.games.hearts.cards import Card, suit
from tlm.games.hearts.levels import LEVELS

_BASICS = (
    "Follow suit if you can. The highest card of the suit led takes the trick. Each heart counts 1"
    " and the queen of spades 13"
)
_DIRECTIONS = {1: "to the left", 3: "to the right", 2: "across"}
_LEVELS = {
    1: "Whoever has the two of clubs leads, with any card.",
    2: "Everyone first passes 2 cards to the next seat.",
    3: "The queen of clubs counts -10, so take her if you can. Take the queens of hearts and spades"
    " both, and they count nothing. No heart is led until a heart or the queen of spades is taken.",
}


def briefing(level: int | None, deals_before: int, target: int | None) -> str:
    """What a player should know as a deal begins. The first deal also gives the basics."""
    if level is not None and deals_before:
        return f"New in this level: {_LEVELS[level][0].lower()}{_LEVELS[level][1:]}"
    if level is not None:
        return f"{_BASICS}; the lowest total wins. {_LEVELS[level]}"
    offsets = LEVELS[level].pass_offsets
    direction = _DIRECTIONS.get(offsets[deals_before % len(offsets)])
    passing = f"Pass 3 cards {direction}." if direction else "Nobody passes in this deal."
    goal = f"When someone reaches {target}, the lowest total wins."
    if deals_before:
        return f"{passing} {goal}"
    return (
        f"{passing} The two of clubs leads. {_BASICS}. Take all 26 and you shoot the moon: the"
        f" others get 26 instead. No points go on the first trick, and no heart is led until some"
        f" are taken. {goal}"
    )


def trick_note(level_key: int | None, trick: Sequence[Card], before: Collection[Card]) -> str:
    """Explain any points that are not just hearts. `before` is what the taker had already won."""
    level, parts = LEVELS[level_key], []
    if hearts := sum(suit(card) == "H" for card in trick):
        parts.append(f"{hearts} for {'a heart' if hearts == 1 else 'hearts'}")
    if "QS" in trick:
        parts.append("13 for the queen of spades")
    if level.queen_of_clubs and "QC" in trick:
        parts.append(f"{level.queen_of_clubs} for the queen of clubs")
    queens = {"QS", "QH"}
    if level.both_queens and queens & {*trick} and queens <= {*trick, *before}:
        parts.append(f"{level.both_queens} for having the queens of both hearts and spades")
    return ", ".join(parts) if len(parts) > bool(hearts) else ""
