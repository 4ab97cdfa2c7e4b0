"""The game port: a factory that keeps every session, and a LineReceiver for each connection.

Read this first. A line goes from here to `session/session.py`, which finds its command. SUBMIT is
in `commands/solo.py`, and its rules are in `games/match/rules.py`.
"""

from collections.abc import Callable

from twisted.internet.interfaces import IAddress, IHalfCloseableProtocol, IReactorTime
from twisted.internet.protocol import ServerFactory, connectionDone
from twisted.protocols.basic import LineReceiver
from twisted.python.failure import Failure
from zope.interface import implementer

from tlm.application import Application
from tlm.messages import Refusal
from tlm.net.connection import Connection, ConnectionGroup
from tlm.net.telnet import TelnetFilter
from tlm.session.access import AccessControl
from tlm.session.session import Session

MAX_BYTES_WITHOUT_LF = 1024 * 1024


@implementer(IHalfCloseableProtocol)
class GameProtocol(LineReceiver):
    """One client's connection. It cuts the byte stream into lines, and gives each to its session.

    TCP has no messages: one read may hold half a line, or a hundred lines. LineReceiver buffers
    the bytes, and calls `lineReceived` once for each whole line.
    """

    delimiter = b"\n"  # The CR of a CRLF is stripped when the line is decoded.
    MAX_LENGTH = 512
    factory: "GameFactory"

    def __init__(self, factory: "GameFactory") -> None:
        self.factory = factory
        self._skipped = 0  # Bytes skipped so far of a line that is too long.

    @property
    def session(self) -> Session:
        return self.factory.sessions[self]

    def connectionMade(self) -> None:
        self.connection = self._new_connection()
        self._flow = self.connection.flow
        self._telnet = TelnetFilter(self.connection.send_push)
        self.factory.open_session(self)

    def _new_connection(self) -> Connection:
        return Connection(self, self.factory.connections)

    def dataReceived(self, data: bytes) -> None:
        data = self._telnet.feed(data)
        if not self._flow.before_read(data):
            return
        unused = LineReceiver.dataReceived(self, data)
        # After an over-long line, the bytes that follow it are returned, to be fed in again.
        while unused:
            unused = LineReceiver.dataReceived(self, unused)
        if self._telnet.interrupted and not self.connection.closed:
            self.session.dismiss("interrupted", "Interrupted. Goodbye!")

    def lineReceived(self, line: bytes) -> None:
        # If the reply must wait, such as for a commit, this client's next line waits too.
        pending_reply = self.factory.sessions[self].handle_line(line)
        self._flow.after_line(pending_reply)

    def sendLine(self, line: bytes) -> None:
        """Every reply leaves through `connection`, which keeps them in order."""
        self.connection.send_reply(line + self.delimiter)

    def lineLengthExceeded(self, line: bytes) -> bytes:
        """Refuse the line and skip to its end. LineReceiver's default is to disconnect."""
        text = f"That line is over the {self.MAX_LENGTH}-byte limit. Send a shorter one."
        self.session.answer(Refusal("line_too_long", text))
        self._flow.after_line(None)
        self._skipped = 0
        self.setRawMode()
        return line

    def rawDataReceived(self, data: bytes) -> bytes:
        tail, ended, rest = data.partition(self.delimiter)
        self._skipped += len(tail)
        if self._skipped >= MAX_BYTES_WITHOUT_LF:
            self.session.dismiss(
                "flood", "Closing the connection: it sent 1 MiB without a line end."
            )
        elif ended:
            self.setLineMode()
        return rest

    def readConnectionLost(self) -> None:
        """The client will send no more, as with `nc -N`. What it has sent is still answered."""
        self.dataReceived(self._telnet.missing_line_end())
        self.connection.input_ended()

    def writeConnectionLost(self) -> None:
        """Our half of the connection is closed, as `Connection.close` asked."""

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.connection.lost()


class GameFactory(ServerFactory[GameProtocol]):
    """Makes a protocol for each connection, and keeps its session: who it is, and its score.

    Every connection runs on one reactor. A player is idle nearly all the time, so a thread or a
    process each would spend a stack on waiting, and rooms could be changed in mid-move. Here a
    connection is a few small objects, and the reactor's epoll or kqueue has neither select's limit
    of 1,024 sockets nor its scan of them all.

    With no arguments it serves the bundled dictionary from a store in memory.
    """

    protocol: type[GameProtocol] = GameProtocol
    noisy = False

    def __init__(
        self,
        clock: IReactorTime | None = None,
        access: AccessControl | None = None,
        new_session: Callable[[Connection], Session] | None = None,
    ) -> None:
        # Set only if this factory made its own application.
        self._own_app: Application | None = None
        if access is None and new_session is None:
            self._own_app = app = Application.in_memory(clock)
            clock, access, new_session = app.context.clock, app.access, app.new_session
        if clock is None or access is None or new_session is None:
            raise TypeError("GameFactory takes no arguments, a clock, or all three")
        self.sessions: dict[GameProtocol, Session] = {}
        self.connections = ConnectionGroup(clock, access.limits, self.close_session)
        self._access = access
        self._new_session = new_session

    def startFactory(self) -> None:
        self.connections.queue.start()
        if self._own_app:
            self._own_app.startService()

    def stopFactory(self) -> None:
        if self._own_app:
            self._own_app.stopService()

    def buildProtocol(self, addr: IAddress | None) -> GameProtocol:
        return self.protocol(self)

    def open_session(self, protocol: GameProtocol) -> None:
        self.sessions[protocol] = self._new_session(protocol.connection)
        self.admit(protocol)

    def admit(self, protocol: GameProtocol) -> None:
        """Close the connection if its address is banned, or the server is full."""
        if session := self.sessions.get(protocol):
            self._access.admit(session)

    def close_session(self, protocol: GameProtocol) -> None:
        session = self.sessions.pop(protocol)
        self._access.remove(session)
        session.close()
