"""Limits on how often something may be done."""

from collections import Counter
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from tlm.messages import Refusal

FREE_FAILURES = 10
FAILURES_PER_SECOND = 1
LONGEST_WAIT = 10
MAX_KEYS = 10_000


class TokenBucket:
    """Allows `burst` uses at once, and `rate` a second after that."""

    __slots__ = ("_burst", "_counted_at", "_rate", "_tokens")

    def __init__(self, rate: float, burst: float) -> None:
        self._rate = rate
        self._burst = burst
        self._tokens = burst
        self._counted_at = 0.0

    def _tokens_at(self, now: float) -> float:
        # The bucket is refilled lazily, so it needs no timer.
        elapsed = now - self._counted_at
        tokens = self._tokens + elapsed * self._rate if elapsed > 0 else self._tokens
        return tokens if tokens < self._burst else self._burst

    def wait(self, now: float) -> float:
        """Seconds until the next use is allowed; 0 if it is allowed now."""
        missing = 1 - self._tokens_at(now)
        return missing / self._rate if missing > 0.001 else 0

    def spend(self, now: float, uses: float = 1) -> None:
        self._tokens, self._counted_at = self._tokens_at(now) - uses, now

    def take(self, now: float) -> bool:
        """Spend a use if one is allowed now, and say whether it was."""
        if allowed := not self.wait(now):
            self.spend(now)
        return allowed

    def fraction_used(self, now: float) -> float:
        return 1 - self._tokens_at(now) / self._burst


class TokenBuckets:
    """A `TokenBucket` for each key, such as an address. It forgets the least recently used."""

    def __init__(self, rate: float, burst: float, max_keys: int = MAX_KEYS) -> None:
        self._rate, self._burst, self._max_keys = rate, burst, max_keys
        self._buckets: dict[Hashable, TokenBucket] = {}  # The least recent comes first.

    def __contains__(self, key: Hashable) -> bool:
        return key in self._buckets

    def wait(self, key: Hashable, now: float) -> float:
        return self._buckets[key].wait(now) if key in self._buckets else 0

    def spend(self, key: Hashable, now: float, uses: float = 1) -> None:
        bucket = self._buckets.pop(key, None) or TokenBucket(self._rate, self._burst)
        bucket.spend(now, uses)
        self._buckets[key] = bucket
        if len(self._buckets) > self._max_keys:
            del self._buckets[next(iter(self._buckets))]

    def fractions_used(self, now: float) -> dict[Hashable, float]:
        return {key: bucket.fraction_used(now) for key, bucket in self._buckets.items()}


class FailedAttemptLimiter:
    """Slows down the guessing of a secret, by delaying a key (such as an address) that often fails.

    A failure is a refusal with the code `error`. Once `max_waiting` attempts for one key are being
    delayed, further ones are refused. `what` names the secrets in that refusal, as in "passwords".
    """

    def __init__(
        self,
        clock: IReactorTime,
        error: str,
        what: str = "",
        longest: float = LONGEST_WAIT,
        max_waiting: int | None = LONGEST_WAIT * FAILURES_PER_SECOND,
    ) -> None:
        self._clock, self._error, self._what = clock, error, what
        self._longest, self._max_waiting = longest, max_waiting
        self._failures = TokenBuckets(FAILURES_PER_SECOND, FREE_FAILURES, MAX_KEYS)
        self._waiting: Counter[str | None] = Counter()

    @asynccontextmanager
    async def attempt(self, key: str | None) -> AsyncIterator[None]:
        wait = self._failures.wait(key, self._clock.seconds())
        if wait and self._waiting[key] == self._max_waiting:
            raise Refusal(
                "too_many_guesses", f"Too many wrong {self._what} from your address. Wait a bit."
            )
        # Count the attempt as a failure in advance, so that parallel attempts queue up.
        charged = int(0 < wait <= self._longest)
        # Delay a right answer too, or an attacker could treat any delay as "wrong" without waiting.
        if wait:
            self._count(key, charged)
            self._waiting[key] += 1
            await deferLater(self._clock, min(wait, self._longest))
            self._waiting[key] -= 1
            if not self._waiting[key]:
                del self._waiting[key]
        failed = 0
        try:
            yield
        except Refusal as refusal:
            failed = int(refusal.code == self._error and wait <= self._longest)
            raise
        finally:
            if failed != charged:
                self._count(key, failed - charged)

    def has_failed(self, key: str | None) -> bool:
        return key in self._failures

    def _count(self, key: str | None, failures: int) -> None:
        self._failures.spend(key, self._clock.seconds(), failures)
