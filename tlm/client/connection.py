"""The connection to a server, which the plain and the full-screen client both use."""

import re
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from twisted.internet import endpoints, error
from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.interfaces import IDelayedCall, IHandshakeListener, IStreamClientEndpoint
from twisted.internet.protocol import connectionDone
from twisted.internet.task import deferLater
from twisted.protocols.basic import LineReceiver
from twisted.python.failure import Failure
from zope.interface import implementer

from tlm.extras import MissingExtra, requiring
from tlm.messages import TURNED_AWAY
from tlm.trace import Trace

CONNECT_SECONDS = 10
GREETING_SECONDS = 0.1
UNFINISHED_SECONDS = 0.5  # After so much silence, a line with no LF is shown as it is.
_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----.+?-----END CERTIFICATE-----", re.DOTALL)


class Exit(NamedTuple):
    status: int
    message: str = ""  # For standard error.


INTERRUPTED = Exit(130, "Interrupted.")  # The status that shells report for Ctrl-C.


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    tls: bool = False
    ca_file: Path | None = None
    password: str = field(default="", repr=False)
    trace: bool = False


class CannotConnect(Exception):
    """A failure to connect. Its text is one line for the user."""

    @property
    def is_ban(self) -> bool:
        """Retrying helps when the server is full, but not after a ban."""
        return str(self).startswith(f"Error: {TURNED_AWAY}") and str(self).endswith("[banned]")


class Listener(Protocol):
    """Receives a connection's events. `read_finished` follows the last line of each read.

    `line_stalled` gives the start of a line whose LF has not come, after a pause or at the close.
    """

    def line_received(self, line: str) -> None: ...
    def line_stalled(self, start: str, is_last: bool) -> None: ...
    def read_finished(self) -> None: ...
    def server_closed(self) -> None: ...


@implementer(IHandshakeListener)
class ServerConnection(LineReceiver):
    """The client's end of the line protocol. It is set up by `request`, then given a listener."""

    delimiter = b"\n"
    MAX_LENGTH = 64 * 1024 * 1024  # LIST is one line: 270 KB for "ing" in the bundled dictionary.
    transport: Any

    def __init__(self, reactor: Any, address: Address) -> None:
        self.address = address
        self.listener: Listener | None = None
        self.early_lines: list[str] = []  # The latest pushes that came before the listener.
        self._reactor = reactor
        self._opened: Deferred[None] = Deferred()
        self._reply: Deferred[str] = Deferred()
        self._is_foreign = False  # True once the server has shown that it is not tlm.
        self._unfinished = bytearray()  # What has come since the last LF.
        self._stall_timer: IDelayedCall | None = None
        self._is_reading = True
        self._has_sent = False
        self.last_reply = ""  # The last reply that `request` received.
        self.trace = Trace(_say, False, [address.password]) if address.trace else None

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)
        self.transport.setTcpKeepAlive(True)
        if not self.address.tls:
            self.handshakeCompleted()

    def handshakeCompleted(self) -> None:
        self._opened.callback(None)

    def dataReceived(self, data: bytes) -> None:
        if self.trace:
            self.trace.read(data)
        _, newline, rest = data.rpartition(self.delimiter)
        if newline:
            self._unfinished.clear()
        self._unfinished += rest
        super().dataReceived(data)
        self._watch_for_stall()
        if self.listener:
            self.listener.read_finished()

    def write(self, data: bytes) -> None:
        if self.trace:
            self.trace.wrote(data)
        self._has_sent = True
        self.transport.write(data)

    def sendLine(self, line: bytes) -> None:
        self.write(line + self.delimiter)

    def pauseProducing(self) -> None:
        self._is_reading = False  # While we are not reading, silence does not mean a stall.
        self._watch_for_stall()
        self.transport.pauseProducing()

    def resumeProducing(self) -> None:
        self._is_reading = True
        self._watch_for_stall()
        self.transport.resumeProducing()

    def _watch_for_stall(self) -> None:
        if self._stall_timer and self._stall_timer.active():
            self._stall_timer.cancel()
        if self._unfinished and self._is_reading:
            self._stall_timer = self._reactor.callLater(UNFINISHED_SECONDS, self._on_stall)

    def _on_stall(self) -> None:
        """Show an unfinished line: a student's server may send a prompt, or a reply with no LF."""
        if self.listener:
            self.listener.line_stalled(self._unfinished.decode(errors="replace"), is_last=False)
        else:
            self._is_foreign = True
            self.lineReceived(self.take_unfinished())

    def hang_up_soon(self) -> None:
        """Half-close shortly. tlm closes after QUIT, but a student's server may wait for us."""

        def close_our_half() -> None:
            if self.transport.connected and not self.address.tls:
                self.transport.unregisterProducer()
                self.transport.loseWriteConnection()

        self._reactor.callLater(UNFINISHED_SECONDS, close_our_half)

    def take_unfinished(self) -> bytes:
        """Treat the line as ended, so that what comes next begins a new one."""
        self._unfinished.clear()
        return bytes(self.clearLineBuffer())

    async def may_be_tlm(self) -> bool:
        """Whether this could be tlm, which sends no greeting and ends every line.

        If not, it must not be sent commands that the user did not type.
        """
        if not (self._has_sent or self._is_foreign):
            await deferLater(self._reactor, GREETING_SECONDS)
        return not (self._is_foreign or (self._unfinished and not self._has_sent))

    def lineReceived(self, line: bytes) -> None:
        text = line.decode(errors="replace")
        if self.listener:
            self.listener.line_received(text)
        elif text.startswith(("* ", "| ")):
            self.early_lines = [*self.early_lines[-100:], text]
        elif not (self._has_sent or text.startswith(f"Error: {TURNED_AWAY}")):
            self._is_foreign = True
            self.early_lines = [*self.early_lines[-100:], text]
        elif not self._reply.called:
            self._reply.callback(text)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._is_reading = False
        self._watch_for_stall()
        if self.trace:
            _say("closed")
        if self.listener:
            if self._unfinished:
                self.listener.line_stalled(self._unfinished.decode(errors="replace"), is_last=True)
            self.listener.server_closed()
        elif not self._opened.called:
            self._opened.errback(reason)
        elif not self._reply.called:
            self._reply.callback("")

    async def wait_until_open(self) -> None:
        try:
            await self._opened.addTimeout(CONNECT_SECONDS, self._reactor)
        except Exception as problem:
            raise self.abort(_cannot_connect(self.address, problem)) from None

    async def request(self, line: str, seconds: float = CONNECT_SECONDS) -> str:
        """Send a command, and return the last line of its reply."""
        self.sendLine(line.encode(errors="replace"))
        reply = await self._reply.addTimeout(seconds, self._reactor, lambda *_: "")
        self._reply = Deferred()
        if not reply or reply.startswith(f"Error: {TURNED_AWAY}"):
            where = f"{self.address.host} port {self.address.port}"
            raise self.abort(reply or f"{where} is silent. Is it a web or TLS port?")
        self.last_reply = reply
        return reply

    def abort(self, why: str) -> CannotConnect:
        """Drop the connection, and return the exception to raise."""
        self.transport.abortConnection()
        return CannotConnect("".join(filter(str.isprintable, why)))


