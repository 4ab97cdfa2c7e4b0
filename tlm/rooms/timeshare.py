"""Limits the share of the reactor's time that rooms use for their bots and timers."""

import heapq
import types
from collections.abc import Callable, Coroutine, Generator, Hashable
from itertools import count
from typing import Any, TypeAlias

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from tlm.ratelimit import MAX_KEYS, TokenBucket

MS_PER_SECOND = 250
BURST_MS = 5
# The most turns in one pass of the reactor. A busy reactor makes few passes, so with one turn in
# each, timers would fall ever further behind.
TURNS_A_PASS = 16
# A longer step means that the process was suspended, so the room is not charged for it.
LONGEST_STEP_MS = 100

Work: TypeAlias = Callable[[], Coroutine[Any, Any, None]]


class TimeShare:
    """Runs work for up to a quarter of the reactor's time, which it divides evenly between keys.

    This is start-time fair queueing. Each key has a virtual time, which moves on by the cost of its
    work, and the work with the lowest goes first. A room waits here for at most one timer and one
    search for each seat, which bounds the queue.
    """

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._budget = TokenBucket(MS_PER_SECOND, BURST_MS)
        self._waiting: list[tuple[float, int, float, Deferred[None]]] = []
        self._order = count()
        self._virtual_now = 0.0
        self._virtual_times: dict[Hashable, float] = {}

    async def run(self, key: Hashable, expected_ms: float, work: Work) -> float:
        """Do the work in its turn, and return the milliseconds that it took.

        The expected cost is paid in advance, as most of a move's cost comes after its commit.
        """
        await self._turn(key, expected_ms)
        steps: list[float] = []
        try:
            await self._timed(work(), steps)
        finally:
            self._budget.spend(self._clock.seconds(), sum(steps) - expected_ms)
        return sum(steps)

    async def _turn(self, key: Hashable, ms: float) -> None:
        now = self._clock.seconds()
        if not self._waiting:
            if not (wait := self._budget.wait(now)):
                self._budget.spend(now, ms)
                return
            self._clock.callLater(wait, self._serve)
        if len(self._virtual_times) >= MAX_KEYS:
            self._virtual_times.clear()
        start = max(self._virtual_now, self._virtual_times.get(key, 0))
        self._virtual_times[key] = start + ms
        turn: Deferred[None] = Deferred()
        heapq.heappush(self._waiting, (start, next(self._order), ms, turn))
        await turn

    def _serve(self) -> None:
        """Give a few turns, and then let the reactor read its sockets."""
        now, turns = self._clock.seconds(), list[Deferred[None]]()
        while self._waiting and len(turns) < TURNS_A_PASS and not self._budget.wait(now):
            self._virtual_now, _, ms, turn = heapq.heappop(self._waiting)
            self._budget.spend(now, ms)
            turns.append(turn)
        if self._waiting:
            self._clock.callLater(self._budget.wait(now), self._serve)
        for turn in turns:
            turn.callback(None)

    @types.coroutine
    def _timed(
        self, work: Coroutine[Any, Any, None], steps: list[float]
    ) -> Generator[Any, Any, None]:
        """Await the work, and note how long it runs between its waits."""
        resume: Any = work.send
        result = None
        while True:
            began = self._clock.seconds()
            try:
                awaited = resume(result)
            except StopIteration:
                return
            finally:
                steps.append(min(LONGEST_STEP_MS, (self._clock.seconds() - began) * 1000))
            try:
                resume, result = work.send, (yield awaited)
            except Exception as error:
                resume, result = work.throw, error
