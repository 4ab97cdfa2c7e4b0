"""The checker against a server in memory, on a fake clock."""

from twisted.internet.defer import ensureDeferred
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport

from tests.check import student
from tlm.server import GameFactory
from tlm.tools.check.peer import Peer
from tlm.tools.check.server.runner import BY_ID, ServerRun
from tlm.tools.check.server.target import Target, Unreachable
from tlm.tools.check.server.vocabulary import EXAMPLE


class Wire(StringTransport):
    """One end of a connection."""

    def __init__(self, on_write, on_close):
        super().__init__()
        self.write = on_write
        self.loseConnection = self.abortConnection = on_close

    def setTcpNoDelay(self, enabled):
        pass


class StudentTarget(Target):
    """Plays the part of the student's process: accepting, writing, closing and dying."""

    def __init__(self, wording=student.EXAMPLE, *faults, restarts=True, words=student.WORDS):
        super().__init__(Clock(), "localhost", 0)
        self.wording, self.faults, self.words = wording, faults, words
        self.can_restart = restarts
        self.is_dead, self.shared, self.open = False, student.State(), {}

    async def connect(self):
        if self.is_dead:
            raise Unreachable("Connection refused.")
        peer = Peer(self.clock)
        connection = student.Connection(self.wording, self.faults, self.shared, self.words)
        connection.free_at = 0
        self.open[peer] = connection
        peer.makeConnection(Wire(lambda data: self._read(peer, data), lambda: self._left(peer)))
        if self._is_served(peer):
            self._write(peer, connection.greet())
        return peer

    def _is_served(self, peer):
        if "one at a time" in self.faults:
            return peer is next(iter(self.open))
        is_stuck = any(c.buffer for other, c in self.open.items() if other is not peer)
        return not (is_stuck and "waits for a whole line" in self.faults)

    def _read(self, peer, data):
        if peer not in self.open or not self._is_served(peer) or "mute" in self.faults:
            return
        connection = self.open[peer]
        try:
            writes = connection.feed(data)
        except student.Crash:
            self._die()
            return
        at = self._write(peer, writes)
        if connection.has_quit and "ends at quit" in self.faults:
            self.clock.callLater(
                at, lambda process=self.shared: process is self.shared and self._die()
            )
        elif connection.has_quit and "others quit too" in self.faults:
            for other in self.open:
                self.clock.callLater(at, self._close, other)
        elif connection.has_quit and self.wording.closes:
            self.clock.callLater(at, self._close, peer)

    def _write(self, peer, writes):
        connection, now = self.open[peer], self.clock.seconds()
        at = max(0, connection.free_at - now) + self.wording.delay
        for number, data in enumerate(writes):
            at += self.wording.gap if number else 0
            self.clock.callLater(at, lambda d=data: peer in self.open and peer.dataReceived(d))
        connection.free_at = now + at
        return at

    def _close(self, peer):
        if self.open.pop(peer, None):
            peer.connectionLost()

    def _left(self, peer):
        connection = self.open.get(peer)
        self._close(peer)
        if connection and not connection.has_quit and "dies at a drop" in self.faults:
            self._die()

    def _die(self):
        self.is_dead = True
        for peer in list(self.open):
            self._close(peer)

    async def crash_report(self):
        return "The server crashed." if self.is_dead and self.can_restart else ""

    async def stop(self):
        if self.can_restart:
            self._die()
            self.is_dead, self.shared = False, student.State()


class TlmTarget(Target):
    """tlm itself, on the bundled dictionary."""

    def __init__(self):
        super().__init__(Clock(), "localhost", 0)
        self.factory = GameFactory(self.clock)

    async def connect(self):
        peer, protocol, later = (
            Peer(self.clock),
            self.factory.buildProtocol(None),
            self.clock.callLater,
        )

        def close():
            if not peer.inbox.ended:
                peer.connectionLost()
                protocol.connectionLost()

        protocol.makeConnection(
            Wire(lambda d: later(0, peer.dataReceived, d), lambda: later(0, close))
        )
        peer.makeConnection(Wire(lambda d: later(0, protocol.dataReceived, d), close))
        return peer


def check(target, words=EXAMPLE, word_file=None, chosen=BY_ID):
    outcome, clock = [], target.clock
    ensureDeferred(ServerRun(target, words, word_file).run(chosen)).addBoth(outcome.append)
    while not outcome:
        clock.advance(max(0, min(call.getTime() for call in clock.calls) - clock.seconds()))
    if hasattr(outcome[0], "raiseException"):
        outcome[0].raiseException()
    return outcome[0]


def with_outcome(report, outcome):
    return {result.id for result in report.counted if result.passed is outcome}
