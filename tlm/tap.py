"""Builds the server from its flags, for twistd."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

from twisted.application.service import Service
from twisted.internet import defer, threads
from twisted.logger import Logger
from twisted.python.threadpool import ThreadPool

from tlm.dictionary.load import load_dictionary
from tlm.dictionary.wordfile import WordFileError
from tlm.games.catalogue import GAMES
from tlm.messages import plural
from tlm.net import listen, sockets
from tlm.net.gate import Limits
from tlm.net.line import GameFactory
from tlm.options import Options
from tlm.rooms.hall import Hall
from tlm.rooms.thinkers import Thinkers
from tlm.rooms.venue import Venue
from tlm.session.world import World
from tlm.store.backend import Unavailable, Unusable
from tlm.store.database import Database
from tlm.store.games import live_rooms
from tlm.store.sqlite import SQLite

__all__ = ["Options", "makeService"]

log = Logger(namespace="tlm")

SPARE_FILES = 256  # For listeners, logs, and connections that are being turned away.
GOODBYE_SECONDS = 3  # How long a client that is not reading can delay a stop.


def makeService(options: Options) -> "GameService":
    from twisted.internet import reactor  # Not at the top, or `twistd --reactor` could not choose.

    try:
        return GameService(reactor, options)
    except (WordFileError, listen.ListenError, Unusable) as error:
        sys.exit(f"tlm: {error}")
    except Unavailable as error:
        sys.exit(f"tlm: Cannot read {options['db']}: {error}. Restore it, or choose another --db.")


class GameService(Service):
    def __init__(self, reactor: Any, options: Options) -> None:
        """Does all that can fail, while twistd still has the terminal and an exit status."""
        dictionary = load_dictionary(
            options["words"],
            options["add-words"],
            options["block-words"],
            report=lambda line: log.info("{line}", line=line),
        )
        self._reactor = reactor
        self._store = SQLite(None if options["db"] == ":memory:" else Path(options["db"]))
        self._writer = ThreadPool(1, 1, "store")
        in_writer = partial(threads.deferToThreadPool, reactor, self._writer)
        self._thinkers = Thinkers(reactor)
        database = Database(self._store, reactor, in_writer)
        venue = Venue(reactor, database, dictionary, thinkers=self._thinkers)
        self._world = World(Hall(venue, GAMES, options["max-rooms"]))

        clients = _max_clients(options["max-clients"])
        limits = Limits(clients, options["max-per-address"], options["rate"])
        self._factory = factory = GameFactory(reactor, limits, self._world.new_session)
        interface = options["interface"]
        self._ports = [
            listen.listen_on_port(reactor, options["port"], interface, factory),
            *(listen.listen_on_endpoint(reactor, e, interface, factory) for e in options["listen"]),
        ]

        self._store.open()  # Last, so that a start that fails leaves no new file.
        with self._store.transaction() as cursor:
            self._live_rooms = live_rooms(cursor)
        self._store.disconnect()

    def startService(self) -> None:
        super().startService()
        self._writer.start()
        self._world.start(self._live_rooms)
        self._live_rooms = []
        log.info(
            "Saving to {path}; {rooms} carried on.",
            path=str(self._store.path or "memory only"),
            rooms=plural(len(self._world.hall.rooms), "room"),
        )
        for port in self._ports:
            log.info("Listening on {where}.", where=listen.describe(port))

    def stopService(self) -> defer.Deferred[None]:
        super().stopService()
        return defer.Deferred.fromCoroutine(self._stop())

    async def _stop(self) -> None:
        self._world.stop()
        self._thinkers.stop()
        # A listener that fails to close, as when its socket file is gone, keeps nobody waiting.
        closing = [defer.maybeDeferred(port.stopListening) for port in self._ports]
        await defer.DeferredList(closing, consumeErrors=True)
        gone = self._factory.dismiss_all("The server is shutting down. Goodbye!")
        await gone.addTimeout(GOODBYE_SECONDS, self._reactor, lambda *_: None)
        await self._world.venue.database.flush()
        self._writer.stop()
        self._store.close()


def _max_clients(asked: int | None) -> int:
    wanted = asked or Limits.max_clients
    files = sockets.raise_file_limit()
    allowed = files - min(SPARE_FILES, files // 2)
    if allowed < wanted:
        log.warn(
            "Serving at most {allowed} clients: the open-file limit (ulimit -Hn) is {files}.",
            allowed=allowed,
            files=files,
        )
    return min(wanted, allowed)
