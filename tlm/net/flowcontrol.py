"""Backpressure: when a connection's lines must wait.

A LineReceiver that is `paused` leaves lines in its buffer. If more bytes come meanwhile, we stop
reading the socket too. The kernel's buffer then fills and TCP slows the sender, so nothing is
dropped and nothing piles up in this process.
"""

from collections import deque
from collections.abc import Callable
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.protocols.basic import LineReceiver

from tlm.ratelimit import TokenBucket

BURST = 1000  # Commands before the rate limit applies.
SLICE_SECONDS = 0.001  # Of the reactor's time, before a connection must let others go first.
LONGEST_REST = 0.005


class FairQueue:
    """Lets one busy connection continue in each turn of the reactor (round robin).

    The reactor reads from every other socket in between, so a quiet player waits for one time slice
    however many connections are busy. A connection is in the queue at most twice, which bounds it.
    """

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self.waiting: deque[Callable[[], None]] = deque()
        self.started = self._is_planned = False
        self._rest_until = 0.0

    def start(self) -> None:
        """Start queueing. Until then work runs at once, so a test needs no running reactor."""
        self.started = True

    def add(self, proceed: Callable[[], None]) -> None:
        if not self.started:
            proceed()
            return
        self.waiting.append(proceed)
        self._plan()

    def _plan(self) -> None:
        if self.waiting and not self._is_planned:
            self._is_planned = True
            self._clock.callLater(max(0, self._rest_until - self._clock.seconds()), self._next)

    def _next(self) -> None:
        began = self._clock.seconds()
        try:
            self.waiting.popleft()()
        finally:
            # A saved move takes several reactor turns. After a long slice, the queue rests so that
            # other players' moves can finish them all.
            now = self._clock.seconds()
            overrun = now - began - SLICE_SECONDS
            self._rest_until = now + min(LONGEST_REST, overrun) if overrun > SLICE_SECONDS else now
            self._is_planned = False
            self._plan()


class FlowControl:
    """Pauses one LineReceiver for as long as there is any reason to.

    The reasons are that its last command is not yet answered, that it is over the rate limit, that
    it has had its time slice, and that the client is not reading its replies.
    """

    def __init__(
        self, protocol: LineReceiver, clock: IReactorTime, queue: FairQueue, rate: float
    ) -> None:
        self._protocol = protocol
        self._transport: Any = protocol.transport
        self._clock = clock
        self._queue = queue
        self._bucket = TokenBucket(rate, BURST) if rate else None
        self._timer: IDelayedCall | None = None
        self._reasons = 0
        self._reading = True
        self._stopped = False
        self._buffered = False  # Whether more than one line may have been received.
        self._slice_ends = 0.0
        self._on_drained: Callable[[], None] | None = None
        self.last_line_at = clock.seconds()

    def before_read(self, data: bytes) -> bool:
        """Called before each read is parsed. Returns whether to parse these bytes."""
        if self._stopped:
            return False
        self._buffered = self._protocol.paused or not 0 <= data.find(b"\n") == len(data) - 1
        if self._protocol.paused:
            # Stop reading only when more data arrives during a pause. Most clients wait for their
            # reply, so this usually saves two system calls.
            self._set_reading(False)
        elif self._queue.waiting and data.count(b"\n") > 1:
            self._wait_turn()  # Many lines at once do not come from a person at a keyboard.
        self._slice_ends = self._clock.seconds() + SLICE_SECONDS
        return True

    def after_line(self, pending_reply: Deferred[None] | None) -> None:
        if pending_reply is not None:
            self.pause()
            pending_reply.addCallback(self._after_reply)
        if self._stopped:
            return
        now = self.last_line_at = self._clock.seconds()
        if self._bucket:
            self._bucket.spend(now)
            if wait := self._bucket.wait(now):
                self.pause()
                self._set_reading(False)
                self._timer = self._clock.callLater(wait, self._queue.add, self.resume)
                return
        if now > self._slice_ends and self._queue.started:
            self._wait_turn()

    def _after_reply(self, _: None) -> None:
        # One commit answers many connections. Queue those with more lines, so they do not all run
        # at once.
        if self._buffered:
            self._queue.add(self.resume)
        else:
            self.resume()

    def _wait_turn(self) -> None:
        self.pause()
        self._queue.add(self.resume)

    def pause(self) -> None:
        self._reasons += 1
        self._protocol.paused = True

    def resume(self) -> None:
        self._reasons -= 1
        if self._reasons or self._stopped:
            return
        self._protocol.paused = False
        if self._buffered:
            self._protocol.dataReceived(b"")  # Serve the buffered lines, which may pause it again.
        if not self._protocol.paused:
            if self._on_drained:
                self._on_drained()
            elif not self._reading:
                self._set_reading(True)

    def when_drained(self, callback: Callable[[], None]) -> None:
        """Call back once every line that has been received is answered."""
        self._on_drained = callback
        if not self._protocol.paused:
            callback()

    def stop(self, discard_input: bool = False) -> None:
        """Serve no more lines. With `discard_input` the socket is still read, to find its end."""
        self._stopped = self._protocol.paused = True
        self._protocol.clearLineBuffer()
        if self._timer is not None and self._timer.active():
            self._timer.cancel()
        if discard_input:
            self._set_reading(True)

    def _set_reading(self, reading: bool) -> None:
        if reading != self._reading:
            self._reading = reading
            (self._transport.resumeProducing if reading else self._transport.pauseProducing)()