def _say(text: str) -> None:
    # The terminal may be non-blocking, as standard output is. A lost line is better than a crash.
    with suppress(OSError):
        print(f"trace: {text}", file=sys.stderr)


async def connect(reactor: Any, address: Address) -> ServerConnection:
    """Make one attempt to connect."""
    connection = ServerConnection(reactor, address)
    try:
        await endpoints.connectProtocol(endpoint_for(reactor, address), connection)
    except MissingExtra as missing:
        raise CannotConnect(f"tlm: {missing}") from None
    except Exception as problem:
        raise CannotConnect(_cannot_connect(address, problem)) from None
    await connection.wait_until_open()
    return connection


@cache  # Reconnecting uses the same endpoint, so the certificates are read only once.
def endpoint_for(reactor: Any, address: Address) -> IStreamClientEndpoint:
    """A TCP endpoint, or a TLS one that always verifies the server's certificate."""
    tcp = endpoints.HostnameEndpoint(reactor, address.host, address.port, timeout=CONNECT_SECONDS)
    if not address.tls:
        return tcp
    with requiring("tls", "--tls"):
        import service_identity  # noqa: F401  Twisted needs it to verify the host's name fully.
        from twisted.internet import ssl
    roots = None  # The system's.
    if address.ca_file:
        found = _CERTIFICATE.findall(address.ca_file.read_bytes())
        if not found:
            raise ValueError(f"{address.ca_file} holds no PEM certificate. Check --ca-file.")
        roots = ssl.trustRootFromCertificates([ssl.Certificate.loadPEM(pem) for pem in found])
    return endpoints.wrapClientTLS(ssl.optionsForClientTLS(address.host, trustRoot=roots), tcp)


def _cannot_connect(address: Address, problem: Exception) -> str:
    return f"Cannot connect to {address.host} port {address.port}: {_explain(problem)}"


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
