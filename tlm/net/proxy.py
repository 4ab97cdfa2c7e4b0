"""The PROXY protocol, by which a load balancer tells us its client's address.

Twisted parses the header. One wrapper outside its parser and one inside add what it lacks.
"""

from typing import Any

from twisted.internet.address import UNIXAddress
from twisted.internet.interfaces import IHalfCloseableProtocol, IStreamServerEndpoint
from twisted.protocols.haproxy import proxyEndpoint
from twisted.protocols.policies import ProtocolWrapper, WrappingFactory
from zope.interface import implementer


@implementer(IHalfCloseableProtocol)
class _HalfCloseForwarder(ProtocolWrapper):
    """Passes on the end of the input, which the parser would take for the end of the connection."""

    wrappedProtocol: Any

    def readConnectionLost(self) -> None:
        self.wrappedProtocol.wrappedProtocol.wrappedProtocol.readConnectionLost()

    def writeConnectionLost(self) -> None:
        """We asked for it."""


class _ProxiedClient(ProtocolWrapper):
    """Has no address until the header has given one, and then has that address checked."""

    wrappedProtocol: Any
    _has_header = False

    def getPeer(self) -> Any:
        return super().getPeer() if self._has_header else UNIXAddress(None)

    def dataReceived(self, data: bytes) -> None:
        if not self._has_header:
            self._has_header = True
            self.wrappedProtocol.factory.admit(self.wrappedProtocol)
        super().dataReceived(data)


@implementer(IStreamServerEndpoint)
class _WrappingEndpoint:
    """An endpoint that puts a wrapper round each protocol."""

    def __init__(self, endpoint: Any, wrapper: type[ProtocolWrapper]) -> None:
        self._endpoint, self._wrapper = endpoint, wrapper

    def listen(self, factory: Any) -> Any:
        wrapping: Any = WrappingFactory(factory)
        wrapping.protocol, wrapping.noisy = self._wrapper, False
        return self._endpoint.listen(wrapping)


def behind_proxy(endpoint: IStreamServerEndpoint) -> IStreamServerEndpoint:
    parsing = proxyEndpoint(_WrappingEndpoint(endpoint, _HalfCloseForwarder))
    return _WrappingEndpoint(parsing, _ProxiedClient)
