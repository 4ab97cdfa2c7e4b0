"""Runs a piece of work whenever there may be something for it to do."""

from collections.abc import Awaitable, Callable

from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger

log = Logger()

RETRY_SECONDS = 1


class Pump:
    """One run at a time. Nudges during a run make one more, and a failed run is tried again."""

    def __init__(self, clock: IReactorTime, job: str, work: Callable[[], Awaitable[None]]) -> None:
        self._clock = clock
        self._job = job
        self._work = work
        self._wanted = False
        self._failing = False
        self._stopped = False
        self._retry: IDelayedCall | None = None
        self._running = succeed(None)
        self._busy = False

    def nudge(self) -> None:
        self._wanted = True
        if not (self._busy or self._stopped or (self._retry and self._retry.active())):
            self._busy = True
            self._running = Deferred.fromCoroutine(self._run())

    async def _run(self) -> None:
        try:
            while self._wanted:
                self._wanted = False
                await self._work()
                if self._failing:
                    self._failing = False
                    log.info("{job} works again.", job=self._job)
        except Exception as error:
            if not (self._failing or self._stopped):  # Once for each outage.
                log.warn("{job} failed and will be retried: {why}", job=self._job, why=str(error))
            self._failing = True
            if not self._stopped:
                self._retry = self._clock.callLater(RETRY_SECONDS, self.nudge)
        finally:
            self._busy = False

    def stop(self) -> Deferred[None]:
        """The result fires when the run that is under way has ended."""
        self._stopped = True
        if self._retry and self._retry.active():
            self._retry.cancel()
        return self._running
