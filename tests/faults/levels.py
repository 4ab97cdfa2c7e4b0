"""Whether a soak's samples level off."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple


class Sample(NamedTuple):
    megabytes: float
    files: float
    timers: float
    rooms: float
    connections: float
    # Rows in the database.
    names: float
    games: float
    asleep: float


# What the last quarter may have gained on the third. One thing leaked by each room, connection or
# name would be over a thousand; in memory, this is some 80 bytes for each connection.
# The rows follow the visitors' pace, which varies with the machine's load.
ALLOWED = Sample(
    megabytes=0.5, files=5, timers=15, rooms=15, connections=5, names=300, games=200, asleep=30
)


def quarters(samples: Sequence[Sample]) -> list[Sample]:
    """The medians of each, which pass over the moments at which a sample is taken."""
    parts = (samples[len(samples) * n // 4 : len(samples) * (n + 1) // 4] for n in range(4))
    return [Sample(*map(median, zip(*part, strict=True))) for part in parts]


def still_growing(samples: Sequence[Sample]) -> list[str]:
    """The first half is left out: caches and the allocator are still filling."""
    *_, third, last = quarters(samples)
    return [
        f"{name}: still growing, from {before:g} to {after:g}"
        for name, before, after, allowed in zip(Sample._fields, third, last, ALLOWED, strict=True)
        if after - before > allowed
    ]


def left_over(before: Sample, after: Sample) -> list[str]:
    """Once everyone has gone, all but memory must be given back, exactly."""
    return [
        f"{name}: {now:g} after everyone left, but {then:g} before they came"
        for name, then, now in zip(Sample._fields, before, after, strict=True)
        if name != "megabytes" and now > then
    ]
