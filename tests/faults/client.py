"""Blocking clients in JSON mode. Every other one asks for patches."""

import json
import logging
import socket
import struct
from itertools import cycle

from tests.faults.server import PATIENCE
from tlm import patches

_MODES = cycle(["MODE JSON", "MODE JSON PATCH"])


class Client:
    def __init__(self, port: int) -> None:
        self._connect(port)
        self.seen: dict[str, int] = {}  # The highest seq that each room has shown.
        self._view: dict = {}
        try:
            self.ask(next(_MODES))
        except OSError:
            self.close()
            raise

    def _connect(self, port: int) -> None:
        self._socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self._lines = self._socket.makefile("rb")

    def send(self, line: str) -> None:
        self._socket.sendall(f"{line}\n".encode())

    def _receive(self) -> str | bytes:
        line = self._lines.readline()
        if not line.endswith(b"\n"):
            raise ConnectionResetError("the server closed the connection")
        return line

    def ask(self, line: str) -> dict:
        self.send(line)
        while True:
            message = self._note(json.loads(self._receive()))
            if "ok" in message:
                return message

    def _note(self, message: dict) -> dict:
        if "event" in message and "patch" in message:
            message["view"] = patches.apply(self._view, message["patch"])
        self._view = message.get("view", self._view)
        if (view := message.get("view")) and view["room"]:
            self.seen[view["room"]] = max(view["seq"], self.seen.get(view["room"], 0))
        return message

    def insist(self, line: str) -> dict:
        reply = self.ask(line)
        if not reply["ok"]:
            raise AssertionError(f"{line.split()[0]} was refused: {reply['text']}")
        return reply

    def close(self) -> None:
        self._lines.close()
        self._socket.close()

    def vanish(self) -> None:
        """Close with a reset."""
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.close()


class WebClient(Client):
    def _connect(self, port: int) -> None:
        from websockets.sync.client import connect

        self._socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        # It logs a traceback of its own when we drop a connection on purpose.
        logging.getLogger("websockets.client").disabled = True
        self._web = connect(f"ws://127.0.0.1:{port}/ws", sock=self._socket, max_queue=None)

    def send(self, line: str) -> None:
        self._web.send(line)

    def _receive(self) -> str | bytes:
        return self._web.recv(PATIENCE)

    def close(self) -> None:
        self._web.close()

    def vanish(self) -> None:
        """Close without WebSocket's own farewell."""
        self._socket.shutdown(socket.SHUT_WR)  # Its reader thread must still see the end.
        self._web.close()
