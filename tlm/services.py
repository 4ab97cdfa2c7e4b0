"""The services that a running server is made of, besides its application."""

import gc
import sys
from collections.abc import Callable
from typing import Any

from twisted.application.service import MultiService, Service
from twisted.internet import threads
from twisted.internet.defer import Deferred, maybeDeferred
from twisted.internet.interfaces import IListeningPort, IReactorTime
from twisted.logger import Logger
from twisted.python.threadpool import ThreadPool

from tlm.background import BackgroundJob, every, in_background, wait_at_most
from tlm.net import endpoints
from tlm.server import GameFactory
from tlm.store import gamelog
from tlm.store.backend import Backend
from tlm.store.database import Database
from tlm.store.reads import ReadQueue
from tlm.store.sqlite import SQLite

log = Logger(namespace="tlm")

STOP_SECONDS = 3  # How long a client that is not reading, or a broker, can delay a stop.
GATHER_SECONDS = 0.003  # The least time between two group commits.
CHECK_FILES_SECONDS = 0.5
FOLD_SECONDS = 5
# The first is well above the objects of a large batch of moves. Otherwise a server that has fallen
# behind collects during every batch, and falls further behind.
GC_THRESHOLDS = (30_000, 2, 3)
SWITCH_SECONDS = 0.0001


class ServerService(MultiService):
    """Starts its children in order, and stops them one at a time in reverse order.

    A plain MultiService stops them all at once, which would close the store while it is in use.
    """

    def __init__(self, clock: IReactorTime) -> None:
        super().__init__()
        self._clock = clock

    def startService(self) -> None:
        super().startService()
        # A garbage collection pauses the whole server. So exclude the dictionary and the code,
        # which live for ever, and collect less often: reference counting frees nearly everything
        # else.
        gc.freeze()
        gc.set_threshold(*GC_THRESHOLDS)
        # The writer thread must retake the GIL after each SQL statement, and forces a switch only
        # after waiting this long. A busy reactor releases and retakes the GIL more often than the
        # default of 5 ms, which restarts that wait: a commit then took up to 400 ms.
        sys.setswitchinterval(SWITCH_SECONDS)

    def stopService(self) -> Deferred[None]:
        Service.stopService(self)
        return in_background("Stopping the server", self._stop_in_turn())

    async def _stop_in_turn(self) -> None:
        for service in reversed(list(self)):
            stopped = maybeDeferred(service.stopService)
            if isinstance(service, StoreService):  # No timeout here: queued writes must finish.
                await stopped
            else:
                await wait_at_most(self._clock, STOP_SECONDS, "Stopping a service", stopped)


class ThreadService(Service):
    """One thread, for work that would block the reactor."""

    def __init__(self, reactor: Any, name: str) -> None:
        self._reactor, self._pool = reactor, ThreadPool(1, 1, name)

    def run(self, work: Callable[[], Any]) -> Deferred[Any]:
        return threads.deferToThreadPool(self._reactor, self._pool, work)

    def startService(self) -> None:
        self._pool.start()

    def stopService(self) -> Any:
        self._pool.stop()


class StoreService(MultiService):
    """The database, with a thread for its writer and one for its reader."""

    def __init__(self, reactor: Any, backend: Backend) -> None:
        super().__init__()
        self.addService(writer := ThreadService(reactor, "store"))
        read = None
        if backend.reader:
            self.addService(reader := ThreadService(reactor, "reads"))
            read = ReadQueue(backend.reader, reactor, reader.run).add
        self.database = Database(backend, reactor, writer.run, GATHER_SECONDS, read)
        if isinstance(backend, SQLite) and backend.reader:
            # Every transaction checks that the files are still there. An idle server must too.
            check = BackgroundJob(reactor, "Checking the database's files", self._check_files)
            self.addService(check)
            self.addService(every(reactor, CHECK_FILES_SECONDS, check.trigger))
            fold = BackgroundJob(reactor, "Folding recent events", self._fold)
            self.addService(fold)
            self.addService(every(reactor, FOLD_SECONDS, fold.trigger))

    async def _check_files(self) -> None:
        await self.database.run(lambda cursor: None)

    async def _fold(self) -> None:
        """Keeps the table of recent events short on a quiet server too, which speeds up reads."""
        await self.database.run(gamelog.fold)

    def stopService(self) -> Deferred[None]:
        return self.database.flush(STOP_SECONDS).addCallback(self._close)

    def _close(self, _: None) -> None:
        backend = self.database.backend
        if backend.reader:
            backend.reader.interrupt()  # No client is left to receive the result.
        super().stopService()
        backend.close()


class ClientsService(Service):
    """At shutdown, tells each client of a factory why, and waits for them to disconnect."""

    def __init__(self, factory: GameFactory) -> None:
        self._factory = factory

    def stopService(self) -> Deferred[None]:
        for session in list(self._factory.sessions.values()):
            session.dismiss("shutdown", "The server is shutting down. Goodbye!")
        return self._factory.connections.when_empty()


class PortService(Service):
    """Owns a port that is already listening.

    `StreamServerEndpointService` would bind only in `startService`, when twistd may have
    daemonized, so a port that is in use would be reported only in the log.
    """

    def __init__(self, label: str, port: IListeningPort) -> None:
        self._label, self._port = label, port

    def startService(self) -> None:
        log.info("{label} on {where}.", label=self._label, where=endpoints.describe(self._port))
        if self._label == "Web":
            log.info("Play in a browser at {url}", url=endpoints.url(self._port))

    def stopService(self) -> Any:
        return self._port.stopListening()
