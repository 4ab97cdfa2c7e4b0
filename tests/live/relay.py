"""A TCP relay on loopback, which a test can make fail at a chosen moment."""

import socket
import threading
from contextlib import suppress


class Relay:
    def __init__(self, port):
        self._target = port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._sockets = []
        self._trap = None
        self.is_open = True
        threading.Thread(target=self._accept, daemon=True).start()

    def cut_at(self, marker, delivered):
        """Break the connection that next sends these bytes, just after them or just before."""
        self._trap = marker, delivered

    def cut(self):
        """Break every connection, and refuse new ones until `is_open` is set again."""
        self.is_open = False
        _shut(*self._sockets)

    def close(self):
        self.cut()
        _shut(self._listener)
        for connection in (self._listener, *self._sockets):
            connection.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                server = socket.socket()
                if not self.is_open or server.connect_ex(("127.0.0.1", self._target)):
                    client.close()
                    server.close()
                    continue
                self._sockets += [client, server]
                for ends in ((client, server), (server, client)):
                    threading.Thread(target=self._copy, args=ends, daemon=True).start()

    def _copy(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                if self._trap and self._trap[0] in data:
                    (_, delivered), self._trap = self._trap, None
                    _shut(source)
                    sink.sendall(data if delivered else b"")
                    sink.shutdown(socket.SHUT_WR)
                    return
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)


def _shut(*sockets):
    for connection in sockets:
        with suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)
