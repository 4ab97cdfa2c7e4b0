"""How well the hard Hearts bot plays, against its last release, ISMCTS and the easy bot."""

import argparse
import time
from collections.abc import Callable
from functools import partial
from math import sqrt
from operator import add
from random import Random
from statistics import fmean, quantiles, stdev
from types import ModuleType

import pyspiel
from tqdm import trange

from benchmarks.hearts_release import released_hard
from benchmarks.hearts_table import NO_PASS, SPIEL_CARDS, Table, spiel_deal, spiel_play
from tlm.games.hearts.bots import easy, hard
from tlm.games.hearts.cards import SEATS, Card
from tlm.games.hearts.events import SeatView
from tlm.games.hearts.levels import LEVELS, MOON
from tlm.games.hearts.rules import Hands, shuffled

HELD_OUT = 1_000_000  # Tune on seeds below this.
SIMULATIONS = 1000
EXPLORATION = 4.0
TARGET = 100
LATE_SCORES = range(60, 91)  # A match starts with each total drawn from these.
REPORT_EVERY = 50  # Deals or matches, so that a long run can be stopped early.


def move_of(bot: ModuleType, view: SeatView, random: Random) -> list[Card]:
    if view["to_pass"]:
        return bot.choose_pass(view, random)
    return view["legal"] if len(view["legal"]) == 1 else [bot.choose_card(view, random)]


class TimedHard:
    """The hard bot, with the CPU time of each move that was not forced."""

    def __init__(self) -> None:
        self.milliseconds: list[float] = []

    def choose(self, view: SeatView, random: Random) -> list[Card]:
        start = time.process_time()
        cards = move_of(hard, view, random)
        if len(view["legal"]) != 1:  # The server does not search a forced card either.
            self.milliseconds.append(1000 * (time.process_time() - start))
        return cards

    def summary(self) -> str:
        times = self.milliseconds
        return (
            f"  CPU a move, of {len(times)}: mean {fmean(times):.0f} ms,"
            f" 99th percentile {quantiles(times, n=100, method='inclusive')[-1]:.0f} ms,"
            f" worst {max(times):.0f} ms"
        )


def against_release(
    bot: TimedHard, hands: Hands, seat: int, seed: int, match: dict | None = None
) -> list[int]:
    """`match` is the fields that a room adds to a view. Without them, hard plays for the deal."""
    randoms = [Random(f"{seed} {seat} {player}") for player in range(SEATS)]

    def choose(view: SeatView) -> list[Card]:
        if view["you"] == seat:
            return bot.choose(view | (match or {}), randoms[seat])
        return move_of(released_hard(), view, randoms[view["you"]])

    return Table(None, hands, number=seed).play(choose)


def against_ismcts(
    exploration: float, bot: TimedHard, hands: Hands, seat: int, seed: int
) -> list[int]:
    random, state = Random(f"{seed} {seat}"), spiel_deal(hands, pass_cards=False)
    rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
    most_visited = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    rival = pyspiel.ISMCTSBot(seed, rollouts, exploration, SIMULATIONS, -1, most_visited)

    def choose(view: SeatView) -> list[Card]:
        mine = view["you"] == seat
        cards = bot.choose(view, random) if mine else [SPIEL_CARDS[rival.step(state)]]
        spiel_play(state, cards)
        return cards

    return Table(None, hands, NO_PASS).play(choose)


def against_easy(
    level: int | None, bot: TimedHard, hands: Hands, seat: int, seed: int
) -> list[int]:
    random = Random(f"{seed} {seat}")

    def choose(view: SeatView) -> list[Card]:
        if view["you"] == seat:
            return bot.choose(view, random)
        return easy.choose_pass(view) if view["to_pass"] else [easy.choose_card(view)]

    return Table(level, hands, number=seed).play(choose)


def with_interval(samples: list[float]) -> str:
    # Two standard errors make 95% from about 60 samples up.
    margin = f"{2 * stdev(samples) / sqrt(len(samples)):.2f}" if len(samples) > 1 else "?"
    return f"{fmean(samples):.2f} ± {margin} (95%)"


