"""The game port: a factory that keeps every session, and a LineReceiver for each connection."""

from collections.abc import Callable

from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IAddress, IReactorTime
from twisted.internet.protocol import ServerFactory, connectionDone
from twisted.internet.task import LoopingCall
from twisted.python.failure import Failure

from tlm.messages import Refusal
from tlm.net import sockopts
from tlm.net.batching import OutTray
from tlm.net.flowcontrol import PacedLineReceiver
from tlm.net.limits import ConnectionLimits
from tlm.net.turnstile import Turnstile
from tlm.session.conversation import Conversation, Link

# What telnet sends for Ctrl-C. It then shows nothing more, so the kind thing is to close.
TELNET_INTERRUPT = b"\xff\xf4\xff\xfd\x06"
SWEEP_SECONDS = 60
MAX_LINGERING = 128  # Connections on their way out hold a file each, outside the caps.


class GameProtocol(PacedLineReceiver):
    """One connection. It hands each line to its session."""

    MAX_LENGTH = 512
    factory: "GameFactory"

    def __init__(self, factory: "GameFactory") -> None:
        super().__init__(factory.clock, factory.turnstile, factory.tray, factory.limits.rate)
        self.factory = factory
        self._origin_pending = False

    @property
    def session(self) -> Conversation:
        return self.factory.sessions[self]

    def connectionMade(self) -> None:
        super().connectionMade()
        sockopts.tune(self.transport)
        sockopts.forward_half_close(self.transport, self)
        # Behind the PROXY protocol, the peer's real address comes with its first bytes.
        self._origin_pending = sockopts.is_proxied(self.transport)
        self.factory.open_session(self)
        self.factory.admit(self, None if self._origin_pending else sockopts.host_of(self.transport))

    def dataReceived(self, data: bytes) -> None:
        if self._origin_pending and not self.closing:
            self._origin_pending = False
            self.factory.admit(self, sockopts.host_of(self.transport))
        if data == TELNET_INTERRUPT and not self.closing:
            self.dismiss("interrupted", "Interrupted. Goodbye!")
        PacedLineReceiver.dataReceived(self, data)  # On the way of every move, super() is dear.

    def serve_line(self, line: bytes) -> Deferred[None] | None:
        return self.factory.sessions[self].handle(line)

    def refuse_long_line(self) -> None:
        text = f"That line is over the {self.MAX_LENGTH}-byte limit. Send a shorter one."
        self.session.answer(Refusal("line_too_long", text))

    def dismiss(self, reason: str, text: str) -> None:
        self.session.dismiss(reason, text)

    def hang_up(self, patient: bool = True) -> None:
        self.factory.close_session(self)
        super().hang_up(patient and len(self.factory.lingering) <= MAX_LINGERING)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        super().connectionLost(reason)
        self.factory.close_session(self)
        self.factory.forget(self)


class GameFactory(ServerFactory[GameProtocol]):
    """Every connection, on one reactor.

    A player is idle nearly all the time, so a thread or a process each would spend a stack on
    waiting, and need locks around every shared game. Here a connection is a few small objects,
    and the reactor's epoll or kqueue has neither select's limit of 1,024 sockets nor its scan.
    """

    noisy = False

    def __init__(
        self,
        clock: IReactorTime,
        gate: ConnectionLimits,
        new_session: Callable[[Link], Conversation],
    ) -> None:
        self.clock = clock
        self.limits = gate.limits
        self.turnstile = Turnstile(clock)
        self.tray = OutTray(clock)
        self.sessions: dict[GameProtocol, Conversation] = {}
        self.lingering: set[GameProtocol] = set()
        self._new_session = new_session
        self._gate = gate
        self._all_gone: Deferred[None] | None = None
        # One sweep costs less than a timer per connection that every line would reset.
        self._sweep = LoopingCall(self._dismiss_idle)
        self._sweep.clock = clock

    def startFactory(self) -> None:
        self._sweep.start(SWEEP_SECONDS, now=False)

    def stopFactory(self) -> None:
        self._sweep.stop()

    def buildProtocol(self, addr: IAddress | None) -> GameProtocol:
        return GameProtocol(self)

    def open_session(self, connection: GameProtocol) -> None:
        self.sessions[connection] = self._new_session(connection)

    def admit(self, connection: GameProtocol, host: str | None) -> None:
        try:
            connection.session.arrive(host)
            self._gate.enter(connection, connection.session.origin)
        except Refusal as refusal:
            connection.session.answer(refusal)
            connection.hang_up()

    def close_session(self, connection: GameProtocol) -> None:
        if session := self.sessions.pop(connection, None):
            session.close()
            self._gate.leave(connection)
            self.lingering.add(connection)

    def forget(self, connection: GameProtocol) -> None:
        self.lingering.discard(connection)
        if self._all_gone and not self._all_gone.called and not (self.sessions or self.lingering):
            self._all_gone.callback(None)

    def dismiss_all(self, reason: str, text: str) -> Deferred[None]:
        """Tell everyone why, and close. The result fires when the last connection is gone."""
        if not (self.sessions or self.lingering):
            return succeed(None)
        self._all_gone = Deferred()
        for session in list(self.sessions.values()):
            session.dismiss(reason, text)
        return self._all_gone

    def _dismiss_idle(self) -> None:
        limit = self.limits.idle_seconds
        since = self.clock.seconds() - limit
        for connection, session in list(self.sessions.items()):
            if connection.last_heard <= since and not session.may_idle:
                session.dismiss("idle", f"Closing the connection: idle for {limit / 60:g} minutes.")
