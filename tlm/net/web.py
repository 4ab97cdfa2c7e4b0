"""The web port: the page, its WebSocket and /healthz."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from autobahn.twisted.resource import WebSocketResource
from twisted.internet.interfaces import IAddress
from twisted.web import http, resource, server

from tlm.net.line import GameFactory
from tlm.net.websocket import LineSocketFactory, Network
from tlm.store.database import Database

STATIC = Path(__file__).with_name("static")
MAX_FETCHING = 1000  # Plain HTTP connections. A WebSocket counts against --max-clients instead.
FETCH_SECONDS = 10  # For a whole connection, so that a trickle of bytes cannot hold it.

_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self';"
    " img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none';"
    " frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-cache",  # Kept, but checked: an upgraded server's page is seen at once.
    "server": "tlm",
}


class Page(resource.Resource):
    def render_HEAD(self, request: Any) -> int:
        """Left to Twisted, each of these would write a warning to the log."""
        request.setHeader("content-length", str(len(self.render_GET(request))))
        request.finish()
        return server.NOT_DONE_YET

    def render_GET(self, request: Any) -> bytes:
        raise NotImplementedError


class Asset(Page):
    """A file, read once at start: no request waits for a disk, or names a path on it."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._type = f"{_TYPES[path.suffix]}; charset=utf-8"
        self._body = path.read_bytes()
        self._tag = f'"{hashlib.sha256(self._body).hexdigest()[:20]}"'.encode()

    def render_GET(self, request: Any) -> bytes:
        request.setHeader("content-type", self._type)
        return b"" if request.setETag(self._tag) == http.CACHED else self._body


class Health(Page):
    def __init__(self, database: Database) -> None:
        super().__init__()
        self._database = database

    def render_GET(self, request: Any) -> bytes:
        request.setHeader("content-type", "text/plain")
        if self._database.is_failing:
            request.setResponseCode(http.SERVICE_UNAVAILABLE)
            return b"The database is failing.\n"
        return b"ok\n"


class Missing(Page):
    def render_GET(self, request: Any) -> bytes:
        request.setResponseCode(http.NOT_FOUND)
        request.setHeader("content-type", "text/plain")
        return b"Nothing is here. The games are at /\n"


class Request(server.Request):
    channel: Any

    def gotLength(self, length: int | None) -> None:
        super().gotLength(0)
        if length != 0:  # No route takes a body, and Twisted would spool any amount to disk.
            self.channel.transport.abortConnection()

    def handleContentChunk(self, data: bytes) -> None:
        """See gotLength."""


class Channel(http.HTTPChannel):
    """One request on one short-lived connection."""

    factory: Any
    transport: Any

    def connectionMade(self) -> None:
        super().connectionMade()
        self._expiry = self.factory.reactor.callLater(FETCH_SECONDS, self.transport.abortConnection)
        self.factory.fetching.add(self)

    def checkPersistence(self, request: Any, version: bytes) -> bool:
        # Pipelined requests would all be answered into memory, read or not.
        request.setHeader("connection", "close")
        return False

    def allContentReceived(self) -> None:
        super().allContentReceived()
        if self.transport is None:  # A WebSocket has taken it over.
            self._release()

    def connectionLost(self, reason: Any = None) -> None:
        self._release()
        super().connectionLost(reason)

    def _release(self) -> None:
        self.factory.fetching.discard(self)
        if self._expiry.active():
            self._expiry.cancel()


class WebSite(server.Site):
    protocol: Any = Channel
    requestFactory = Request
    noisy = False

    def __init__(self, game: GameFactory, database: Database, proxies: Sequence[Network]) -> None:
        super().__init__(Missing(), timeout=None, reactor=game.clock)
        self.fetching: set[Channel] = set()
        self._routes: dict[str, Any] = {
            f"/{path.relative_to(STATIC)}": Asset(path)
            for path in STATIC.rglob("*")
            if path.suffix in _TYPES
        }
        self._routes["/"] = self._routes["/index.html"]
        self._routes["/healthz"] = Health(database)
        self._routes["/ws"] = WebSocketResource(LineSocketFactory(game, proxies))

    def getResourceFor(self, request: Any) -> Any:
        for name, value in _HEADERS.items():
            request.setHeader(name, value)
        return self._routes.get(request.path.decode("latin-1"), self.resource)

    def buildProtocol(self, addr: IAddress | None) -> Any:
        return super().buildProtocol(addr) if len(self.fetching) < MAX_FETCHING else None

    def log(self, request: Any) -> None:
        """A line for each file of each visitor tells an operator nothing."""
