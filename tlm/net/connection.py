"""Sending to a client that may not be reading, and closing without losing what was sent."""

from collections import Counter
from collections.abc import Callable
from typing import Any, cast

from twisted.internet import tcp
from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IDelayedCall, IPushProducer, IReactorTime
from twisted.internet.protocol import connectionDone
from twisted.protocols.basic import LineReceiver
from zope.interface import implementer

from tlm.addresses import origin_of
from tlm.net import sockopts
from tlm.net.batching import BatchedWriter, WriteBatcher
from tlm.net.flowcontrol import FairQueue, FlowControl
from tlm.net.limits import Limits

# A client that falls this far behind on pushes is dropped. It is counted only once the buffers are
# full, so a long reply does not trigger it.
MAX_UNREAD_PUSH_BYTES = 256 * 1024
LINGER_SECONDS = 2
FLUSH_SECONDS = 30
# The cap on closing connections, which hold a file each but are outside the other caps.
MAX_LINGERING = 128


class ConnectionGroup:
    """What the connections of one factory share."""

    def __init__(
        self, clock: IReactorTime, limits: Limits, on_close: Callable[[Any], None]
    ) -> None:
        self.clock, self.limits = clock, limits
        self.on_close = on_close  # Called once with a protocol, as its connection begins to close.
        self.queue = FairQueue(clock)
        self.batcher = WriteBatcher(clock)
        self.live: set[Connection] = set()
        self.lingering: dict[Connection, str | None] = {}  # Those that are closing, with origins.
        self._lingering_from: Counter[str | None] = Counter()
        self._all_gone: Deferred[None] | None = None

    def when_empty(self) -> Deferred[None]:
        self._all_gone = Deferred() if self.live else succeed(None)
        return self._all_gone

    def add_lingering(self, connection: "Connection", origin: str | None) -> None:
        self.lingering[connection] = origin
        self._lingering_from[origin] += 1

    def can_wait_for(self, connection: "Connection") -> bool:
        """Whether a closing connection may keep its file, given the limits on those closing."""
        origin = self.lingering.get(connection)
        return len(self.live) <= self.limits.max_clients + MAX_LINGERING and (
            origin is None or self._lingering_from[origin] <= self.limits.max_per_address
        )

    def remove(self, connection: "Connection") -> None:
        self.live.discard(connection)
        if connection in self.lingering:
            origin = self.lingering.pop(connection)
            self._lingering_from[origin] -= 1
            if not self._lingering_from[origin]:
                del self._lingering_from[origin]
        if self._all_gone and not self._all_gone.called and not self.live:
            self._all_gone.callback(None)


@implementer(IPushProducer)
class Connection:
    """A client's connection as its session uses it: to send, and to close.

    It is a push producer, which its writer pauses when the client falls behind in reading. It
    then stops serving that client's lines, which stops the replies.
    """

    def __init__(self, protocol: LineReceiver, group: ConnectionGroup) -> None:
        self._transport = cast(Any, protocol.transport)
        self._group = group
        self._protocol = protocol
        self._timer: IDelayedCall | None = None
        self._unread_pushes: int | None = None  # In bytes. None while the client keeps up.
        self._input_ended = self.closed = False
        self.flow = FlowControl(protocol, group.clock, group.queue, group.limits.rate)
        group.live.add(self)
        sockopts.tune(self._transport)
        self._writer: Any = self._transport
        if isinstance(self._writer, tcp.Server):
            self._writer = BatchedWriter(group.batcher, self._writer, self)
        else:
            self._writer.registerProducer(self, True)

    @property
    def host(self) -> str | None:
        return sockopts.host_of(self._transport)

    @property
    def is_behind(self) -> bool:
        return self._unread_pushes is not None

    def wait_turn(self) -> Deferred[None]:
        """Wait for a turn in the fair queue, before work that will take more than a time slice."""
        turn: Deferred[None] = Deferred()
        self._group.queue.add(lambda: turn.callback(None))
        return turn

    def send_reply(self, data: bytes) -> None:
        if not self.closed:
            self._writer.write(data)

    def send_push(self, data: bytes) -> None:
        # Other people cause pushes, so pausing this client does not stop them.
        if self._unread_pushes is not None and not self.closed:
            self._unread_pushes += len(data)
            if self._unread_pushes > MAX_UNREAD_PUSH_BYTES:
                self.closed = True
                self.flow.stop()
                self._transport.abortConnection()
        self.send_reply(data)

    def pauseProducing(self) -> None:
        if self._unread_pushes is None:
            self._unread_pushes = 0
            self.flow.pause()

    def resumeProducing(self) -> None:
        if self._unread_pushes is not None:
            self._unread_pushes = None
            self.flow.resume()

    def stopProducing(self) -> None:
        """Nothing to do: `lost` follows."""

    def input_ended(self) -> None:
        self._input_ended = True
        if self.closed:
            self._transport.loseConnection()
        else:
            self.flow.when_drained(self.close)

    def close(self) -> None:
        """Close once everything written has been sent, or after a timeout.

        Closing a socket with unread input resets it, and a reset can destroy replies that are
        still on their way. So we close our half first, and read on for a moment.
        """
        if self.closed:
            return
        self._end_session()
        patient = len(self._group.lingering) <= MAX_LINGERING
        linger = patient and not self._input_ended and sockopts.can_half_close(self._transport)
        self.flow.stop(discard_input=linger)
        if not patient and isinstance(self._writer, BatchedWriter) and self._writer.flush():
            # Free its file at once, or a burst of connections could use up the file limit.
            self._transport.connectionLost(connectionDone)
            return
        if not patient and not self._group.can_wait_for(self):
            self._transport.abortConnection()  # TLS and WebSocket cannot close without the peer.
            return
        self._writer.unregisterProducer()  # A transport stays open while it has a producer.
        if linger:
            self._transport.loseWriteConnection()
            self._timer = self._group.clock.callLater(LINGER_SECONDS, self._finish, FLUSH_SECONDS)
        else:
            self._finish(FLUSH_SECONDS if patient else LINGER_SECONDS)

    def _finish(self, seconds: float) -> None:
        self._timer = self._group.clock.callLater(seconds, self._transport.abortConnection)
        self._transport.loseConnection()

    def _end_session(self) -> None:
        self.closed = True
        if self in self._group.live and self not in self._group.lingering:
            self._group.add_lingering(self, origin_of(self.host))
            self._group.on_close(self._protocol)

    def lost(self) -> None:
        self.flow.stop()
        self._end_session()
        if self._timer is not None and self._timer.active():
            self._timer.cancel()
        self._group.remove(self)
