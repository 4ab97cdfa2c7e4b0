"""The reactor's time for a new Spelling Bee puzzle, from its options to its answers."""

import time
from datetime import date, timedelta
from random import Random

from benchmarks.rig import percentile
from tlm.dictionary.load import load_dictionary
from tlm.games.bee.game import SPELLING_BEE
from tlm.games.options import read_options
from tlm.games.rules import Context

PUZZLES = 2000


def main() -> None:
    context = Context(0, Random(1), load_dictionary(report=lambda line: None), time.time())
    began = time.perf_counter()
    SPELLING_BEE.prepare(context.dictionary)
    print(f"Index, once at start: {(time.perf_counter() - began) * 1000:.0f} ms")
    days = [f"date={date.today() - timedelta(n + 1)}" for n in range(PUZZLES)]
    kinds = {"daily": days, "random": [""] * PUZZLES, "the largest": ["letters=aeinrst"] * PUZZLES}
    for kind, requests in kinds.items():
        times = []
        for typed in requests:
            began = time.perf_counter()
            options = SPELLING_BEE.settle(read_options(SPELLING_BEE.options, typed), context)
            SPELLING_BEE.rules(options).begin(1, context)
            times.append((time.perf_counter() - began) * 1000)
        print(f"{kind:<12} median {percentile(times, 50):.2f} ms, worst {max(times):.2f} ms")


if __name__ == "__main__":
    main()
