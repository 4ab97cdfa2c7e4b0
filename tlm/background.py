"""Work that nobody awaits. All of it starts here, so that no failure goes unlogged."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from twisted.application.internet import TimerService
from twisted.application.service import Service
from twisted.internet.defer import CancelledError, Deferred, succeed
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger

from tlm.messages import Refusal

log = Logger()

T = TypeVar("T")

RETRY_SECONDS = 1


def in_background(what: str, work: Awaitable[T]) -> Deferred[T | None]:
    """Start the work. If it fails, that is logged, and the result is None."""

    async def run() -> T | None:
        try:
            return await work
        except (Refusal, CancelledError) as error:
            # This is not a bug. If an outage caused it, the outage is logged separately.
            log.debug("{what} was given up: {error!r}", what=what, error=error)
        except Exception:
            log.failure("{what} failed", what=what)
        return None

    return Deferred.fromCoroutine(run())  # noqa: TID251


class BackgroundJob(Service):
    """Work that runs at the start and whenever it is triggered, one run at a time.

    Triggers during a run cause one more run. A run that fails is retried until it works.
    """

    def __init__(self, clock: IReactorTime, what: str, work: Callable[[], Awaitable[None]]) -> None:
        self._clock, self._what, self._work = clock, what, work
        self._wanted = self._busy = self._stopped = False
        # The type of the last run's error, if it failed.
        self._error: type[Exception] | None = None
        self._retry: IDelayedCall | None = None
        self._done: Deferred[None] = succeed(None)

    def startService(self) -> None:
        super().startService()
        self.trigger()

    def trigger(self) -> None:
        self._wanted = True
        if not (self._busy or self._stopped or (self._retry and self._retry.active())):
            self._busy = True
            self._done = in_background(self._what, self._run())

    async def _run(self) -> None:
        try:
            while self._wanted:
                self._wanted = False
                await self._work()
                if self._error:
                    self._error = None
                    log.info("{what} works again.", what=self._what)
        except Exception as error:
            # Log each kind of error once, not at every retry. Only a bug needs its traceback.
            if not isinstance(error, Refusal | OSError):
                if type(error) is not self._error:
                    log.failure("{what} failed and will be retried", what=self._what)
            elif not (self._error or self._stopped):
                log.warn("{what} failed and will be retried: {why}", what=self._what, why=error)
            self._error = type(error)
            if not self._stopped:
                self._retry = self._clock.callLater(RETRY_SECONDS, self.trigger)
        finally:
            self._busy = False

    def stopService(self) -> Deferred[None]:
        """The result fires when the run that is under way has ended."""
        super().stopService()
        self._stopped = True
        if self._retry and self._retry.active():
            self._retry.cancel()
        return self._done


def every(clock: IReactorTime, seconds: float, work: Callable[[], object]) -> TimerService:
    """A service that does the work at its start and at intervals. A failure does not stop it."""

    def run() -> None:
        with log.failuresHandled("A timer's work failed"):
            work()

    timer = TimerService(seconds, run)
    timer.clock = clock
    return timer


async def wait_at_most(clock: IReactorTime, seconds: float, what: str, work: Awaitable[T]) -> None:
    """Wait for the work, but at most `seconds`. It then continues in the background."""
    done: Deferred[T | None] = Deferred()
    in_background(what, work).chainDeferred(done)
    await done.addTimeout(seconds, clock, lambda *_: None)
