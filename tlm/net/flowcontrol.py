"""A LineReceiver that is safe to put on a network.

Twisted's LineReceiver splits bytes into lines and trusts the peer with the rest. This one adds
what a public port needs, and knows nothing of what the lines mean:

* **Holds.** Lines wait, unread, while there is a reason: the last command is not yet answered,
  the rate is spent, the connection has had its slice of the reactor, or the peer is not reading.
  Reasons are counted, and lines flow again when none is left. A held connection stops reading
  its socket, so TCP slows the sender and nothing is dropped or piles up here.
* **Long lines.** LineReceiver would throw away the good lines behind a long one, and run its
  tail as a command. Here the long line is skipped in raw mode, up to its LF.
* **Half-close.** When the peer stops sending, the lines it has sent are still answered.
* **Hanging up.** Closing a socket with unread input resets it, and a reset can destroy replies
  that are still on their way. So we close our half first, and read on for a moment.
"""

from typing import Any

from twisted.internet import tcp
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import (
    IDelayedCall,
    IHalfCloseableProtocol,
    IPushProducer,
    IReactorTime,
)
from twisted.internet.protocol import connectionDone
from twisted.protocols.basic import LineReceiver
from twisted.python.failure import Failure
from zope.interface import implementer

from tlm.net.batching import OutTray
from tlm.net.sockopts import can_half_close
from tlm.net.turnstile import Turnstile
from tlm.ratelimit import TokenBucket

BURST = 1000  # Commands before the rate applies.
SLICE_SECONDS = 0.001  # Of the reactor's time, before a connection queues at the turnstile.
MAX_BYTES_WITHOUT_LF = 1024 * 1024
MAX_UNREAD_PUSH_BYTES = 256 * 1024  # Counted on top of full buffers, so no reply is too long.
LINGER_SECONDS = 2
FLUSH_SECONDS = 30


