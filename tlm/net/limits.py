"""Who gets in."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass

from tlm.messages import TURNED_AWAY, Refusal, plural


@dataclass(frozen=True)
class Limits:
    max_clients: int = 10_000
    max_per_address: int = 500  # A school reaches the internet through one address.
    rate: float = 200
    idle_seconds: float = 30 * 60


class ConnectionLimits:
    """Counts connections against the caps, for every line port together."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._origins: dict[Hashable, str | None] = {}
        self._per_origin: Counter[str | None] = Counter()

    def enter(self, connection: Hashable, origin: str | None) -> None:
        """Count a connection, or move it to the origin that it turned out to have."""
        self.leave(connection)
        if len(self._origins) >= self.limits.max_clients:
            cap = plural(self.limits.max_clients, "client")
            raise Refusal(
                "server_full",
                f"{TURNED_AWAY}: the server is full ({cap}, --max-clients). Try again later.",
            )
        if origin is not None and self._per_origin[origin] >= self.limits.max_per_address:
            cap = plural(self.limits.max_per_address, "connection")
            raise Refusal(
                "address_full",
                f"{TURNED_AWAY}: your address already has {cap} (--max-per-address)."
                " Close one and try again.",
            )
        self._origins[connection] = origin
        self._per_origin[origin] += 1

    def leave(self, connection: Hashable) -> None:
        if connection in self._origins:
            origin = self._origins.pop(connection)
            self._per_origin[origin] -= 1
            if not self._per_origin[origin]:
                del self._per_origin[origin]
