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
        if self.is_connected and not self.loses(node, body) and node in self._cluster.buses:
            self._cluster.clock.callLater(0, self._cluster.buses[node].receive, body)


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
        self.wire, self.buses, self.nodes = Wire(self), {}, []
        self._turns = count()
        for letter in "ab":
            name = f"{letter}{self.random.getrandbits(24)}"
            app, factory = self._start_node(self.store, name, self.wire)
            self.buses[name] = app.node.bus
            self.nodes.append(SimpleNamespace(app=app, factory=factory))
            self.settle()
        self.app = self.nodes[0].app
        registries = [node.app.rooms for node in self.nodes]
        self.registry = SimpleNamespace(
            rooms=ChainMap(*(registry.rooms for registry in registries)),
            seats=ChainMap(*(registry.seats for registry in registries)),
        )

    def connect(self, host="127.0.0.1"):
        self.factory = self.nodes[next(self._turns) % len(self.nodes)].factory
        return Client(self, host)
