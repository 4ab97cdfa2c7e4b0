"""Keeps busy connections from crowding out quiet ones."""

from collections import deque
from collections.abc import Callable

from twisted.internet.interfaces import IReactorTime


class Turnstile:
    """Lets one waiting connection through on each turn of the reactor.

    The reactor reads from every other socket between two of them, so a quiet player waits for
    one busy connection's slice of work, however many are busy. A connection waits here at most
    twice, which bounds the queue.
    """

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self.queue: deque[Callable[[], None]] = deque()

    def wait(self, proceed: Callable[[], None]) -> None:
        self.queue.append(proceed)
        if len(self.queue) == 1:
            self._clock.callLater(0, self._turn)

    def _turn(self) -> None:
        proceed = self.queue.popleft()
        if self.queue:
            self._clock.callLater(0, self._turn)
        proceed()
