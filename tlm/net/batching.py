"""Sends what a turn of the reactor has written, at the end of that turn.

Twisted would first ask the reactor whether each socket has room, at three more system calls for
each reply. Sending each reply as it is made is no better: it wakes a reader on this machine each
time, and gives every push a packet of its own.
"""

from twisted.internet import tcp
from twisted.internet.interfaces import IReactorTime

MAX_BYTES = 16 * 1024  # For one connection. More goes to its transport, which can say "slow down".


class OutTray:
    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._unsent: dict[tcp.Server, bytes] = {}
        self._planned = False

    def put(self, transport: tcp.Server, data: bytes) -> None:
        data = self._unsent.pop(transport, b"") + data
        if len(data) > MAX_BYTES:
            transport.write(data)
            return
        self._unsent[transport] = data
        if not self._planned:
            self._planned = True
            self._clock.callLater(0, self._send)

    def hand_over(self, transport: tcp.Server) -> None:
        """For a transport that is about to be closed."""
        transport.write(self._unsent.pop(transport, b""))

    def _send(self) -> None:
        unsent, self._unsent, self._planned = self._unsent, {}, False
        for transport, data in unsent.items():
            # Only if nothing is queued ahead of it, which Twisted has no public way to ask.
            if transport.connected and not (transport.dataBuffer or transport._tempDataLen):
                try:
                    if not (data := data[transport.socket.send(data) :]):
                        continue
                except OSError:
                    pass  # It is full, or broken. The transport will find out which.
            transport.write(data)
