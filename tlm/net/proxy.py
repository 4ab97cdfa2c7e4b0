"""The PROXY protocol, by which a load balancer tells us its client's address.

Twisted parses the header. One wrapper outside its parser and one inside add what it lacks.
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
    """Outside the parser. It sees the header arrive, and the input end."""

    wrappedProtocol: Any

    def dataReceived(self, data: bytes) -> None:
        super().dataReceived(data)
        # The parser tells nobody of a header, but from then on it gives another address.
        client = self.wrappedProtocol.wrappedProtocol
        if not client.has_header and self.wrappedProtocol.getPeer() != self.getPeer():
            client.header_received()

    def readConnectionLost(self) -> None:
        """The parser would take the end of the input for the end of the connection."""
        self.wrappedProtocol.wrappedProtocol.wrappedProtocol.readConnectionLost()

    def writeConnectionLost(self) -> None:
        """We asked for it."""


class _ProxiedClient(ProtocolWrapper):
    """Inside the parser. It has no address until the header has given one, which is then checked.

    Until then it counts against the share of the address that connected, and has a deadline.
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


@implementer(IStreamServerEndpoint)
class _WrappingEndpoint:
    """An endpoint that puts a wrapper round each protocol, and gives its factory `shared`."""

    def __init__(self, endpoint: Any, wrapper: type[ProtocolWrapper], **shared: Any) -> None:
        self._endpoint, self._wrapper, self._shared = endpoint, wrapper, shared

    def listen(self, factory: Any) -> Any:
        wrapping = WrappingFactory(factory)
        vars(wrapping).update(self._shared, protocol=self._wrapper, noisy=False)
        return self._endpoint.listen(wrapping)


def behind_proxy(clock: IReactorTime, endpoint: IStreamServerEndpoint) -> IStreamServerEndpoint:
    parsing = proxyEndpoint(_WrappingEndpoint(endpoint, _ProxyConnection))
    waiting = ConnectionShares(MAX_WITHOUT_HEADER, MAX_WITHOUT_HEADER // 2)
    return _WrappingEndpoint(parsing, _ProxiedClient, clock=clock, without_header=waiting)
