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
from twisted.application.service import MultiService

from tlm.application import Application
from tlm.background import BackgroundJob, every
from tlm.meters import BOUNDS, Timings
from tlm.store import notices
from tlm.web.http import Page

OUTBOX_SECONDS = 2
LAG_SECONDS = 0.1  # Between two timers that measure how late a timer runs.


class Metrics(Page, Collector):
    """The page that Prometheus scrapes, and the timers that measure for it."""

    def __init__(self, app: Application) -> None:
        super().__init__()
        self._app, self._clock, self._database = app, app.context.clock, app.context.database
        self._lag = Timings()
        self._outbox = 0
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)
        self.timers = MultiService()
        self.timers.addService(every(self._clock, LAG_SECONDS, self._measure_lag))
        if app.context.outbox:
            # Counted on a timer, so that a scrape still answers while the store hangs.
            counter = BackgroundJob(self._clock, "Counting the outbox", self._count_outbox)
            self.timers.addService(every(self._clock, OUTBOX_SECONDS, counter.trigger))
            self.timers.addService(counter)

    async def _count_outbox(self) -> None:
        self._outbox = await self._database.run(notices.count_unpublished)

    def _measure_lag(self) -> None:
        due = self._clock.seconds() + LAG_SECONDS / 2
        self._clock.callLater(LAG_SECONDS / 2, lambda: self._lag.add(self._clock.seconds() - due))

    def render_GET(self, request: Any) -> Any:
        request.setHeader("content-type", CONTENT_TYPE_PLAIN_0_0_4)
        return generate_latest(self._registry)

    def collect(self) -> Iterator[Metric]:
        app, database = self._app, self._database
        assert app.meters is not None
        connections = len(app.access.sessions)
        yield GaugeMetricFamily("tlm_connections", "Open connections.", connections)
        rooms = GaugeMetricFamily("tlm_rooms", "Live rooms.", labels=["game"])
        counts = Counter(room.game.key for room in app.rooms.rooms.values())
        for game in app.rooms.games:
            rooms.add_metric([game], counts[game])
        yield rooms
        refusals = CounterMetricFamily("tlm_refusals", "Refusals.", labels=["error"])
        for code, count in app.meters.refusals.items():
            refusals.add_metric([code], count)
        yield refusals
        commands = app.meters.commands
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
