"""A blocking JSON client, for tests that are stories with several processes in them."""

import json
import socket

from tests.live.processes import PATIENCE


class Player:
    def __init__(self, server, *lines):
        self.socket = socket.create_connection(("127.0.0.1", server.port), PATIENCE)
        self._lines = self.socket.makefile("rb")
        self.pushes = []
        self.token = self.room = None
        for line in ("MODE JSON", *lines):
            self.last = self.ask(line)
            assert self.last["ok"], self.last

    def send(self, line):
        self.socket.sendall(f"{line}\n".encode())

    def _read(self):
        line = self._lines.readline()
        if not line:
            raise ConnectionError("the server closed the connection")
        return json.loads(line)

    def reply(self):
        while "ok" not in (message := self._read()):
            self.pushes.append(message)
        self.token = message.get("token", self.token)
        self.room = message.get("room", self.room)
        return message

    def ask(self, line):
        self.send(line)
        return self.reply()

    def push(self, event):
        """The next push of this kind. Those before it are passed over."""
        while (message := self.pushes.pop(0) if self.pushes else self._read()).get(
            "event"
        ) != event:
            pass
        return message

    @property
    def view(self):
        return self.ask("STATE")["view"]

    def resume_on(self, server):
        successor = Player(server, f"RESUME {self.token}")
        successor.token = self.token
        return successor

    def close(self):
        self._lines.close()
        self.socket.close()
