"""The PROXY protocol, by which a load balancer tells us its client's address.

Twisted parses the header. Two wrappers, one on each side of its parser, add a deadline and a cap
for connections that have sent no header, and pass on half-closes.
"""

from typing import Any

from twisted.internet.address import UNIXAddress
from twisted.internet.interfaces import IHalfCloseableProtocol, IReactorTime, IStreamServerEndpoint
from twisted.protocols.haproxy import proxyEndpoint
from twisted.protocols.policies import ProtocolWrapper, WrappingFactory
from zope.interface import implementer

from tlm.addresses import origin_of
from tlm.net import sockopts
from tlm.net.shares import ConnectionShares

MAX_WITHOUT_HEADER = 200  # Connections on one port. One address may have half of them.
HEADER_SECONDS = 10


@implementer(IHalfCloseableProtocol)
class _ProxyConnection(ProtocolWrapper):
    """The wrapper on the socket's side of the parser. It detects the header and a half-close."""

    wrappedProtocol: Any

    def dataReceived(self, data: bytes) -> None:
        super().dataReceived(data)
        # The parser has no callback for the header, but afterwards `getPeer` gives another address.
        client = self.wrappedProtocol.wrappedProtocol
        if not client.has_header and self.wrappedProtocol.getPeer() != self.getPeer():
            client.header_received()

    def readConnectionLost(self) -> None:
        """Bypass the parser, which would treat a half-close as a lost connection."""
        self.wrappedProtocol.wrappedProtocol.wrappedProtocol.readConnectionLost()

    def writeConnectionLost(self) -> None:
        """Nothing to do, because the server closed this half itself."""


class _ProxiedClient(ProtocolWrapper):
    """The wrapper on the game's side of the parser. It admits the client once its header arrives.

    Until then it has no address, counts against the share of the address that connected, and has a
    deadline.
    """

    factory: Any
    wrappedProtocol: Any
    has_header = False

    def makeConnection(self, transport: Any) -> None:
        self._deadline = self.factory.clock.callLater(HEADER_SECONDS, transport.abortConnection)
        self.factory.without_header.add(transport, origin_of(sockopts.host_of(transport)))
        super().makeConnection(transport)

    def getPeer(self) -> Any:
        return super().getPeer() if self.has_header else UNIXAddress(None)

    def header_received(self) -> None:
        self.has_header = True
        self._stop_waiting()
        self.wrappedProtocol.factory.admit(self.wrappedProtocol)

    def dataReceived(self, data: bytes) -> None:
        if not self.has_header:
            self.header_received()
        super().dataReceived(data)

    def connectionLost(self, reason: Any = None) -> None:
        self._stop_waiting()
        super().connectionLost(reason)

    def _stop_waiting(self) -> None:
        self.factory.without_header.remove(self.transport)
        if self._deadline.active():
            self._deadline.cancel()


class _QuietWrappingFactory(WrappingFactory):
    """A wrapping factory that does not add its own name to the log."""

    noisy = False

    def logPrefix(self) -> str:
        return str(self.wrappedFactory.logPrefix())


@implementer(IStreamServerEndpoint)
class _WrappingEndpoint:
    """An endpoint that puts a wrapper round each protocol, and gives its factory `shared`."""

    def __init__(self, endpoint: Any, wrapper: type[ProtocolWrapper], **shared: Any) -> None:
        self._endpoint, self._wrapper, self._shared = endpoint, wrapper, shared

    def listen(self, factory: Any) -> Any:
        factory.noisy = False  # Or Twisted logs the repr of its parser's factory.
        wrapping = _QuietWrappingFactory(factory)
        vars(wrapping).update(self._shared, protocol=self._wrapper)
        return self._endpoint.listen(wrapping)


def behind_proxy(clock: IReactorTime, endpoint: IStreamServerEndpoint) -> IStreamServerEndpoint:
    parsing = proxyEndpoint(_WrappingEndpoint(endpoint, _ProxyConnection))
    waiting = ConnectionShares(MAX_WITHOUT_HEADER, MAX_WITHOUT_HEADER // 2)
    return _WrappingEndpoint(parsing, _ProxiedClient, clock=clock, without_header=waiting)
