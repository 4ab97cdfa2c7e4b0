"""The game port under `--trace`. It is separate so that `server.py` has no tracing overhead."""

from collections.abc import Sequence
from itertools import count

from twisted.internet.protocol import connectionDone
from twisted.logger import Logger
from twisted.python.failure import Failure

from tlm.net.connection import Connection
from tlm.net.sockopts import host_of
from tlm.server import GameProtocol
from tlm.trace import Trace

log = Logger(namespace="trace")


class _TracedConnection(Connection):
    """Shows what it sends."""

    trace: Trace

    def send_reply(self, data: bytes) -> None:
        if not self.closed:
            self.trace.wrote(data)
        super().send_reply(data)


def traced_protocol(secrets: Sequence[str | None]) -> type[GameProtocol]:
    numbers = count(1)

    class TracedProtocol(GameProtocol):
        """Logs each read and write, under its connection's number."""

        _has_input = True

        def _say(self, text: str) -> None:
            log.info("#{number} {text}", number=self._number, text=text)

        def _new_connection(self) -> Connection:
            self._number = next(numbers)
            self._say(f"connected from {host_of(self.transport) or 'a local socket or proxy'}")
            connection = _TracedConnection(self, self.factory.connections)
            self._trace = connection.trace = Trace(self._say, is_server=True, secrets=secrets)
            return connection

        def dataReceived(self, data: bytes) -> None:
            # Otherwise the server is calling itself to resume its buffered lines, and nothing was
            # read.
            if data and self._has_input:
                self._trace.read(data)
            super().dataReceived(data)

        def readConnectionLost(self) -> None:
            self._has_input = False
            self._say("the client will send no more")
            super().readConnectionLost()

        def connectionLost(self, reason: Failure = connectionDone) -> None:
            self._say("closed")
            super().connectionLost(reason)

    return TracedProtocol
