"""The most that one address may add to the store."""

from collections.abc import Iterable

from twisted.internet.interfaces import IReactorTime

from tlm.messages import Refusal
from tlm.ratelimit import TokenBuckets
from tlm.store.gamelog import EventRow

DAILY_MEGABYTES = 1000
DAY = 24 * 3600

# The size of rows in SQLite, with their indexes and the unused parts of their pages, rounded up.
ROW_BYTES = 120  # An event without its data, a seat, or an ignored name.
GAME_BYTES = 600
PLAYER_BYTES = 600


class OverQuota(Refusal):
    """An address has used up its storage quota for now."""

    def __init__(self) -> None:
        super().__init__(
            "over_quota",
            "Your address has used up its storage quota (--max-daily-mb), so nothing changed."
            " Try again shortly, or play solo without a name.",
        )


class StorageQuota:
    """A token bucket per address: half of a day's bytes at once, and half refilled over the day.

    So no 24 hours exceed the quota, and a school is not shut out until midnight for what one pupil
    did. Loopback, whose origin is None, has no quota.
    """

    def __init__(self, clock: IReactorTime, megabytes: float = DAILY_MEGABYTES) -> None:
        self._clock = clock
        half = megabytes * 1e6 / 2
        self._buckets = TokenBuckets(rate=half / DAY, burst=half)

    def allows(self, origin: str | None) -> bool:
        return origin is None or not self._buckets.wait(origin, self._clock.seconds())

    def check(self, origin: str | None) -> None:
        if not self.allows(origin):
            raise OverQuota

    def spend(self, origin: str | None, size: int) -> None:
        if origin is not None:
            self._buckets.spend(origin, self._clock.seconds(), size)

    def percent_used(self) -> dict[str, int]:
        """How much of its bucket each address has used."""
        used = self._buckets.fractions_used(self._clock.seconds())
        return {str(origin): min(100, round(100 * fraction)) for origin, fraction in used.items()}


def size_of(rows: Iterable[EventRow]) -> int:
    # Pages are seldom full, and a long row spills into one of its own.
    return sum(ROW_BYTES + len(row.data) * 5 // 4 + 4096 * (len(row.data) > 900) for row in rows)
