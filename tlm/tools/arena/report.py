"""The table of results, with confidence intervals."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev

Rounds = Sequence[Sequence[float]]  # For each round, a figure for each of the names.


def report(names: Sequence[str], points: Rounds, scores: Rounds | None = None) -> str:
    """The results table. Hearts passes no `scores`: its points are scores, and fewer are better."""
    samples = {name: _of(name, names, points) for name in names}
    lines = [f"{'Bot':<20} Seats  {'Mean score  ' if scores else ''}Mean points  95% interval"]
    for name in sorted(samples, key=lambda name: fmean(samples[name]), reverse=bool(scores)):
        own = samples[name]
        mean, span = fmean(own), f"needs more {'rounds' if scores else 'deals'}"
        if len(own) > 1:
            margin = _student(len(own) - 1) * stdev(own) / math.sqrt(len(own))
            low, high = mean - margin, mean + margin
            if scores:
                low, high = max(0, low), min(100, high)
            span = f"{low:.2f} to {high:.2f}"
        score = f"{fmean(_of(name, names, scores)):>10.2f}  " if scores else ""
        lines.append(f"{name:<20} {names.count(name):>5}  {score}{mean:>11.2f}  {span}")
    note = "Points are the percentage of rivals beaten." if scores else "Fewer points are better."
    return "\n".join([*lines, note])


def _of(name: str, names: Sequence[str], rounds: Rounds) -> list[float]:
    return [fmean(x for n, x in zip(names, each, strict=True) if n == name) for each in rounds]


def _student(freedom: int) -> float:
    """Student's t for a two-sided 95% interval: from a table, then a series good to 0.3%."""
    if freedom <= 4:
        return (12.706, 4.303, 3.182, 2.776)[freedom - 1]
    return 1.96 + 2.372 / freedom + 2.823 / freedom**2 + 2.556 / freedom**3
