"""A token bucket."""


class Throttle:
    """Allows `burst` uses at once, and `rate` a second after that."""

    __slots__ = ("_full_at", "_interval", "_slack")

    def __init__(self, rate: float, burst: int) -> None:
        self._interval = 1 / rate
        # The microsecond absorbs the rounding of a burst's many additions.
        self._slack = (burst - 1) / rate + 1e-6
        # One timestamp stands for the whole bucket, so nothing has to tick to refill it.
        self._full_at = 0.0

    def wait(self, now: float) -> float:
        """Seconds until the next use is allowed; 0 if it is allowed now."""
        return max(0.0, self._full_at - self._slack - now)

    def spend(self, now: float) -> None:
        self._full_at = max(self._full_at, now) + self._interval
