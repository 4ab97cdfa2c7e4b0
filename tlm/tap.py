"""Builds the server from its flags, for twistd."""

import sys
from typing import Any

from twisted.application.service import Service
from twisted.internet import defer
from twisted.internet.interfaces import IListeningPort
from twisted.logger import Logger

from tlm.dictionary.load import load_dictionary
from tlm.dictionary.wordfile import WordFileError
from tlm.net import listen, sockets
from tlm.net.gate import Limits
from tlm.net.line import GameFactory
from tlm.options import Options
from tlm.session.commands import COMMANDS
from tlm.session.session import Session

__all__ = ["Options", "makeService"]

log = Logger(namespace="tlm")

SPARE_FILES = 256  # For listeners, logs, and connections that are being turned away.
GOODBYE_SECONDS = 3  # How long a client that is not reading can delay a stop.


class GameService(Service):
    def __init__(self, reactor: Any, factory: GameFactory, ports: list[IListeningPort]) -> None:
        self._reactor = reactor
        self._factory = factory
        self._ports = ports

    def startService(self) -> None:
        super().startService()
        for port in self._ports:
            log.info("Listening on {where}.", where=listen.describe(port))

    def stopService(self) -> defer.Deferred[None]:
        super().stopService()
        return defer.Deferred.fromCoroutine(self._stop())

    async def _stop(self) -> None:
        await defer.gatherResults([defer.maybeDeferred(port.stopListening) for port in self._ports])
        gone = self._factory.dismiss_all("The server is shutting down. Goodbye!")
        await gone.addTimeout(GOODBYE_SECONDS, self._reactor, lambda *_: None)


def makeService(options: Options) -> GameService:
    """All that can fail is done here, while twistd still has the terminal and an exit status."""
    from twisted.internet import reactor  # Not at the top, or `twistd --reactor` could not choose.

    try:
        return _build(reactor, options)
    except (WordFileError, listen.ListenError) as error:
        sys.exit(f"tlm: {error}")


def _build(reactor: Any, options: Options) -> GameService:
    dictionary = load_dictionary(
        options["words"],
        options["add-words"],
        options["block-words"],
        report=lambda line: log.info("{line}", line=line),
    )
    limits = Limits(
        _max_clients(options["max-clients"]), options["max-per-address"], options["rate"]
    )
    factory = GameFactory(reactor, limits, lambda link: Session(link, COMMANDS, dictionary))
    interface = options["interface"]
    ports = [listen.listen_on_port(reactor, options["port"], interface, factory)]
    ports += [listen.listen_on_endpoint(reactor, e, interface, factory) for e in options["listen"]]
    return GameService(reactor, factory, ports)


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
