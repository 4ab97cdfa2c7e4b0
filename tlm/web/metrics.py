"""The metrics port, in Prometheus's format."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Any

from prometheus_client import (
    CONTENT_TYPE_PLAIN_0_0_4,
    CollectorRegistry,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector
from twisted.internet.task import LoopingCall

from tlm.background import BackgroundJob
from tlm.meters import BOUNDS, Meters, Timings
from tlm.session.world import World
from tlm.store import notices
from tlm.web.http import Page

OUTBOX_SECONDS = 2
LAG_SECONDS = 0.1  # Between two timers that measure how late a timer runs.


class Metrics(Page, Collector):
    def __init__(self, world: World) -> None:
        super().__init__()
        self._world = world
        self._clock = world.venue.clock
        self._meters = world.door.meters = Meters()
        self._lag = Timings()
        self._outbox = 0
        self._counting = BackgroundJob(self._clock, "Counting the outbox", self._count_outbox)
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)

    def start(self) -> None:
        self._measure_lag()
        # Not at each scrape: while the store hangs, the other figures matter most.
        LoopingCall(self._counting.trigger).start(OUTBOX_SECONDS)

    async def _count_outbox(self) -> None:
        if self._world.venue.outbox:
            self._outbox = await self._world.venue.database.run(notices.count_unpublished)

    def _measure_lag(self, due: float | None = None) -> None:
        now = self._clock.seconds()
        if due is not None:
            self._lag.add(max(0, now - due))
        self._clock.callLater(LAG_SECONDS, self._measure_lag, now + LAG_SECONDS)

    def render_GET(self, request: Any) -> Any:
        request.setHeader("content-type", CONTENT_TYPE_PLAIN_0_0_4)
        return generate_latest(self._registry)

    def collect(self) -> Iterator[Metric]:
        world, database = self._world, self._world.venue.database
        connections = len(world.door.conversations)
        yield GaugeMetricFamily("tlm_connections", "Open connections.", connections)
        rooms = GaugeMetricFamily("tlm_rooms", "Live rooms.", labels=["game"])
        counts = Counter(room.game.key for room in world.hall.rooms.values())
        for game in world.hall.games:
            rooms.add_metric([game], counts[game])
        yield rooms
        refusals = CounterMetricFamily("tlm_refusals", "Refusals.", labels=["error"])
        for code, count in self._meters.refusals.items():
            refusals.add_metric([code], count)
        yield refusals
        commands = self._meters.commands
        yield _histogram("command", "From a command to its reply.", commands, "command")
        yield _histogram("reactor_lag", "How late a timer runs.", {"": self._lag})
        yield _histogram("commit", "One group commit.", {"": database.commits})
        timers = len(self._clock.getDelayedCalls())
        yield GaugeMetricFamily("tlm_timers", "Calls that the reactor has scheduled.", timers)
        yield GaugeMetricFamily("tlm_outbox_depth", "Events that await the broker.", self._outbox)
        yield GaugeMetricFamily("tlm_store_failing", "1 if the store fails.", database.is_failing)


def _histogram(name: str, about: str, series: Mapping[str, Timings], label: str = "") -> Metric:
    family = HistogramMetricFamily(f"tlm_{name}_seconds", about, labels=[label] if label else [])
    bounds = [*map(str, map(float, BOUNDS)), "+Inf"]
    for value, timings in series.items():
        buckets = list(zip(bounds, accumulate(timings.counts), strict=True))
        family.add_metric([value] if label else [], buckets, timings.seconds)
    return family
