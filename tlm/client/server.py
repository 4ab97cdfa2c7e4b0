"""The connection to a server, for either client."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from twisted.internet import endpoints, error
from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.interfaces import IHandshakeListener
from twisted.internet.protocol import connectionDone
from twisted.protocols.basic import LineReceiver
from twisted.python.failure import Failure
from zope.interface import implementer

from tlm.messages import TURNED_AWAY

CONNECT_SECONDS = 10


class Ending(NamedTuple):
    status: int
    complaint: str = ""


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    tls: bool = False
    ca_file: Path | None = None
    password: str = field(default="", repr=False)


class CannotConnect(Exception):
    """One line that says why."""

    @property
    def is_ban(self) -> bool:
        """Unlike a full server, it will not pass by itself."""
        return str(self).startswith(f"Error: {TURNED_AWAY}") and "banned" in str(self)


class Reader(Protocol):
    def show(self, line: str) -> None: ...

    def prompt(self) -> None:
        """No more lines have come for now."""

    def server_closed(self) -> None: ...


@implementer(IHandshakeListener)
class ServerConnection(LineReceiver):
    delimiter = b"\n"
    MAX_LENGTH = 64 * 1024 * 1024  # LIST is one line: 270 KB for "ing" in the bundled dictionary.
    transport: Any

    def __init__(self, reader: Reader, tls: bool) -> None:
        self.reader = reader
        self.ready: Deferred[None] = Deferred()
        self._tls = tls
        self._open = False

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)
        self.transport.setTcpKeepAlive(True)
        if not self._tls:
            self.handshakeCompleted()

    def handshakeCompleted(self) -> None:
        self._open = True
        self.ready.callback(None)

    def dataReceived(self, data: bytes) -> None:
        super().dataReceived(data)
        self.reader.prompt()

    def lineReceived(self, line: bytes) -> None:
        self.reader.show(line.decode(errors="replace"))

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        if self._open:
            self.reader.server_closed()
        elif not self.ready.called:
            self.ready.errback(reason)


async def connect(reactor: Any, address: Address, reader: Reader) -> ServerConnection:
    server = ServerConnection(reader, address.tls)
    try:
        endpoint: Any = endpoints.HostnameEndpoint(
            reactor, address.host, address.port, timeout=CONNECT_SECONDS
        )
        if address.tls:
            from tlm.client.tls import checking

            endpoint = endpoints.wrapClientTLS(checking(address.host, address.ca_file), endpoint)
        await endpoints.connectProtocol(endpoint, server)
        await server.ready.addTimeout(CONNECT_SECONDS, reactor)
    except Exception as problem:
        where = f"{address.host} port {address.port}"
        raise CannotConnect(f"Cannot connect to {where}: {_explain(problem)}") from None
    return server


def _explain(problem: Exception) -> str:
    detail = " ".join(str(problem).split())
    if isinstance(problem, error.ConnectionRefusedError):
        return "connection refused. Is the server running?"
    if isinstance(problem, error.DNSLookupError) or "invalid hostname" in detail:
        return "no such host. Check its name."
    if isinstance(problem, error.TimeoutError | CancelledError) or "TimeoutError" in repr(problem):
        return f"no answer in {CONNECT_SECONDS} seconds."
    if "certificate verify failed" in detail:
        return "its certificate is not trusted. If it is your own, give it with --ca-file."
    if type(problem).__module__.startswith("service_identity"):
        return "its certificate is for another host."
    if "SSL routines" in detail:
        return "it does not speak TLS on this port."
    return detail
