"""The game port over WebSocket, a line a message.

Each WebSocket is adapted to be the transport of an ordinary GameProtocol. So the line limit, the
rate limit, the caps and the backpressure are the same code as for TCP.
"""

from typing import Any
from urllib.parse import urlsplit

import txaio
from autobahn.twisted.websocket import WebSocketServerFactory, WebSocketServerProtocol
from autobahn.websocket.types import ConnectionDeny, ConnectionRequest
from twisted.internet.address import IPv6Address

from tlm.addresses import Networks, client_host
from tlm.net import sockopts
from tlm.net.connection import FLUSH_SECONDS
from tlm.ratelimit import TokenBucket
from tlm.server import GameFactory, GameProtocol

MAX_MESSAGE_BYTES = 64 * 1024  # Far over the line limit, which then gives its usual error.
MAX_FRAGMENTS = 100  # Per message. Empty fragments would never reach the limit in bytes.
READ_BYTES = 2048  # Frames are parsed in Python: a larger read would hold the reactor.
PING_SECONDS = 30  # So that a proxy does not close a quiet player's connection as idle.


class LineTransport:
    """Adapts a WebSocket to Twisted's transport interface. Other calls go to its TCP transport."""

    def __init__(self, websocket: "LineSocket", host: str) -> None:
        self._websocket = websocket
        self._host = host
        self.disconnecting = False
        self._stream = websocket.transport

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, data: bytes) -> None:
        if self._websocket.state == self._websocket.STATE_OPEN:
            for line in data.split(b"\n")[:-1]:
                # Not sendMessage, which would apply the limit on incoming messages to our long
                # replies.
                self._websocket.sendFrame(self._websocket.MESSAGE_TYPE_TEXT, line)

    def loseConnection(self) -> None:
        self.disconnecting = True
        self.resumeProducing()  # To read the peer's half of the closing handshake.
        self._websocket.sendClose(self._websocket.CLOSE_STATUS_CODE_NORMAL)

    def getPeer(self) -> IPv6Address:
        return IPv6Address("TCP", self._host, 0)  # Only its host is read, which may be of any kind.


class LineSocket(WebSocketServerProtocol):
    """One WebSocket, which gives each message to its GameProtocol as a line."""

    factory: "LineSocketFactory"
    transport: Any
    # Below this level, autobahn would copy any stranger's bad headers into our log.
    log = txaio.make_logger(level="error")  # type: ignore[attr-defined]
    _game: GameProtocol | None = None

    def onConnect(self, request: ConnectionRequest) -> None:
        headers, peer = request.headers, self.transport.getPeer().host
        self._host = client_host(peer, headers.get("x-forwarded-for", ""), self.factory.proxies)
        # Check Origin, or another site's page could use a visitor's browser to reach a server on
        # their private network. Programs are not checked: they send no Origin, and could forge one.
        own = [headers.get("host", "")]
        if peer in self.factory.proxies:
            own += headers.get("x-forwarded-host", "").split(",")
        if "origin" in headers:
            origin = urlsplit(headers["origin"]).netloc.lower()
            if not origin or origin not in [host.strip().lower() for host in own]:
                raise ConnectionDeny(ConnectionDeny.FORBIDDEN, "Origin is not this server")

    def onOpen(self) -> None:
        self._lines: list[bytes] = []
        self._fragments = 0
        self._controls = TokenBucket(rate=5, burst=100)
        self.transport.unregisterProducer()  # Remove the HTTP channel's producer.
        *_, stream = sockopts.layers(self.transport)
        stream.bufferSize = READ_BYTES
        sockopts.tune(self.transport)
        self._game = self.factory.game.buildProtocol(None)
        self._game.makeConnection(LineTransport(self, self._host))

    def dataReceived(self, data: bytes) -> None:
        super().dataReceived(data)
        # Pass them on as one read, so flow control treats them like TCP.
        if self._game and self._lines:
            lines, self._lines = self._lines, []
            self._game.dataReceived(b"".join(lines))

    def onFrameBegin(self) -> None:
        """Limit control frames and fragments, which the limit on lines does not count."""
        frame: Any = self.current_frame
        now = self.factory.game.connections.clock.seconds()
        if frame.opcode > self.MESSAGE_TYPE_BINARY:
            self._controls.spend(now)
        else:
            self._fragments = 0 if frame.fin else self._fragments + 1
        if self._fragments > MAX_FRAGMENTS or self._controls.wait(now):
            self.transport.abortConnection()
        super().onFrameBegin()

    def onMessage(self, payload: bytes, isBinary: bool) -> None:  # noqa: N803
        self._lines.append(payload.removesuffix(b"\n") + b"\n")

    def onPing(self, payload: bytes) -> None:
        # While the client is not reading, pongs would pile up without bound.
        if self._game and not self._game.connection.is_behind:
            super().onPing(payload)

    def onClose(self, wasClean: bool, code: int | None, reason: str | None) -> None:  # noqa: N803
        if self._game:
            game, self._game = self._game, None
            game.connectionLost()


class LineSocketFactory(WebSocketServerFactory):
    """Makes a `LineSocket` for each browser."""

    protocol: Any = LineSocket
    noisy = False

    def __init__(self, game: GameFactory, proxies: Networks) -> None:
        super().__init__(server="tlm", reactor=game.connections.clock)
        self.game = game
        self.proxies = proxies
        self.setProtocolOptions(
            maxMessagePayloadSize=MAX_MESSAGE_BYTES,
            maxFramePayloadSize=MAX_MESSAGE_BYTES,
            autoPingInterval=PING_SECONDS,
            autoPingTimeout=4 * PING_SECONDS,
            closeHandshakeTimeout=FLUSH_SECONDS,  # It runs while the last replies are going out.
            webStatus=False,
        )
