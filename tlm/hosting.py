"""What the game server and the statistics server share: ports, a store, and a clean stop."""

import gc
import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from twisted.application.service import Service
from twisted.internet import defer, threads
from twisted.internet.interfaces import IListeningPort, IProtocolFactory
from twisted.logger import Logger
from twisted.python import usage
from twisted.python.threadpool import ThreadPool

from tlm import extras
from tlm.background import BackgroundJob
from tlm.dictionary.wordfile import WordFileError
from tlm.net import endpoints, sockopts
from tlm.net.limits import ConnectionLimits, Limits
from tlm.net.line import GameFactory
from tlm.session.conversation import Conversation, Link
from tlm.store.backend import Backend, Unavailable, Unusable
from tlm.store.database import Database, Writer

if TYPE_CHECKING:
    from tlm.notifications.amqp import Broker

log = Logger(namespace="tlm")

SPARE_FILES = 256  # For listeners, logs and connections on their way out; more for a web port.
GOODBYE_SECONDS = 3  # How long a client that is not reading, or a broker, can delay a stop.
GATHER_SECONDS = 0.003  # Between two commits, when they are shared.
COLLECT_AFTER = (5000, 10, 5)

S = TypeVar("S")


def build(kind: Callable[[Any, Any], S], options: usage.Options) -> S:
    """A service does all that can fail as it is made, while twistd still has the terminal."""
    from twisted.internet import reactor  # Not at the top, or `twistd --reactor` could not choose.

    try:
        return kind(reactor, options)
    except (WordFileError, endpoints.ListenError, Unusable, extras.MissingExtra) as error:
        sys.exit(f"tlm: {error}")
    except Unavailable as error:
        sys.exit(f"tlm: Cannot read the database: {error}. Restore it, or choose another --db.")


class Host(Service):
    def __init__(self, reactor: Any, options: usage.Options, store: Backend) -> None:
        self.reactor = reactor
        self.store = store
        self._interface = options["interface"]
        self._threads: list[ThreadPool] = []
        self.database = Database(store, reactor, self.new_thread("store"), GATHER_SECONDS)
        self.broker: Broker | None = None
        if options["amqp"]:
            amqp = extras.require("tlm.notifications.amqp", "amqp", "--amqp")
            self.broker = amqp.Broker(reactor, options["amqp"])
        self.pumps: list[BackgroundJob] = []
        clients = _max_clients(
            options["max-clients"], SPARE_FILES * (1 if options.get("web") is None else 5)
        )
        self._gate = ConnectionLimits(Limits(clients, options["max-per-address"], options["rate"]))
        self._factories: list[GameFactory] = []
        self._ports: list[tuple[str, IListeningPort]] = []

    def new_thread(self, name: str) -> Writer:
        self._threads.append(ThreadPool(1, 1, name))
        return partial(threads.deferToThreadPool, self.reactor, self._threads[-1])

    def listen(
        self, label: str, port: int, more: list[str], new: Callable[[Link], Conversation]
    ) -> GameFactory:
        factory = GameFactory(self.reactor, self._gate, new)
        self._factories.append(factory)
        where = (self._interface, factory)
        self._ports.append((label, endpoints.listen_on_port(self.reactor, port, *where)))
        for endpoint in more:
            self._ports.append(
                (label, endpoints.listen_on_endpoint(self.reactor, endpoint, *where))
            )
        return factory

    def serve_http(
        self, label: str, port: int, interface: str | None, site: IProtocolFactory
    ) -> None:
        self._ports.append((label, endpoints.listen_on_port(self.reactor, port, interface, site)))

    def startService(self) -> None:
        super().startService()
        for thread in self._threads:
            thread.start()
        if self.broker:
            self.broker.start()
        for pump in self.pumps:
            pump.trigger()
        # Nobody is served during a garbage collection. So let it pass over the dictionary and the
        # code, which are here to stay, and come less often: nearly all else is freed by its count.
        gc.freeze()
        gc.set_threshold(*COLLECT_AFTER)
        self.begin()
        for label, port in self._ports:
            log.info("{label} on {where}.", label=label, where=endpoints.describe(port))
            if label == "Web":
                log.info("Play in a browser at {url}", url=endpoints.url(port))

    def begin(self) -> None:
        """What this kind of server starts, now that twistd has forked."""

    async def wind_down(self) -> None:
        """What it stops, before its clients are told."""

    def stopService(self) -> defer.Deferred[None]:
        super().stopService()
        return defer.Deferred.fromCoroutine(self._stop())

    async def _stop(self) -> None:
        await self._briefly([defer.maybeDeferred(port.stopListening) for _, port in self._ports])
        await self.wind_down()
        goodbye = "The server is shutting down. Goodbye!"
        await self._briefly(
            [factory.dismiss_all("shutdown", goodbye) for factory in self._factories]
        )
        await self._briefly([pump.stopService() for pump in self.pumps])
        await self._briefly([self.broker.stop()] if self.broker else [])
        await self.database.flush(GOODBYE_SECONDS)
        for thread in self._threads:
            thread.stop()
        self.store.close()

    async def _briefly(self, steps: list[defer.Deferred[Any]]) -> None:
        """No step's failure or delay keeps the server from stopping."""
        done: defer.Deferred[Any] = defer.Deferred()
        defer.DeferredList(steps, consumeErrors=True).chainDeferred(done)
        await done.addTimeout(GOODBYE_SECONDS, self.reactor, lambda *_: None)


def _max_clients(asked: int | None, spare: int) -> int:
    wanted = asked or Limits.max_clients
    files = sockopts.raise_file_limit()
    allowed = files - min(spare, files // 2)
    if allowed < wanted:
        log.warn(
            "Serving at most {allowed} clients: the open-file limit (ulimit -Hn) is {files}.",
            allowed=allowed,
            files=files,
        )
    return min(wanted, allowed)
