"""Pushes each notice, once, to the sockets that asked for them."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Protocol

from twisted.internet.interfaces import IReactorTime

from tlm.background import BackgroundJob
from tlm.messages import Notice, Push
from tlm.store import notices
from tlm.store.database import Database


class Subscriber(Protocol):
    """A session that has asked for notices."""

    def push(self, push: Push) -> None: ...


class Subscriptions:
    """Reads new notices from the store, and pushes them to its subscribers.

    If notices also arrive from a broker, each may arrive twice. `remember` is how many recent ids
    are kept to detect those duplicates.
    """

    def __init__(
        self, clock: IReactorTime, wall: Callable[[], float], database: Database, remember: int = 0
    ) -> None:
        self.subscribers: set[Subscriber] = set()
        self.reader = BackgroundJob(clock, "Reading notices", self._catch_up)
        self._wall = wall
        self._database = database
        self._remember = remember
        self._seen: OrderedDict[str, None] = OrderedDict()
        self._last: int | None = None

    async def _catch_up(self) -> None:
        if self._last is None:  # Skip the notices from before this process started.
            self._last = await self._database.run(notices.latest)
        while batch := await self._database.run(notices.after, self._last):
            self._last = max(batch)
            for notice in batch.values():
                self.publish(notice)

    def publish(self, notice: Notice) -> None:
        if notice.id in self._seen:
            return
        self._seen[notice.id] = None
        if len(self._seen) > self._remember:
            self._seen.popitem(last=False)
        event = notice.topic.rpartition(".")[2]
        if self._wall() < notice.veiled_until:
            push = Push(event, notice.veiled_text, notice.fields | {"word": None})
        else:
            push = Push(event, notice.text, notice.fields)
        for subscriber in list(self.subscribers):
            subscriber.push(push)
