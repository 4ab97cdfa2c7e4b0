"""What the hard bot plays for: the cost, to one seat, of each way in which a deal can end."""

from collections.abc import Callable, Sequence
from functools import cache
from math import exp, sqrt
from typing import TypeAlias, cast

from tlm.games.hearts.cards import SEATS
from tlm.games.hearts.events import HeartsView, SeatView
from tlm.games.hearts.levels import MOON

LAST_LEVEL = 3
NEAR = 2 * MOON  # The target is near once two deals could take someone to it.
POINTS_A_DEAL = 8  # How fast the highest total grows.
LUCK_OF_A_DEAL = 6.5  # In points: one more deal turns a lead this big into odds of about e to 1.
# The value of winning the match, in points. Points still count as well, so that the bot keeps
# playing well once the match is decided.
WIN = 150

Cost: TypeAlias = Callable[[tuple[int, ...]], float]  # From the points that each seat takes.


def chance_to_win(totals: Sequence[int], me: int, target: int | None) -> float:
    """An estimate of a seat's chance to win the match. A `target` of None means it is over."""
    best = min(totals)
    if target is None or max(totals) >= target:
        return (totals[me] == best) / totals.count(best)
    luck = LUCK_OF_A_DEAL * sqrt(max(1, (target - max(totals)) / POINTS_A_DEAL))
    odds = [exp((best - total) / luck) for total in totals]
    return odds[me] / sum(odds)


def cost_for(view: SeatView) -> Cost:
    """The cost function for this seat. One point costs about 1, to match the search's handicaps."""
    me = view["you"]

    def margin(points: tuple[int, ...]) -> float:
        return points[me] - (sum(points) - points[me]) / (SEATS - 1)

    if "table" in view:  # A tournament compares us with the same seat at other tables.
        return lambda points: points[me]
    if "players" not in view or "options" not in view:
        return margin
    whole = cast(HeartsView, view)
    scores, options = [player["score"] for player in whole["players"]], whole["options"]
    target = options["target"] if view["level"] is None else None
    near = max(scores) + NEAR >= target if target else view["level"] == LAST_LEVEL
    if not near or not any(scores):
        return margin

    @cache
    def for_the_match(points: tuple[int, ...]) -> float:
        totals = [score + taken for score, taken in zip(scores, points, strict=True)]
        return (margin(points) - WIN * chance_to_win(totals, me, target)) / 4

    return for_the_match
