"""A small web server that is safe to put on a network, and /healthz."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

from twisted.internet.interfaces import IAddress, IReactorTime
from twisted.web import http, resource, server

from tlm.store import meta
from tlm.store.database import Database

MAX_FETCHING = 1000  # Plain HTTP connections. A WebSocket counts against --max-clients instead.
FETCH_SECONDS = 10  # For a whole connection, so that a trickle of bytes cannot hold it.
PROBE_SECONDS = 1  # Between two writes for /healthz, however many ask.
PROBE_TIMEOUT = 5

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
    """A resource that answers GET and HEAD."""

    def render_HEAD(self, request: Any) -> int:
        """Left to Twisted, each of these would write a warning to the log."""
        request.setHeader("content-length", str(len(self.render_GET(request))))
        request.finish()
        return server.NOT_DONE_YET

    def render_GET(self, request: Any) -> bytes:
        raise NotImplementedError


class Health(Page):
    """Says whether the store takes a write, from a probe that is at most a moment old."""

    def __init__(self, clock: IReactorTime, database: Database) -> None:
        super().__init__()
        self._clock = clock
        self._database = database
        self._probed_at = -math.inf
        self._waiting: list[Any] | None = None  # While a probe is under way.

    def render_GET(self, request: Any) -> Any:
        now = self._clock.seconds()
        if self._waiting is not None and now < self._probed_at + PROBE_TIMEOUT:
            self._waiting.append(request)
        elif self._waiting is None and now >= self._probed_at + PROBE_SECONDS:
            self._waiting, self._probed_at = [request], now
            timer = self._clock.callLater(PROBE_TIMEOUT, self._answer_all)
            probe = self._database.run_if_possible(partial(meta.put, name="probe", value=str(now)))
            probe.addCallback(self._probed, timer)
        else:
            self._answer(request)
        return server.NOT_DONE_YET

    def render_HEAD(self, request: Any) -> Any:
        return self.render_GET(request)

    def _probed(self, _: None, timer: Any) -> None:
        if timer.active():
            timer.cancel()
        waiting, self._waiting = self._waiting or [], None
        for request in waiting:
            self._answer(request)

    def _answer_all(self) -> None:
        while self._waiting:
            self._answer(self._waiting.pop())

    def _answer(self, request: Any) -> None:
        if self._waiting is None and not self._database.is_failing:
            _answer_later(request, b"ok\n")
        else:
            request.setResponseCode(http.SERVICE_UNAVAILABLE)
            _answer_later(request, b"The database is failing.\n")


def _answer_later(request: Any, body: bytes) -> None:
    if request.channel is not None:  # Its client may have gone meanwhile.
        request.setHeader("content-type", "text/plain")
        request.setHeader("content-length", str(len(body)))
        request.write(body)
        request.finish()


class Missing(Page):
    """The answer for every unknown path."""

    def render_GET(self, request: Any) -> bytes:
        request.setResponseCode(http.NOT_FOUND)
        request.setHeader("content-type", "text/plain")
        return b"Nothing is here. Try /\n"


class Request(server.Request):
    """A request that may have no body."""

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


class Site(server.Site):
    """Serves a fixed table of paths, to a bounded number of connections."""

    protocol: Any = Channel
    requestFactory = Request
    noisy = False

    def __init__(self, clock: IReactorTime, routes: Mapping[str, Any]) -> None:
        super().__init__(Missing(), timeout=None, reactor=clock)
        self.fetching: set[Channel] = set()
        self._routes = routes

    def getResourceFor(self, request: Any) -> Any:
        for name, value in _HEADERS.items():
            request.setHeader(name, value)
        return self._routes.get(request.path.decode("latin-1"), self.resource)

    def buildProtocol(self, addr: IAddress | None) -> Any:
        return super().buildProtocol(addr) if len(self.fetching) < MAX_FETCHING else None

    def log(self, request: Any) -> None:
        """A line for each file of each visitor tells an operator nothing."""
