"""A token bucket."""


class TokenBucket:
    """Allows `burst` uses at once, and `rate` a second after that."""

    __slots__ = ("_burst", "_counted_at", "_rate", "_tokens")

    def __init__(self, rate: float, burst: int) -> None:
        self._rate = rate
        self._burst = burst
        self._tokens: float = burst
        self._counted_at = 0.0

    def _tokens_at(self, now: float) -> float:
        # Refilled when looked at, so nothing has to tick. A clock set back refills nothing.
        return min(self._burst, self._tokens + max(0, now - self._counted_at) * self._rate)

    def wait(self, now: float) -> float:
        """Seconds until the next use is allowed; 0 if it is allowed now."""
        missing = 1 - self._tokens_at(now)
        return missing / self._rate if missing > 0.001 else 0

    def spend(self, now: float, uses: int = 1) -> None:
        self._tokens, self._counted_at = self._tokens_at(now) - uses, now
