"""A cap, and a share of it for each address, for connections that are cheap to open again."""

from typing import Any


class ConnectionShares:
    """Makes room for each new connection by closing an old one.

    Refusing the new one would let whoever got there first keep the port shut. The one that is
    closed is the oldest of an address that has used up its share, or else of the address that has
    the most. The origin None, for this machine or a trusted proxy, may exceed the share.
    """

    def __init__(self, cap: int, share: int) -> None:
        self._cap, self._share = cap, share
        self._origins: dict[Any, str | None] = {}  # By transport.
        self._held: dict[str | None, dict[Any, None]] = {}  # Transports, the oldest first.

    def add(self, transport: Any, origin: str | None) -> None:
        """Count a connection. Adding it again makes it its address's newest."""
        self.remove(transport)
        if origin is not None and len(self._held.get(origin, ())) >= self._share:
            self._close_oldest(self._held[origin])
        elif len(self._origins) >= self._cap:
            self._close_oldest(max(self._held.values(), key=len))
        self._origins[transport] = origin
        self._held.setdefault(origin, {})[transport] = None

    def remove(self, transport: Any) -> None:
        if transport in self._origins:
            origin = self._origins.pop(transport)
            del self._held[origin][transport]
            if not self._held[origin]:
                del self._held[origin]

    def _close_oldest(self, transports: dict[Any, None]) -> None:
        oldest = next(iter(transports))
        self.remove(oldest)
        oldest.abortConnection()
