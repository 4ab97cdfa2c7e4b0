"""Two nodes in one process: a real PostgreSQL, but a fake clock and a wire that a test can cut."""

from collections import ChainMap
from itertools import count
from types import SimpleNamespace

from tests.harness import Client, Server
from tlm.store.postgres import Postgres


class Wire:
    def __init__(self, cluster):
        self._cluster = cluster
        self.is_connected = True
        self.loses = lambda node, body: False

    def send(self, node, body):
        if self.is_connected and not self.loses(node, body) and node in self._cluster.posts:
            self._cluster.clock.callLater(0, self._cluster.posts[node].receive, body)


class Twins(Server):
    """Connections go to each node in turn, so whoever joins a room is far from its owner."""

    standing_timers = 2 * (Server.standing_timers + 1)  # Each renews its lease, too.
    url = None  # A fixture sets this, and closes the `stores`.
    stores = None

    def new_store(self, path):
        self.stores.append(Postgres(self.url(), shared=True))
        return self.stores[-1]

    def _start_nodes(self):
        self.query("DELETE FROM nodes")
        self.wire, self.posts, self.nodes = Wire(self), {}, []
        self._turns = count()
        for letter in "ab":
            name = f"{letter}{self.random.getrandbits(24)}"
            node, world, factory = self._start_node(self.store, name, self.wire)
            self.posts[name] = node.bus
            self.nodes.append(SimpleNamespace(node=node, world=world, factory=factory))
            self.settle()
        self.world = self.nodes[0].world
        halls = [node.world.hall for node in self.nodes]
        self.hall = SimpleNamespace(
            rooms=ChainMap(*(hall.rooms for hall in halls)),
            seats=ChainMap(*(hall.seats for hall in halls)),
        )

    def connect(self, host="127.0.0.1"):
        self.factory = self.nodes[next(self._turns) % len(self.nodes)].factory
        return Client(self, host)
