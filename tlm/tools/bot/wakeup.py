"""A way for a coroutine to sleep until something has changed."""

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime


class Wakeup:
    """A condition variable for one coroutine, which checks what it waits for after each wait."""

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._waiter: Deferred[None] | None = None

    def notify(self) -> None:
        waiter, self._waiter = self._waiter, None
        if waiter is not None and not waiter.called:
            waiter.callback(None)

    async def wait(self, seconds: float = 60) -> None:
        self._waiter = Deferred()
        timer = self._clock.callLater(max(0, seconds), self.notify)
        try:
            await self._waiter
        finally:
            if timer.active():
                timer.cancel()
