"""Caps on connections."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass

from tlm.messages import TURNED_AWAY, Refusal, plural


@dataclass(frozen=True)
class Limits:
    """The limits on each client, and on all clients together."""

    max_clients: int = 10_000
    max_per_address: int = 500  # A school reaches the internet through one address.
    rate: float = 200
    idle_seconds: float = 30 * 60


class ConnectionLimits:
    """Counts connections against the caps, for every line port together."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._origins: dict[Hashable, str | None] = {}
        self._per_origin: Counter[str | None] = Counter()

    def add(self, connection: Hashable, origin: str | None) -> None:
        """Count a connection, or count it anew once a proxy has told us its address."""
        self.remove(connection)
        if len(self._origins) >= self._limits.max_clients:
            cap = plural(self._limits.max_clients, "client")
            raise Refusal(
                "server_full",
                f"{TURNED_AWAY}: the server is full ({cap}, --max-clients). Try again later.",
            )
        if origin is not None and self._per_origin[origin] >= self._limits.max_per_address:
            cap = plural(self._limits.max_per_address, "connection")
            raise Refusal(
                "address_full",
                f"{TURNED_AWAY}: your address already has {cap} (--max-per-address)."
                " Close one and try again.",
            )
        self._origins[connection] = origin
        self._per_origin[origin] += 1

    def remove(self, connection: Hashable) -> None:
        if connection in self._origins:
            origin = self._origins.pop(connection)
            self._per_origin[origin] -= 1
            if not self._per_origin[origin]:
                del self._per_origin[origin]
