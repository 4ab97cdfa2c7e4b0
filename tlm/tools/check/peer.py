"""The checker's end of a TCP connection, and the record of what crossed it."""

import socket
from typing import Any

from twisted.internet import tcp
from twisted.internet.interfaces import IHalfCloseableProtocol, IReactorTime
from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure
from zope.interface import implementer

from tlm.tools.check.inbox import Inbox
from tlm.trace import escaped

LOOPBACK = "127.0.0.1"
SHOWN_BYTES, SHOWN_LAST_BYTES = 160, 40  # Of one entry.
SHOWN_ENTRIES = 30


def excerpt(data: bytes) -> str:
    """Bytes as harmless text, without the middle if there are many."""
    if len(data) <= SHOWN_BYTES + SHOWN_LAST_BYTES:
        return escaped(data)
    start, end = escaped(data[:SHOWN_BYTES]), escaped(data[-SHOWN_LAST_BYTES:])
    return f"{start} ... {end} ({len(data):,} bytes)"


class Transcript:
    """What happened in one check, in order."""

    def __init__(self) -> None:
        self._entries: list[tuple[str, str]] = []
        self._ended = False

    def add(self, event: str, data: bytes | None = None) -> None:
        if not self._ended:
            self._entries.append((event, "" if data is None else excerpt(data)))

    def end(self) -> None:
        """Stop recording, because what follows is only clean-up."""
        self._ended = True

    def __str__(self) -> str:
        shown = self._entries[-SHOWN_ENTRIES:]
        width = max((len(event) for event, data in shown if data), default=0)
        lines = [f"  {event:<{width}} {data}".rstrip() for event, data in shown]
        return "\n".join(lines if shown == self._entries else ["  ...", *lines])


@implementer(IHalfCloseableProtocol)
class Peer(Protocol):
    """A connection that reads raw bytes, as the program under test may not send whole lines."""

    transport: Any

    def __init__(self, clock: IReactorTime) -> None:
        self.inbox = Inbox(clock)

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)  # So that each write is a packet of its own.

    def dataReceived(self, data: bytes) -> None:
        # Nagle's algorithm holds a reply's second write until the first is acknowledged, which
        # Linux would put off for 40 ms.
        self._set_if_supported("TCP_QUICKACK")
        self.inbox.add(data)
        if self.inbox.is_full:
            self.transport.abortConnection()

    def cork(self) -> None:
        """Hold what is written until the close, so that nothing can be answered before it."""
        self._set_if_supported("TCP_CORK")

    def _set_if_supported(self, option: str) -> None:
        if hasattr(socket, option) and isinstance(self.transport, tcp.Connection):
            self.transport.getHandle().setsockopt(socket.IPPROTO_TCP, getattr(socket, option), 1)

    def readConnectionLost(self) -> None:
        # Close with a reset, so that the other end does not enter TIME_WAIT. In that state a server
        # without SO_REUSEADDR could not be restarted on its port for a minute.
        self.transport.abortConnection()

    def writeConnectionLost(self) -> None:
        """Nothing to do, because the checker never half-closes a connection."""

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.inbox.end()
