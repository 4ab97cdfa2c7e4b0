"""A small web server that is safe to put on a network, and /healthz."""

import math
from collections.abc import Mapping
from typing import Any

from twisted.internet.interfaces import IReactorTime
from twisted.web import http, resource, server

from tlm.addresses import Networks, share_of
from tlm.background import in_background
from tlm.net import sockopts
from tlm.net.shares import ConnectionShares
from tlm.store import meta
from tlm.store.database import Database

# Plain HTTP connections, on the web and metrics ports. A WebSocket counts against --max-clients.
MAX_FETCHING, MAX_SCRAPING = 4000, 100
# The fraction of those that one address may use. A school's 500 browsers open six each.
SHARE = 0.75
FETCH_SECONDS = 10  # For a whole connection, so that a trickle of bytes cannot hold it.
PROBE_SECONDS = 1  # The least time between two test writes for /healthz, however many ask.
PROBE_TIMEOUT = 5

_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self';"
    " img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none';"
    " frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    # Browsers revalidate each time, so they see an upgraded server's page at once.
    "cache-control": "no-cache",
    "server": "tlm",
}


class Page(resource.Resource):
    """A resource that answers GET and HEAD."""

    def render_HEAD(self, request: Any) -> int:
        """Answer HEAD here, because Twisted's fallback logs a warning for each request."""
        request.setHeader("content-length", str(len(self.render_GET(request))))
        request.finish()
        return server.NOT_DONE_YET

    def render_GET(self, request: Any) -> bytes:
        raise NotImplementedError


class Health(Page):
    """Reports whether the store accepts writes, from a recent test write."""

    def __init__(self, clock: IReactorTime, database: Database) -> None:
        super().__init__()
        self._clock = clock
        self._database = database
        self._probed_at = -math.inf
        self._probing = False
        self._waiting: list[Any] = []

    def render_GET(self, request: Any) -> Any:
        self._waiting.append(request)
        age = self._clock.seconds() - self._probed_at
        if not self._probing and age >= PROBE_SECONDS:
            in_background("The health check", self._probe())
        elif not self._probing or age >= PROBE_TIMEOUT:
            self._answer_all()
        return server.NOT_DONE_YET

    render_HEAD = render_GET

    async def _probe(self) -> None:
        self._probing, self._probed_at = True, self._clock.seconds()
        timeout = self._clock.callLater(PROBE_TIMEOUT, self._answer_all)
        await in_background("A probe", self._database.run(meta.put, "probe", str(self._probed_at)))
        self._probing = False
        if timeout.active():
            timeout.cancel()
        self._answer_all()

    def _answer_all(self) -> None:
        healthy = not (self._probing or self._database.is_failing)
        body = b"ok\n" if healthy else b"The database is failing.\n"
        while self._waiting:
            if (request := self._waiting.pop()).channel is not None:  # Its client may have gone.
                request.setResponseCode(http.OK if healthy else http.SERVICE_UNAVAILABLE)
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
    """A request that is aborted if it has a body."""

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
        self._stream = self.transport  # A WebSocket will take `transport` away.
        origin = share_of(sockopts.host_of(self._stream), self.factory.proxies)
        self.factory.fetching.add(self._stream, origin)

    def checkPersistence(self, request: Any, version: bytes) -> bool:
        # Turn off keep-alive, or the replies to pipelined requests could pile up unread in memory.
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
        self.factory.fetching.remove(self._stream)
        if self._expiry.active():
            self._expiry.cancel()


class Site(server.Site):
    """Serves a fixed table of paths, to a bounded number of connections."""

    protocol: Any = Channel
    requestFactory = Request
    noisy = False

    def __init__(
        self, clock: IReactorTime, routes: Mapping[str, Any], proxies: Networks, cap: int
    ) -> None:
        super().__init__(Missing(), timeout=None, reactor=clock)
        self.proxies = proxies
        self.fetching = ConnectionShares(cap, int(cap * SHARE))
        self._routes = routes

    def getResourceFor(self, request: Any) -> Any:
        for name, value in _HEADERS.items():
            request.setHeader(name, value)
        return self._routes.get(request.path.decode("latin-1"), self.resource)

    def log(self, request: Any) -> None:
        """Write no access log, because a line for each static file would only be noise."""
