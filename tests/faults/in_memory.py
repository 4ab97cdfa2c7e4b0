"""The simulation's server: the harness, with a store that can be copied at each commit."""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable
from contextlib import contextmanager

from tests import harness
from tests.faults.client import Client
from tests.faults.logs import keep_deleted_games
from tests.faults.server import PATIENCE
from tlm.store.sqlite import SQLite

COMMIT_SECONDS = 0.001  # Not zero, so that a reply which does not wait for its commit comes first.


class WatchedStore(SQLite):
    """A store in memory that reports each transaction which changed anything."""

    connection: sqlite3.Connection
    on_commit: Callable[[], None] | None = None

    @contextmanager
    def transaction(self):
        with super().transaction() as cursor:
            self.connection, changes = cursor.connection, cursor.connection.total_changes
            yield cursor
        if self.on_commit and self.connection.total_changes > changes:
            self.on_commit()


class MemoryServer(harness.Server):
    """The harness, with what the crash test's players need of a server."""

    new_store = WatchedStore
    outages = frozenset()

    def __init__(self) -> None:
        super().__init__(harness.bundled_words(), rate=0)
        self.commit_seconds = COMMIT_SECONDS
        self.faults: Counter[str] = Counter()
        self.clients: list[MemoryClient] = []
        self.views: list[dict] = []  # Every one that any client was sent.
        keep_deleted_games(self.store.connection)

    def now(self) -> float:
        return self.wall()

    def connect(self) -> "MemoryClient":
        self.clients.append(MemoryClient(self))
        return self.clients[-1]

    def restart(self, at: float, image: bytes | None = None) -> None:
        """Lose all but the store, or start on a copy of another."""
        if image:
            self.store.connection.deserialize(image)
        self.clients = []
        self.faults["crashes"] += 1
        self.crash(downtime=at - self.wall())


class MemoryClient(Client):
    """A client on an in-memory transport. The fake clock runs while it waits for a reply."""

    def _connect(self, server: MemoryServer) -> None:
        self._server, self._peer = server, harness.Client(server, "127.0.0.1")
        self._replies: list[dict] = []

    def __deepcopy__(self, memo: dict) -> None:
        """A copy of a player has no connection, as after a crash."""

    def ask(self, line: str) -> dict:
        server = self._server
        self._peer.write(f"{line}\n".encode())
        give_up_at = server.now() + PATIENCE
        while not self.read():
            if server.now() > give_up_at:
                raise AssertionError(f"stuck: {line.split()[0]} got no reply")
            server.advance(max(0, server.clock.calls[0].getTime() - server.clock.seconds()))
        return self._replies.pop()

    def read(self) -> bool:
        """Take in all that the server has sent. Returns whether a reply is waiting."""
        for message in map(json.loads, self._peer.read()):
            self._note(message)
            self._server.views += [message["view"]] if "view" in message else []
            self._replies += [message] if "ok" in message else []
        return bool(self._replies)

    def close(self) -> None:
        if self in self._server.clients:
            self.read()
            self._server.clients.remove(self)
            self._peer.drop()
