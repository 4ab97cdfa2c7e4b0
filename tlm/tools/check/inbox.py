"""Bytes that arrive from a socket or a program, and ways to wait for them."""

from collections.abc import Callable

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

MAX_BYTES = 8 * 1024 * 1024  # More than a list of every English word.


class Inbox:
    """A buffer that holds at most `MAX_BYTES`, so that endless output cannot exhaust memory."""

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._waiting: Deferred[bool] | None = None
        self.data = bytearray()
        self.ended = False

    @property
    def is_full(self) -> bool:
        return len(self.data) >= MAX_BYTES

    def add(self, data: bytes) -> None:
        self.data += data[: MAX_BYTES - len(self.data)]
        self._wake()

    def end(self) -> None:
        self.ended = True
        self._wake()

    def take(self) -> bytes:
        taken, self.data = bytes(self.data), bytearray()
        return taken

    def _wake(self) -> None:
        if self._waiting and not self._waiting.called:
            self._waiting.callback(True)

    async def wait(self, seconds: float) -> bool:
        """Wait for more bytes or the end. Returns False on a timeout, or if already ended."""
        if self.ended:
            return False
        self._waiting = Deferred()
        return await self._waiting.addTimeout(seconds, self._clock, lambda *_: False)

    async def wait_until(self, condition: Callable[[], object], seconds: float) -> bool:
        deadline = self._clock.seconds() + seconds
        while not condition():
            left = deadline - self._clock.seconds()
            if left <= 0 or not await self.wait(left):
                return bool(condition())
        return True
