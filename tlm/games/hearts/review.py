"""Judges a move by what its player could know: each choice is played out on guessed deals.

The alternative that looks best on one sample is partly just lucky. So it is compared with the
actual move again on a fresh sample, and only that second figure is reported.
"""

from collections.abc import Callable, Sequence
from math import sqrt
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple, TypeAlias

from tlm.games.hearts.bots import easy, hard, masks, rollout
from tlm.games.hearts.bots.masks import Mask, cards_of, mask_of
from tlm.games.hearts.cards import SEATS, Card
from tlm.games.hearts.events import SeatView
from tlm.games.hearts.levels import LEVELS
from tlm.games.rules import Move
from tlm.messages import Fields, plural

# The work is counted in cards played in rollouts, so that a review is the same every time.
WORK = 3_600_000  # For a whole game.
MOST_WORK = 120_000  # For one move.
# Only the last deals of a longer match are reviewed, so that each move gets enough work.
MAX_DEALS = 12
FIRST_LOOK = 0.4  # The share of a move's work that goes to finding its best rival.
MOST_SAMPLES = 600

STANDARD_ERRORS = 3  # A loss must be this far outside the sample's noise,
LEAST_COST = 0.5  # and this many points, as the guesses at the others' play are rough too.
SHOWN = 10


class Plan(NamedTuple):
    cards: Mask
    shoots: bool = False


# Samples one deal, and gives what each plan costs in it.
Trial: TypeAlias = Callable[[Sequence[Plan]], list[float]]


def select(moves: Sequence[tuple[SeatView, Move]]) -> list[int | None]:
    """The work for each move: 0 if there was no choice, and None if it is left out."""
    first = len(moves[-1][0]["deals"]) + 1 - MAX_DEALS
    choices = [len(view["deals"]) >= first and len(view["legal"]) != 1 for view, _ in moves]
    work = min(MOST_WORK, WORK // max(1, sum(choices)))
    return [
        None if len(view["deals"]) < first else work * is_choice
        for (view, _), is_choice in zip(moves, choices, strict=True)
    ]


def judge(view: SeatView, move: Move, work: int, random: Random) -> Fields:
    cards, is_pass = move.text.split(), move.verb == "PASS"
    better, cost = _find_better(view, cards, work, random) if work else (None, 0)
    return {
        "deal": len(view["deals"]) + 1,
        "trick": 0 if is_pass else len(view["tricks"]) + 1,
        "cards": cards,
        "better": better,
        "cost": cost,
    }


def _find_better(
    view: SeatView, cards: list[Card], work: int, random: Random
) -> tuple[list[Card] | None, float]:
    made = mask_of(cards)
    if view["to_pass"]:
        choices = [hard.choose_pass(view, random), easy.choose_pass(view)]
        trial = _pass_trial(view, random)
    else:
        choices, trial = [[card] for card in view["legal"]], _play_trial(view, random)
    rivals = [Plan(mask) for mask in dict.fromkeys(map(mask_of, choices)) if mask != made]
    # The player may have been trying to shoot the moon, so that plan is tried too. The alternatives
    # are not tried as moon shots, because those often fail.
    own = [Plan(made), *([Plan(made, shoots=True)] if _may_shoot(view) else [])]
    if not rivals:
        return None, 0
    each = SEATS * len(view["hand"]) + 10  # A rollout, with its overhead.
    plans = [*own, *rivals]
    count = min(MOST_SAMPLES, max(2, int(work * FIRST_LOOK) // (each * (len(plans) + 1))))
    samples = [trial(plans) for _ in range(count)]
    totals = {plan: sum(costs[n] for costs in samples) for n, plan in enumerate(plans)}
    best_own, rival = min(own, key=totals.__getitem__), min(rivals, key=totals.__getitem__)
    if totals[best_own] <= totals[rival]:
        return None, 0
    count = min(MOST_SAMPLES, max(2, int(work * (1 - FIRST_LOOK)) // (each * 3)))
    losses = [ours - theirs for ours, theirs in (trial([best_own, rival]) for _ in range(count))]
    cost, noise = fmean(losses), stdev(losses) / sqrt(count)
    if cost < max(LEAST_COST, STANDARD_ERRORS * noise):
        return None, 0
    return cards_of(rival.cards), round(cost, 1)


def _may_shoot(view: SeatView) -> bool:
    others = (points for seat, points in enumerate(view["points"]) if seat != view["you"])
    return LEVELS[view["level"]].moon and not any(others)


def _cost(view: SeatView, taken: Sequence[Mask]) -> float:
    """Our points above the table's mean, which differs from our points only after a moon."""
    points = rollout.score(LEVELS[view["level"]], taken)
    return points[view["you"]] - sum(points) / SEATS


def _play_trial(view: SeatView, random: Random) -> Trial:
    me, dealer, position = view["you"], hard.Dealer(view), rollout.Position.of(view)
    starts = {card: position.after(card) for card in masks.singles(mask_of(view["legal"]))}

    def trial(plans: Sequence[Plan]) -> list[float]:
        hands, noise = dealer.deal(random), rollout.draw_noise(random)
        outcomes = (rollout.play_out(starts[c], hands, noise, me, shoots) for c, shoots in plans)
        return [_cost(view, taken) for taken in outcomes]

    return trial


def _pass_trial(view: SeatView, random: Random) -> Trial:
    me, level, dealer = view["you"], LEVELS[view["level"]], hard.Dealer(view)
    offset = (view["pass_to"] or 0) - me

    def trial(plans: Sequence[Plan]) -> list[float]:
        dealt, noise, costs = dealer.deal(random), rollout.draw_noise(random), []
        passes = [mask_of(easy.choose_pass(view | {"hand": cards_of(hand)})) for hand in dealt]
        for cards, shoots in plans:
            passes[me] = cards
            hands = [dealt[s] ^ passes[s] | passes[(s - offset) % SEATS] for s in range(SEATS)]
            opener = next(seat for seat in range(SEATS) if hands[seat] & masks.TWO_OF_CLUBS)
            start = rollout.Position(level, opener)
            costs.append(_cost(view, rollout.play_out(start, hands, noise, me, shoots)))
        return costs

    return trial


def describe(verdicts: Sequence[Fields]) -> str:
    mistakes = [verdict for verdict in verdicts if verdict["better"]]
    looked_at = f"Of your {plural(len(verdicts), 'move')}"
    if not mistakes:
        return f"{looked_at}, none was clearly a mistake."
    total = sum(mistake["cost"] for mistake in mistakes)
    dearest = sorted(mistakes, key=lambda mistake: -mistake["cost"])[:SHOWN]
    lines = [f"{looked_at}, {len(mistakes)} clearly cost points: about {total:.0f} in all."]
    for mistake in dearest:
        when = f"trick {mistake['trick']}" if mistake["trick"] else "the pass"
        made, better = " ".join(mistake["cards"]), " ".join(mistake["better"])
        lines.append(
            f"  Deal {mistake['deal']}, {when}: {made} cost about {mistake['cost']:g}."
            f" {better} was better."
        )
    if len(mistakes) > SHOWN:
        lines.append(f"  And {plural(len(mistakes) - SHOWN, 'smaller one')}.")
    lines.append("Each cost is an average over the hands that the others could have held.")
    lines.append("In this game the move may have cost you more or less.")
    return "\n".join(lines)
