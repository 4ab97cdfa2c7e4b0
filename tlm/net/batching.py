"""Sends all that a turn of the reactor has written, at the end of that turn.

This is only for speed. `transport.write` first asks the reactor whether the socket has room, which
costs three more system calls for each reply. Sending each reply at once is no better: that wakes a
reader on this machine each time, and gives every push a packet of its own.
"""

from twisted.internet import tcp
from twisted.internet.interfaces import IPullProducer, IPushProducer, IReactorTime
from zope.interface import implementer

MAX_BATCH_BYTES = 16 * 1024  # Per connection. A larger batch goes straight to the transport.
HIGH_WATER_BYTES = 64 * 1024  # In a transport's buffer, before its producer is paused.


class WriteBatcher:
    """Flushes, at the end of the reactor's turn, every writer that has something to send."""

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._writers: list[BatchedWriter] = []

    def add(self, writer: "BatchedWriter") -> None:
        if not self._writers:
            self._clock.callLater(0, self._flush)
        self._writers.append(writer)

    def _flush(self) -> None:
        writers, self._writers = self._writers, []
        for writer in writers:
            writer.flush()


@implementer(IPullProducer)
class BatchedWriter:
    """Writes to a TCP socket itself, and leaves to the transport only what the socket cannot take.

    It must not overtake bytes that wait in the transport. So while there are any, it is registered
    as a pull producer, whose `resumeProducing` the transport calls when its buffer is empty.
    """

    def __init__(self, batcher: WriteBatcher, transport: tcp.Server, producer: IPushProducer):
        self._batcher, self._transport, self._producer = batcher, transport, producer
        self._socket = transport.getHandle()
        self._batch = b""
        self._buffered = 0  # Bytes given to the transport since it was last empty.

    def write(self, data: bytes) -> None:
        if not self._batch:
            self._batcher.add(self)
        self._batch += data
        if len(self._batch) > MAX_BATCH_BYTES:
            self._hand_over()

    def flush(self) -> bool:
        """Returns whether the socket has taken all that was written."""
        if self._batch and not self._buffered:
            try:  # noqa: SIM105 - `suppress` is slow.
                self._batch = self._batch[self._socket.send(self._batch) :]
            except OSError:
                pass  # It is full, or broken. The transport will find out which.
        if self._batch:
            self._hand_over()
        return not self._buffered

    def _hand_over(self) -> None:
        data, self._batch = self._batch, b""
        if not self._buffered:
            self._transport.registerProducer(self, False)  # It calls resumeProducing at once.
        self._transport.write(data)
        self._buffered += len(data)
        if self._buffered > HIGH_WATER_BYTES:
            self._producer.pauseProducing()

    def resumeProducing(self) -> None:
        if self._buffered:
            self._buffered = 0
            self._transport.unregisterProducer()  # Or loseConnection would never finish.
            self._producer.resumeProducing()

    def stopProducing(self) -> None:
        self._batch = b""

    def unregisterProducer(self) -> None:
        data, self._batch = self._batch, b""
        self._transport.write(data)
        self._transport.unregisterProducer()
