"""Reads on a connection and a thread of their own, so that a slow one delays no move."""

from collections import deque
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from tlm.background import in_background
from tlm.store.backend import Backend, Cursor, Job, T
from tlm.store.database import Database, StoreRefusal, Writer

SLOW_SECONDS = 0.002
MAX_REST_SECONDS = 0.25


class ReadQueue:
    """Runs one read at a time, and serves the addresses that are waiting in turn (round robin).

    So an address waits for one read of each other address, however many connections those have.
    Every connection waits for one read at a time, which bounds the queue.
    """

    def __init__(self, backend: Backend, clock: IReactorTime, thread: Writer) -> None:
        self._database = Database(backend, clock, thread, serves="Reads")
        self._clock = clock
        self._waiting: dict[str | None, deque[tuple[Job[Any], Deferred[Any]]]] = {}
        self._busy = False
        self._took = 0.0  # The seconds that the last read took.

    def add(self, origin: str | None, job: Job[T]) -> Deferred[T]:
        done: Deferred[T] = Deferred()
        self._waiting.setdefault(origin, deque()).append((job, done))
        if not self._busy:
            self._busy = True
            in_background("Reading", self._serve())
        return done

    async def _serve(self) -> None:
        while self._waiting:
            origin = next(iter(self._waiting))
            await self._read(*self._waiting[origin].popleft())
            # SQLite can empty its write-ahead log only while nobody reads, so leave it a gap.
            if self._took > SLOW_SECONDS:
                await deferLater(self._clock, min(self._took, MAX_REST_SECONDS))
            if rest := self._waiting.pop(origin, None):
                self._waiting[origin] = rest  # This puts the address last.
        self._busy = False

    async def _read(self, job: Job[T], done: Deferred[T]) -> None:
        self._took = 0
        try:
            result = await self._database.run(self._timed, job)
        except StoreRefusal as refusal:
            # Fail every waiting read too, or each would wait as long for the same failure.
            others = [other for queue in self._waiting.values() for _, other in queue]
            self._waiting.clear()
            for waiting in (done, *others):
                waiting.errback(refusal)
        except Exception:
            done.errback()
        else:
            done.callback(result)

    def _timed(self, cursor: Cursor, job: Job[T]) -> T:
        """Times a job in the reader thread, so that waiting for a busy reactor does not count."""
        began = self._clock.seconds()
        result = job(cursor)
        self._took = self._clock.seconds() - began
        return result
