"""The crash test's two nodes on PostgreSQL and RabbitMQ, and the faults that they suffer."""

import signal
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from random import Random

import psycopg

from tests.faults.client import Client
from tests.faults.logs import keep_deleted_games
from tests.faults.server import PATIENCE, Server
from tests.live.postgres import PostgreSQL
from tests.live.processes import wait_until
from tests.live.rabbit import Rabbit
from tests.live.relay import Relay
from tlm.cluster.lease import LEASE_SECONDS
from tlm.store.postgres import Postgres

PLAY_SECONDS = 2, 5  # Between two faults. A takeover that the first caused may not be over.


class Node(Server):
    """A server that reaches PostgreSQL and RabbitMQ through relays of its own."""

    def __init__(self, log_file: Path, postgres: PostgreSQL, url: str, rabbit: Rabbit) -> None:
        self.to_database, self.to_broker = Relay(postgres.port), Relay(rabbit.port)
        database = url.replace(f":{postgres.port}/", f":{self.to_database.port}/")
        broker = rabbit.url.replace(f":{rabbit.port}/", f":{self.to_broker.port}/")
        super().__init__(log_file, "--db", database, "--amqp", broker, "--rate", 0)

    def close(self) -> None:
        self.kill()
        self.to_database.close()
        self.to_broker.close()


class Cluster:
    """Two nodes. Each new connection goes to either, as it would through a load balancer."""

    outages = frozenset({"store_unavailable", "room_unavailable", "outcome_unknown"})
    has_several_nodes = True
    now = staticmethod(time.monotonic)

    def __init__(self, folder: Path, postgres: PostgreSQL, rabbit: Rabbit) -> None:
        self.faults: Counter[str] = Counter()
        self._postgres, self._url = postgres, postgres.new_database()
        self._nodes = [Node(folder / f"{name}.log", postgres, self._url, rabbit) for name in "ab"]
        self._balancer = Random()
        self._to_come: list[str] = []
        with closing(Postgres(self._url)) as store:
            store.open()
        with self.read() as database:
            keep_deleted_games(database)

    def connect(self) -> Client:
        if (port := self._balancer.choice(self._nodes).port) is None:
            raise ConnectionRefusedError
        return Client(port)

    def suffer(self, random: Random) -> None:
        """Each kind of fault comes once, in a random order, before any comes again."""
        self.recover()
        time.sleep(random.uniform(*PLAY_SECONDS))
        self._to_come = self._to_come or random.sample(list(FAULTS), len(FAULTS))
        name = self._to_come.pop()
        # Half of the outages outlast the node's lease, so that the other takes its rooms.
        seconds = random.uniform(0, 2) + random.choice([0, LEASE_SECONDS + 2])
        FAULTS[name](self, random.choice(self._nodes), seconds)
        self.faults[name] += 1

    def _kill(self, node: Node, seconds: float) -> None:
        node.kill()
        time.sleep(seconds)

    def _kill_both(self, node: Node, seconds: float) -> None:
        self.stop()
        self.recover()
        time.sleep(LEASE_SECONDS)

    def _freeze(self, node: Node, seconds: float) -> None:
        node.signal(signal.SIGSTOP)
        time.sleep(seconds)
        node.signal(signal.SIGCONT)

    def _cut_database(self, node: Node, seconds: float) -> None:
        _cut(node.to_database, seconds)

    def _cut_broker(self, node: Node, seconds: float) -> None:
        _cut(node.to_broker, seconds)

    def _cut_commits(self, node: Node, seconds: float) -> None:
        """Each cut comes just before PostgreSQL gets some events, or just after."""
        for delivered in (True, False) * 3:
            for each in self._nodes:
                each.to_database.cut_at(b"INSERT INTO events", delivered)
            time.sleep(0.5)

    def _crash_database(self, node: Node, seconds: float) -> None:
        self._postgres.crash()
        time.sleep(seconds)
        self._postgres.start()

    def recover(self) -> None:
        for node in self._nodes:
            if node.port is None:
                node.start()
                wait_until(lambda node=node: "Connected to RabbitMQ" in node.log, PATIENCE)
            node.check_alive()

    def stop(self) -> None:
        for node in self._nodes:
            node.kill()

    def read(self) -> psycopg.Connection:
        return psycopg.connect(self._url, autocommit=True)

    def failures(self) -> list[str]:
        return [failure for node in self._nodes for failure in node.failures()]

    def close(self) -> None:
        for node in self._nodes:
            node.close()


def _cut(relay: Relay, seconds: float) -> None:
    relay.cut()
    time.sleep(seconds)
    relay.is_open = True


FAULTS = {
    "kills of a node": Cluster._kill,
    "kills of both nodes": Cluster._kill_both,
    "freezes of a node": Cluster._freeze,
    "cuts from PostgreSQL": Cluster._cut_database,
    "cuts from RabbitMQ": Cluster._cut_broker,
    "series of cut commits": Cluster._cut_commits,
    "crashes of PostgreSQL": Cluster._crash_database,
}


@contextmanager
def with_own_services(folder: Path) -> Iterator[Cluster]:
    with ExitStack() as stack:
        postgres = stack.enter_context(closing(PostgreSQL()))
        (folder / "rabbit").mkdir()
        rabbit = stack.enter_context(closing(Rabbit(folder / "rabbit")))
        postgres.start()
        rabbit.start()
        yield stack.enter_context(closing(Cluster(folder, postgres, rabbit)))
