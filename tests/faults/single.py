"""The crash test's server on SQLite, and the kills that it suffers."""

import sqlite3
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from random import Random

from tests.faults.client import Client
from tests.faults.logs import keep_deleted_games
from tests.faults.server import Server
from tlm.store.sqlite import SQLite

LIFE_SECONDS = 0.8  # At most, as a rule.
# After a restart a short clock stands for 5 s, and a room sleeps only after 2 s with nobody in it.
LONG_LIFE_SECONDS, LONG_LIFE_EVERY = 6, 25
STARTING_EVERY = 11  # Such a kill comes while the server starts: perhaps as it recovers.


class Single:
    """One server on a SQLite file. It is down between two faults."""

    outages = frozenset()  # The refusals that a fault may cause.
    has_several_nodes = False
    now = staticmethod(time.monotonic)

    def __init__(self, folder: Path) -> None:
        self.path = folder / "tlm.sqlite"
        self.faults: Counter[str] = Counter()
        self._server = Server(folder / "server.log", "--db", self.path, "--rate", 0)
        with closing(SQLite(self.path)) as store:
            store.open()
        with closing(self.read()) as database:
            keep_deleted_games(database)

    def connect(self) -> Client:
        if (port := self._server.port) is None:
            raise ConnectionRefusedError
        return Client(port)

    def suffer(self, random: Random) -> None:
        server, number = self._server, self.faults.total() + 1
        if is_starting := number % STARTING_EVERY == 0:
            server.launch()
            time.sleep(random.uniform(0.3, 1) * server.seconds_to_start)
        else:
            server.start()
            time.sleep(random.uniform(0, LIFE_SECONDS))
            time.sleep(0 if number % LONG_LIFE_EVERY else LONG_LIFE_SECONDS)
        server.check_alive()
        server.kill()
        self.faults["kills while starting" if is_starting else "kills while serving"] += 1

    def recover(self) -> None:
        self._server.start()

    def stop(self) -> None:
        self._server.kill()

    def read(self) -> sqlite3.Connection:
        return sqlite3.connect(self.path)

    def failures(self) -> list[str]:
        return self._server.failures()
