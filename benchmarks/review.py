"""Whether REVIEW is right: it reviews players of known skill, who play the same deals."""

import argparse
import time
from random import Random
from statistics import correlation, fmean, linear_regression, stdev

from tqdm import trange

from benchmarks.hearts_table import Table
from tlm.games.hearts import review
from tlm.games.hearts.bots import easy, hard
from tlm.games.hearts.rules import shuffled
from tlm.games.rules import Move

FIRST_SEED = 2_000_000
# The share of their moves that each makes at random. Otherwise they play as `hard` does.
PLAYERS = {"hard": 0, "a quarter at random": 0.25, "half at random": 0.5, "random": 1}


def play_match(seed: int, carelessness: float) -> tuple[list, int]:
    """Levels I to III against three easy bots. Returns the player's moves and points."""
    random, seat, moves, points = Random(seed), seed % 4, [], 0

    def choose(view):
        passing = view["to_pass"]
        if view["you"] != seat:
            return easy.choose_pass(view) if passing else [easy.choose_card(view)]
        if len(view["legal"]) == 1 or random.random() < carelessness:
            cards = random.sample(view["hand"] if passing else view["legal"], passing or 1)
        else:
            cards = hard.choose_pass(view, random) if passing else [hard.choose_card(view, random)]
        moves.append((view, Move("PASS" if passing else "PLAY", " ".join(cards))))
        return cards

    for level in (1, 2, 3):
        points += Table(level, shuffled(Random(f"{seed} {level}"))).play(choose)[seat]
    return moves, points


def reviewed(seed: int, carelessness: float) -> tuple[int, float, int, float]:
    """The marks, their summed cost, the points taken, and the review's CPU seconds."""
    moves, points = play_match(seed, carelessness)
    began, random = time.process_time(), Random(f"review {seed}")
    works = review.select(moves)
    costs = [
        review.judge(*move, work, random)["cost"] for move, work in zip(moves, works, strict=True)
    ]
    return sum(map(bool, costs)), sum(costs), points, time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=30, help="for each player (default: 30)")
    parser.add_argument("--seed", type=int, default=FIRST_SEED)
    given = parser.parse_args()
    rows = {name: [] for name in PLAYERS}
    for seed in trange(given.seed, given.seed + given.matches, leave=False, disable=None):
        for name, carelessness in PLAYERS.items():
            rows[name].append(reviewed(seed, carelessness))
    marked, lost = [], []
    for name, own in rows.items():
        marks, costs, points, _ = zip(*own, strict=True)
        extra = [ours - best[2] for ours, best in zip(points, rows["hard"], strict=True)]
        print(
            f"{name}: {fmean(marks):.1f} marks a match, costing {fmean(costs):.1f}; really lost"
            f" {fmean(extra):.1f} ± {2 * stdev(extra) / len(extra) ** 0.5:.1f} more than hard"
        )
        if name != "hard":
            marked += [cost - best[1] for cost, best in zip(costs, rows["hard"], strict=True)]
            lost += extra
    slope = linear_regression(marked, lost, proportional=True).slope
    print(f"Match by match: correlation {correlation(marked, lost):.2f}, slope {slope:.2f}")
    seconds = [row[3] for own in rows.values() for row in own]
    print(f"CPU for a review: mean {fmean(seconds):.1f} s, worst {max(seconds):.1f} s")


if __name__ == "__main__":
    main()
