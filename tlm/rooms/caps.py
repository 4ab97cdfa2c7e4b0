"""Caps on the rooms that are awake on this node."""

from collections import Counter

from tlm.messages import Refusal, plural

MAX_ROOMS = 10_000
# Enough for a school of 500, whose rooms stay open for a while after their players disconnect.
MAX_PER_ADDRESS = 1_000


class RoomCaps:
    """Counts rooms against the server's cap, and against the share of the address that opened each.

    Loopback, whose origin is None, is exempt from the per-address share.
    """

    def __init__(self, max_rooms: int = MAX_ROOMS, per_address: int | None = None) -> None:
        self._max_rooms = max_rooms
        self._per_address = per_address or max(1, min(MAX_PER_ADDRESS, max_rooms // 2))
        self._origins: dict[str, str | None] = {}  # By the room's code.
        self._per_origin: Counter[str | None] = Counter()

    def check(self, origin: str | None) -> None:
        """Refuse, unless this address may open one more room."""
        if len(self._origins) >= self._max_rooms:
            raise Refusal(
                "too_many_rooms",
                f"The server is at its cap of {plural(self._max_rooms, 'room')} (--max-rooms)."
                " Join one from ROOMS, or try again later.",
            )
        if self.has_full_share(origin):
            raise Refusal(
                "too_many_rooms",
                f"Your address already has {plural(self._per_address, 'room')}"
                " (--max-rooms-per-address). Join one from ROOMS, or try again later.",
            )

    def has_full_share(self, origin: str | None) -> bool:
        return origin is not None and self._per_origin[origin] >= self._per_address

    def add(self, code: str, origin: str | None) -> None:
        self.remove(code)
        self._origins[code] = origin
        self._per_origin[origin] += 1

    def remove(self, code: str) -> None:
        if code in self._origins:
            origin = self._origins.pop(code)
            self._per_origin[origin] -= 1
            if not self._per_origin[origin]:
                del self._per_origin[origin]
