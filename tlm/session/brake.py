"""Slows down guessing: of room codes, passwords and the operator's token."""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from tlm.messages import Refusal
from tlm.ratelimit import TokenBucket

FREE_MISSES = 10
MISSES_PER_SECOND = 1
LONGEST_WAIT = 10
MAX_KEYS = 10_000


class FailedAttemptLimiter:
    """Counts the misses of each key, such as an address. A miss is a refusal with code `wrong`."""

    def __init__(
        self,
        clock: IReactorTime,
        wrong: str,
        what: str = "",
        longest: float = LONGEST_WAIT,
        places: int | None = LONGEST_WAIT * MISSES_PER_SECOND,
    ) -> None:
        """When a key has so many `places` waiting it is refused, for guessing at `what`."""
        self._clock = clock
        self._wrong = wrong
        self._what = what
        self._longest = longest
        self._places = places
        self._misses: dict[str | None, TokenBucket] = {}  # The longest quiet comes first.
        self._waiting: Counter[str | None] = Counter()

    @asynccontextmanager
    async def attempt(self, key: str | None) -> AsyncIterator[None]:
        wait = self._misses[key].wait(self._clock.seconds()) if key in self._misses else 0
        if wait and self._waiting[key] == self._places:
            raise Refusal(
                "too_many_guesses", f"Too many wrong {self._what} from your address. Wait a bit."
            )
        # Charged beforehand, so that many connections queue behind each other.
        charged = int(0 < wait <= self._longest)
        if wait:  # A right answer waits too, or a guesser would take any delay for a no.
            self._count(key, charged)
            self._waiting[key] += 1
            await deferLater(self._clock, min(wait, self._longest))
            self._waiting[key] -= 1
            if not self._waiting[key]:
                del self._waiting[key]
        missed = 0
        try:
            yield
        except Refusal as refusal:
            missed = int(refusal.code == self._wrong and wait <= self._longest)
            raise
        finally:
            if missed != charged:
                self._count(key, missed - charged)

    def has_missed(self, key: str | None) -> bool:
        return key in self._misses

    def _count(self, key: str | None, misses: int) -> None:
        throttle = self._misses.pop(key, None) or TokenBucket(MISSES_PER_SECOND, FREE_MISSES)
        throttle.spend(self._clock.seconds(), misses)
        self._misses[key] = throttle
        if len(self._misses) > MAX_KEYS:
            del self._misses[next(iter(self._misses))]