def contest(title: str, play: Callable[..., list[int]], deals: int, first_seed: int) -> None:
    """Play each deal with hard in every seat, and print how it did."""
    bot, ours, theirs, moons = TimedHard(), [], [], 0
    for seed in trange(first_seed, first_seed + deals, unit="deal", leave=False, disable=None):
        hands = shuffled(Random(seed))
        results = [play(bot, hands, seat, seed) for seat in range(SEATS)]
        ours.append(fmean(points[seat] for seat, points in enumerate(results)))
        theirs.append((fmean(map(sum, results)) - ours[-1]) / (SEATS - 1))
        moons += sum(sum(p) == 3 * MOON and not p[seat] for seat, p in enumerate(results))
        if len(ours) == deals or len(ours) % REPORT_EVERY == 0:
            # The four hands of one deal are not independent, so the interval counts deals.
            leads = [their - our for our, their in zip(ours, theirs, strict=True)]
            print(
                f"{title}, {SEATS * len(ours)} hands: hard {fmean(ours):.2f} with {moons} moons,"
                f" the others {fmean(theirs):.2f}, fewer by {with_interval(leads)}",
                bot.summary(),
                sep="\n",
                flush=True,
            )


def share_of_win(bot: TimedHard, seat: int, seed: int, sees_scores: bool) -> float:
    """Finish a standard match against the release, from late scores. A tie shares the win."""
    random = Random(seed)
    scores = random.choices(LATE_SCORES, k=SEATS)
    while max(scores) < TARGET:
        match = {
            "players": [{"score": score} for score in scores],
            "options": {"rules": "standard", "level": None, "target": TARGET},
        }
        hands, number = shuffled(random), random.randrange(HELD_OUT)
        points = against_release(bot, hands, seat, number, match if sees_scores else None)
        scores = list(map(add, scores, points))
    return (scores[seat] == min(scores)) / scores.count(min(scores))


def matches(count: int, first_seed: int, sees_scores: bool) -> None:
    """Play each match with hard in every seat, so that an equal bot would win 25%."""
    bot, percentages = TimedHard(), []
    for seed in trange(first_seed, first_seed + count, unit="match", leave=False, disable=None):
        shares = [share_of_win(bot, seat, seed, sees_scores) for seat in range(SEATS)]
        percentages.append(100 * fmean(shares))
        if len(percentages) == count or len(percentages) % REPORT_EVERY == 0:
            print(
                f"Release, {SEATS * len(percentages)} matches:"
                f" percentage won by hard {with_interval(percentages)}",
                bot.summary(),
                sep="\n",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Each deal or match is played four times. A count of 0 leaves that part out.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("--release-deals", type=int, default=400, help="against the release")
    parser.add_argument("--matches", type=int, default=100, help="against the release")
    parser.add_argument("--hide-scores", action="store_true", help="from hard, in the matches")
    parser.add_argument("--ismcts-deals", type=int, default=100, help="against ISMCTS")
    parser.add_argument("--easy-deals", type=int, default=60, help="against easy, at each level")
    parser.add_argument("--seed", type=int, default=HELD_OUT, help="of the first deal")
    parser.add_argument("--exploration", type=float, default=EXPLORATION, help="ISMCTS's uct_c")
    given = parser.parse_args()
    counts = given.release_deals, given.matches, given.ismcts_deals, given.easy_deals
    if min(*counts, given.seed) < 0:
        parser.error("counts and seeds cannot be negative")
    contest("Release", against_release, given.release_deals, given.seed)
    matches(given.matches, given.seed, sees_scores=not given.hide_scores)
    contest("ISMCTS", partial(against_ismcts, given.exploration), given.ismcts_deals, given.seed)
    for key, level in LEVELS.items():
        contest(f"Easy, {level.title}", partial(against_easy, key), given.easy_deals, given.seed)


if __name__ == "__main__":
    main()
