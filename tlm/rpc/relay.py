"""Accepts the gRPC port's connections, and copies their bytes to and from gRPC's own server.

The gRPC library does not expose connections, so they could not be counted by address or closed on a
ban. It therefore listens on loopback, behind this relay. TLS passes through undecrypted.
"""

from typing import Any

from twisted.internet.interfaces import IAddress
from twisted.internet.protocol import ClientFactory, Protocol, ServerFactory

from tlm.addresses import Networks, share_of
from tlm.net import sockopts
from tlm.net.shares import ConnectionShares
from tlm.session.access import AccessControl

LOOPBACK = "127.0.0.1"


class CallerSide(Protocol):
    """The connection from a caller."""

    factory: "Relay"
    transport: Any
    server_side: "ServerSide | None" = None
    is_open = True

    def connectionMade(self) -> None:
        self.host = sockopts.host_of(self.transport)
        self._origin = share_of(self.host, self.factory.proxies)
        sockopts.tune(self.transport)
        self.factory.callers.add(self)
        self.factory.shares.add(self.transport, self._origin)
        self.transport.pauseProducing()  # Until there is somewhere to send its bytes.
        self.factory.reactor.connectTCP(LOOPBACK, self.factory.server_port, ServerSideFactory(self))

    def dataReceived(self, data: bytes) -> None:
        assert self.server_side is not None
        # Mark the connection as active. At the cap, the longest-idle connection is the one closed.
        self.factory.shares.add(self.transport, self._origin)
        self.server_side.transport.write(data)

    def connectionLost(self, reason: Any = None) -> None:
        self.is_open = False
        self.factory.callers.discard(self)
        self.factory.shares.remove(self.transport)
        if self.server_side:
            self.server_side.transport.abortConnection()


class ServerSide(Protocol):
    """The connection to gRPC's server, on behalf of one caller."""

    transport: Any

    def __init__(self, caller: CallerSide) -> None:
        self._caller, self._hosts = caller, caller.factory.hosts

    def connectionMade(self) -> None:
        caller = self._caller
        self._peer = f"ipv4:{LOOPBACK}:{self.transport.getHost().port}"
        if not caller.is_open:
            self.transport.abortConnection()
            return
        self._hosts[self._peer], caller.server_side = caller.host, self
        self.transport.setTcpNoDelay(True)
        # Backpressure: each side is read only while the other keeps up.
        self.transport.registerProducer(caller.transport, True)
        caller.transport.registerProducer(self.transport, True)
        caller.transport.resumeProducing()

    def dataReceived(self, data: bytes) -> None:
        self._caller.transport.write(data)

    def connectionLost(self, reason: Any = None) -> None:
        self._hosts.pop(self._peer, None)
        self._caller.transport.unregisterProducer()  # A transport with a producer may never close.
        self._caller.transport.loseConnection()


class ServerSideFactory(ClientFactory[ServerSide]):
    """Makes the `ServerSide` of one caller."""

    noisy = False

    def __init__(self, caller: CallerSide) -> None:
        self._caller = caller

    def buildProtocol(self, addr: IAddress | None) -> ServerSide:
        return ServerSide(self._caller)

    def clientConnectionFailed(self, connector: Any, reason: Any) -> None:
        self._caller.transport.abortConnection()


class Relay(ServerFactory[CallerSide]):
    """Caps the callers' connections, and records each one's address for gRPC's server."""

    protocol = CallerSide
    noisy = False
    server_port = 0  # Set once gRPC's server has started.

    def __init__(self, reactor: Any, access: AccessControl, proxies: Networks, cap: int) -> None:
        self.reactor, self.proxies, self.cap = reactor, proxies, cap
        self.shares = ConnectionShares(cap, access.limits.max_per_address)
        self.callers: set[CallerSide] = set()
        self.hosts: dict[str, str | None] = {}  # By what gRPC gives as a call's `peer()`.
        self._access = access
        self._banned: list[CallerSide] = []

    def close_banned(self) -> None:
        """Close the banned connections found by the last check, and look for new ones.

        The delay gives their calls time to be refused with the reason.
        """
        for caller in self._banned:
            caller.transport.abortConnection()
        self._banned = [caller for caller in self.callers if self._access.is_banned(caller.host)]
