"""How well the hard Hearts bot plays, against OpenSpiel's ISMCTS and against the easy bot."""

import argparse
import time
from collections.abc import Callable
from functools import partial
from math import sqrt
from random import Random
from statistics import fmean, quantiles, stdev

import pyspiel
from tqdm import trange

from benchmarks.hearts_table import NO_PASS, SPIEL_CARDS, Table, spiel_deal, spiel_play
from tlm.games.hearts.bots import easy, hard
from tlm.games.hearts.cards import SEATS, Card
from tlm.games.hearts.events import SeatView
from tlm.games.hearts.levels import LEVELS
from tlm.games.hearts.rules import Hands, shuffled

HELD_OUT = 1_000_000  # Tune on seeds below this.
SIMULATIONS = 1000
EXPLORATION = 4.0


class TimedHard:
    def __init__(self) -> None:
        self.milliseconds: list[float] = []

    def choose(self, view: SeatView, random: Random) -> list[Card]:
        if len(view["legal"]) == 1:  # The server does not search these either.
            return view["legal"]
        start = time.process_time()
        passing = view["to_pass"]
        cards = hard.choose_pass(view, random) if passing else [hard.choose_card(view, random)]
        self.milliseconds.append(1000 * (time.process_time() - start))
        return cards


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


def contest(title: str, play: Callable[..., list[int]], deals: int, first_seed: int) -> None:
    """Play each deal with hard in every seat, and print how it did."""
    if not deals:
        return
    bot, ours, theirs = TimedHard(), [], []
    for seed in trange(first_seed, first_seed + deals, unit="deal", leave=False, disable=None):
        hands = shuffled(Random(seed))
        results = [play(bot, hands, seat, seed) for seat in range(SEATS)]
        ours.append(fmean(points[seat] for seat, points in enumerate(results)))
        theirs.append((fmean(map(sum, results)) - ours[-1]) / (SEATS - 1))
    # The four hands of one deal are not independent, so the interval counts deals.
    # Two standard errors make 95% from about 60 deals up.
    leads = [their - our for our, their in zip(ours, theirs, strict=True)]
    margin = f"{2 * stdev(leads) / sqrt(deals):.2f}" if deals > 1 else "?"
    times = bot.milliseconds
    print(
        f"{title}, {SEATS * deals} hands: hard {fmean(ours):.2f}, the others {fmean(theirs):.2f},"
        f" fewer by {fmean(leads):.2f} ± {margin} (95%)\n"
        f"  CPU a move: mean {fmean(times):.0f} ms,"
        f" 99th percentile {quantiles(times, n=100, method='inclusive')[-1]:.0f} ms,"
        f" worst {max(times):.0f} ms",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Each deal is played four times. A count of 0 leaves that part out.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("--ismcts-deals", type=int, default=100, help="against ISMCTS")
    parser.add_argument("--easy-deals", type=int, default=60, help="against easy, at each level")
    parser.add_argument("--seed", type=int, default=HELD_OUT, help="of the first deal")
    parser.add_argument("--exploration", type=float, default=EXPLORATION, help="ISMCTS's uct_c")
    given = parser.parse_args()
    if min(given.ismcts_deals, given.easy_deals, given.seed) < 0:
        parser.error("counts and seeds cannot be negative")
    print("Targets: 1.5 points a deal fewer than ISMCTS, and at most 100 ms a move.")
    contest("ISMCTS", partial(against_ismcts, given.exploration), given.ismcts_deals, given.seed)
    for key, level in LEVELS.items():
        contest(f"Easy, {level.title}", partial(against_easy, key), given.easy_deals, given.seed)


if __name__ == "__main__":
    main()
