"""Counters and timings for the operator. Only `--metrics` needs the Prometheus library."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable

BOUNDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)  # Seconds.


class Timings:
    """A histogram of durations."""

    def __init__(self) -> None:
        self.counts = [0] * (len(BOUNDS) + 1)
        self.seconds = 0.0

    def add(self, seconds: float) -> None:
        self.counts[bisect_left(BOUNDS, seconds)] += 1
        self.seconds += seconds


class Meters:
    """Durations by command, and refusals by code. Clients cannot add keys, so both are bounded."""

    def __init__(self, now: Callable[[], float]) -> None:
        self.now = now
        self.commands: defaultdict[str, Timings] = defaultdict(Timings)
        self.refusals: Counter[str] = Counter()