@implementer(IHalfCloseableProtocol, IPushProducer)
class PacedLineReceiver(LineReceiver):
    delimiter = b"\n"
    transport: Any  # A stream transport, which is also a consumer and a producer.

    def __init__(
        self, clock: IReactorTime, turnstile: Turnstile, tray: OutTray, rate: float
    ) -> None:
        self._clock = clock
        self._turnstile = turnstile
        self._tray = tray
        self._throttle = TokenBucket(rate, BURST) if rate else None
        self._timer: IDelayedCall | None = None
        self._holds = 0
        self._serving = self._is_plain = False
        self._reading = True
        self._input_ended = False
        self._skipped = 0
        self._unread_pushes: int | None = None  # None while the peer keeps up.
        self._slice_ends = 0.0
        self.closing = False
        self.last_heard = clock.seconds()

    # For a subclass to fill in.

    def serve_line(self, line: bytes) -> Deferred[None] | None:
        """Answer a line. If that takes time, return a Deferred: later lines wait for it."""
        raise NotImplementedError

    def refuse_long_line(self) -> None:
        raise NotImplementedError

    def dismiss(self, reason: str, text: str) -> None:
        """Tell the peer the reason, and hang up."""
        raise NotImplementedError

    # Reading.

    def connectionMade(self) -> None:
        self.transport.registerProducer(self, True)
        self._is_plain = isinstance(self.transport, tcp.Server)

    def dataReceived(self, data: bytes) -> None:
        if self.closing:
            return
        # A batch of lines is not someone waiting at a keyboard: it joins the queue if there is one.
        if self._turnstile.queue and not self.paused and data.count(b"\n") > 1:
            self._give_way()
        self._slice_ends = self._clock.seconds() + SLICE_SECONDS
        self._serving = True
        while data := LineReceiver.dataReceived(self, data):
            pass  # A long line, or its end, handed the buffer back.
        self._serving = False
        if self.closing:
            return
        if not self._input_ended:
            # With nothing buffered, a held connection can keep reading and save two system calls.
            if self._reading == bool(self.paused and self._buffer):
                self._set_reading(not self._reading)
        elif not self.paused:
            self._finish_input()

    def lineReceived(self, line: bytes) -> None:
        answered = self.serve_line(line)
        if answered is not None:
            self._hold()
            answered.addBoth(self._release)
        self._pace()

    def lineLengthExceeded(self, line: bytes) -> bytes:
        self._skipped = 0
        self.setRawMode()
        self.refuse_long_line()
        self._pace()
        return line

    def rawDataReceived(self, data: bytes) -> bytes:
        tail, ended, rest = data.partition(self.delimiter)
        self._skipped += len(tail)
        if self._skipped >= MAX_BYTES_WITHOUT_LF:
            self.dismiss("flood", "Closing the connection: it sent 1 MiB without a line end.")
        elif ended:
            self.setLineMode()  # Given the rest, it would call dataReceived from within itself.
        return rest

    def readConnectionLost(self) -> None:
        self._input_ended = True
        if self.closing:
            self.transport.loseConnection()
        else:
            self.dataReceived(b"")

    def _finish_input(self) -> None:
        if last_line := self.clearLineBuffer():
            self.dataReceived(last_line + self.delimiter)
        else:
            self.hang_up()

    def _set_reading(self, reading: bool) -> None:
        if reading != self._reading:
            self._reading = reading
            if reading:
                self.transport.resumeProducing()
            else:
                self.transport.pauseProducing()

    # Holds.

    def _pace(self) -> None:
        if self.closing:
            return
        now = self.last_heard = self._clock.seconds()
        if self._throttle:
            self._throttle.spend(now)
            if wait := self._throttle.wait(now):
                self._hold()
                self._timer = self._clock.callLater(wait, self._turnstile.wait, self._release)
                return
        if now > self._slice_ends:
            self._give_way()

    def _give_way(self) -> None:
        self._hold()
        self._turnstile.wait(self._release)

    def wait_turn(self) -> Deferred[None]:
        """For work that is known beforehand to be more than a slice."""
        turn: Deferred[None] = Deferred()
        self._turnstile.wait(lambda: turn.callback(None))
        return turn

    def _hold(self) -> None:
        self._holds += 1
        self.paused = True

    def _release(self, _: object = None) -> None:
        self._holds -= 1
        if not self._holds and not self.closing:
            self.paused = False
            if not self._serving and (self._buffer or self._input_ended):
                self.dataReceived(b"")

    # Writing. The transport pauses us, its producer, when the peer falls behind.

    @property
    def peer_is_behind(self) -> bool:
        return self._unread_pushes is not None

    def pauseProducing(self) -> None:
        if self._unread_pushes is None:
            self._unread_pushes = 0
            self._hold()

    def resumeProducing(self) -> None:
        if self._unread_pushes is not None:
            self._unread_pushes = None
            self._release()

    def stopProducing(self) -> None:
        """Nothing to do: connectionLost follows."""

    def send_reply(self, data: bytes) -> None:
        if self.closing:
            return
        if self._is_plain:
            self._tray.put(self.transport, data)
        else:
            self.transport.write(data)

    def send_push(self, data: bytes) -> None:
        # Holding a peer's commands stops its replies, but its pushes come from other people.
        if self._unread_pushes is not None and not self.closing:
            self._unread_pushes += len(data)
            if self._unread_pushes > MAX_UNREAD_PUSH_BYTES:
                self._stop_serving()
                self.transport.abortConnection()
        self.send_reply(data)

    # Closing.

    def hang_up(self, patient: bool = True) -> None:
        """Close once all that was written has gone out, or after a time if it will not go."""
        if self.closing:
            return
        self._stop_serving()
        if self._is_plain:
            self._tray.hand_over(self.transport)
        self.transport.unregisterProducer()  # A transport stays open for a paused producer.
        if patient and not self._input_ended and can_half_close(self.transport):
            self._set_reading(True)
            self.transport.loseWriteConnection()
            self._timer = self._clock.callLater(LINGER_SECONDS, self._close, FLUSH_SECONDS)
        else:
            self._close(FLUSH_SECONDS if patient else LINGER_SECONDS)

    def _close(self, seconds: float) -> None:
        self._timer = self._clock.callLater(seconds, self.transport.abortConnection)
        self.transport.loseConnection()

    def _stop_serving(self) -> None:
        self.closing = self.paused = True
        self.clearLineBuffer()
        if self._timer is not None and self._timer.active():
            self._timer.cancel()

    def writeConnectionLost(self) -> None:
        """Our half is closed, as hang_up asked."""

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._stop_serving()
