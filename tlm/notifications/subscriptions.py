"""Pushes each notice, once, to the sockets that asked for them."""

from collections import OrderedDict
from functools import partial
from typing import Protocol

from twisted.internet.interfaces import IReactorTime

from tlm.background import BackgroundJob
from tlm.messages import Notice, Push
from tlm.store import notices
from tlm.store.database import Database


class Subscriber(Protocol):
    def push(self, push: Push) -> None: ...


class Subscriptions:
    def __init__(self, clock: IReactorTime, database: Database, remember: int = 0) -> None:
        """With a second source of notices, `remember` so many ids to know the repeats."""
        self.subscribers: set[Subscriber] = set()
        self.pump = BackgroundJob(clock, "Reading notices", self._catch_up)
        self._clock = clock
        self._database = database
        self._remember = remember
        self._seen: OrderedDict[str, None] = OrderedDict()
        self._last: int | None = None

    async def _catch_up(self) -> None:
        if self._last is None:  # What came before this process is old news.
            self._last = await self._database.run(notices.latest)
        while batch := await self._database.run(partial(notices.after, number=self._last)):
            self._last = max(batch)
            for notice in batch.values():
                self.relay(notice)

    def relay(self, notice: Notice) -> None:
        if notice.id in self._seen:
            return
        self._seen[notice.id] = None
        if len(self._seen) > self._remember:
            self._seen.popitem(last=False)
        event = notice.topic.rpartition(".")[2]
        if self._clock.seconds() < notice.veiled_until:
            push = Push(event, notice.veiled_text, notice.fields | {"word": None})
        else:
            push = Push(event, notice.text, notice.fields)
        for subscriber in list(self.subscribers):
            subscriber.push(push)
