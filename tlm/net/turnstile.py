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
        self._waiting: deque[Callable[[], None]] = deque()

    @property
    def has_queue(self) -> bool:
        return bool(self._waiting)

    def wait(self, proceed: Callable[[], None]) -> None:
        self._waiting.append(proceed)
        if len(self._waiting) == 1:
            self._clock.callLater(0, self._turn)

    def _turn(self) -> None:
        proceed = self._waiting.popleft()
        if self._waiting:
            self._clock.callLater(0, self._turn)
        proceed()
