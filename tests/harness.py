"""The real factory, sessions, rooms and store, on in-memory transports and a fake clock."""

import json
import re
from contextlib import contextmanager
from functools import cache
from random import Random

from argon2 import PasswordHasher
from twisted.internet.address import IPv4Address, IPv6Address
from twisted.internet.error import ConnectionDone
from twisted.internet.task import Clock, deferLater
from twisted.internet.testing import StringTransport
from twisted.python.failure import Failure

from tests.faults.logs import ALL_EVENTS
from tlm.application import Application, Settings
from tlm.dictionary.lexicon import Dictionary
from tlm.dictionary.load import load_dictionary
from tlm.games.catalogue import GAMES
from tlm.net.limits import Limits
from tlm.rooms.context import RoomContext
from tlm.server import GameFactory
from tlm.session.passwords import Passwords
from tlm.store import gamelog, sqlite
from tlm.store.backend import migrations
from tlm.store.database import Database
from tlm.store.reads import ReadQueue
from tlm.store.sqlite import SQLite

WORDS = ["ate", "cafe", "cat", "date", "late", "later", "plate", "ring", "sing"]
EPOCH = 1_800_000_000
UPTIME = 1_000_000
PASSWORD = "correct Horse 9"
TABLES = re.findall(r"CREATE TABLE (\w+)", "".join(migrations()))
# Fold often, so that the short games of the tests have events in both tables, as real ones do.
gamelog.MAX_RECENT = sqlite.COUNT_EVERY = 8
QUICK_ARGON2 = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)


@cache
def bundled_words():
    return load_dictionary(report=lambda line: None)


class Server:
    new_store = SQLite  # Tests of PostgreSQL put their own here.
    standing_timers = 2  # The sweeps of idlers and of old data.

    def __init__(self, words=WORDS, *, path=None, games=GAMES, **limits):
        def take(*keys):
            return {key: limits.pop(key) for key in keys if key in limits}

        self._context = take("bot_pool", "outbox", "chat", "daily_megabytes", "zone")
        settings = take(
            "password", "admin_token", "keep_days", "max_rooms", "max_rooms_per_address"
        )
        self._settings, self._games = Settings(Limits(**limits), **settings), games
        self.shutdowns = []
        self.hash_seconds = 0
        self.dictionary = words if isinstance(words, Dictionary) else Dictionary(words)
        self.store = self.new_store(path)
        self.store.open()
        self.random = Random(1)
        self.commit_seconds = 0
        self._start(EPOCH)

    def _start(self, now):
        # As in a real server, timers are not on the wall clock. A test may set `date_offset`.
        self.clock, self.date_offset = Clock(), now - UPTIME
        self.clock.advance(UPTIME)
        self._start_nodes()
        self.settle()

    def wall(self):
        return self.clock.seconds() + self.date_offset

    def _start_nodes(self):
        self.app, self.factory = self._start_node(self.store)
        self.registry = self.app.rooms

    def _start_node(self, store, name=None, transport=None):
        """As `tlm.tap` does, with a delay on the fake clock in place of each thread."""
        clock = self.clock
        reads = ReadQueue(store.reader or store, clock, lambda work: deferLater(clock, 0, work))
        database = Database(
            store,
            clock,
            lambda work: deferLater(clock, self.commit_seconds, work),
            reader=reads.add,
        )
        context = RoomContext(
            clock, database, self.dictionary, self.wall, self.random, node=name, **self._context
        )
        passwords = Passwords(lambda work: deferLater(clock, self.hash_seconds, work), QUICK_ARGON2)
        app = Application(
            context, passwords, self._settings, self._games, lambda: self.shutdowns.append(name)
        )
        app.node.bus.transport = transport
        factory = GameFactory(clock, app.access, app.new_session)
        factory.doStart()
        app.read_store()
        app.startService()
        return app, factory

    def crash(self, downtime=0):
        """Lose all but the store, with no warning, and start again."""
        self._start(self.wall() + downtime)

    def settle(self):
        """Run all that is due now."""
        self.clock.advance(0)

    def advance(self, seconds):
        """Let time pass, with every timer firing at its own moment."""
        end = self.clock.seconds() + seconds
        while (due := min((c.getTime() for c in self.clock.calls), default=end + 1)) <= end:
            self.clock.rightNow = max(self.clock.rightNow, due)
            self.settle()
        self.clock.rightNow = end

    def query(self, sql, *parameters):
        with self.store.transaction() as cursor:
            if sql.startswith("SELECT"):
                whole = re.sub(r"FROM events\b", f"FROM {ALL_EVENTS}", sql)
                return cursor.execute(whole, parameters).fetchall()
            if re.search(r"\bevents\b", sql):
                gamelog.fold_until(cursor, left=0)
            cursor.execute(sql, parameters)
            return []

    def dump(self):
        """All that is stored, as text."""
        return str([self.query(f"SELECT * FROM {table}") for table in TABLES])

    @contextmanager
    def unwritable(self):
        """The database itself refuses every write, as it does on a full disk."""
        if isinstance(self.store, SQLite):
            self.query("PRAGMA query_only = ON")
            yield
            self.query("PRAGMA query_only = OFF")
            return
        self.query(
            "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql"
            " AS 'BEGIN RAISE disk_full; END'"
        )
        for table in TABLES:
            self.query(
                f"CREATE TRIGGER refuse BEFORE INSERT OR UPDATE OR DELETE ON {table}"
                " EXECUTE FUNCTION refuse()"
            )
        yield
        self.query("DROP FUNCTION refuse CASCADE")

    def connect(self, host="127.0.0.1"):
        return Client(self, host)

    def guest(self, host="127.0.0.1"):
        client = self.connect(host)
        client.send("MODE JSON")
        return client

    def account(self, name, host="127.0.0.1"):
        client = self.player(name, host=host)
        assert client.ask(f"REGISTER {PASSWORD}")["ok"]
        return client

    def operator(self):
        client = self.guest()
        assert client.ask(f"ADMIN {self._settings.admin_token}")["ok"]
        return client

    def player(self, name, mode="JSON", host="127.0.0.1"):
        client = self.guest(host)
        client.token = client.ask(f"NAME {name}")["token"]
        client.send(f"MODE {mode}")
        return client

    def resume(self, old, mode="JSON"):
        client = self.connect()
        client.token = old.token
        client.send(f"MODE {mode}")
        client.welcome = client.send(f"RESUME {old.token}")
        return client

    def room(self, new, *names, mode="JSON", start=True, registered=False):
        """The players of a room that the first of them opened, with nothing left unread."""
        players = [self.account(n) if registered else self.player(n, mode) for n in names]
        host, *guests = players
        host.send(new)
        self.code = host.protocol.session.room.code
        for guest in guests:
            guest.send(f"JOIN {self.code}")
        if start:
            host.send("START")
        for player in players:
            player.read()
        return players


def is_push(line):
    return line.startswith(("* ", '{"event":'))


class Client:
    def __init__(self, server, host):
        self.server = server
        address = (IPv6Address if ":" in host else IPv4Address)("TCP", host, 40000)
        self.transport = StringTransport(peerAddress=address)
        self.protocol = server.factory.buildProtocol(address)
        self.protocol.makeConnection(self.transport)
        self._pushes = []

    @property
    def closed(self):
        return self.transport.disconnecting

    def write(self, data):
        """Deliver bytes. What must wait for the store waits until the server settles."""
        self.protocol.dataReceived(data)

    def read(self):
        """The lines that have come and not been looked at."""
        data = self.transport.value()
        self.transport.clear()
        assert not data or data.endswith(b"\n")
        lines, self._pushes = self._pushes + data.decode().split("\n")[:-1], []
        return lines

    def send(self, line):
        """Send a line, and return its reply. Pushes are left to be read."""
        self.write((line if isinstance(line, bytes) else line.encode()) + b"\n")
        self.server.settle()
        lines = self.read()
        self._pushes = [line for line in lines if is_push(line)]
        return "\n".join(line for line in lines if not is_push(line))

    def ask(self, line):
        """Send a line in JSON mode, and return its reply."""
        return json.loads(self.send(line))

    def error(self, line):
        return self.ask(line).get("error")

    def pushes(self):
        return [json.loads(line) for line in self.read()]

    @property
    def view(self):
        return self.ask("STATE")["view"]

    @property
    def scores(self):
        return [player["score"] for player in self.view["players"]]

    def stop_reading(self):
        """Do as a transport does when its buffers are full."""
        self.transport.producer.pauseProducing()

    def read_again(self):
        self.transport.producer.resumeProducing()

    def drop(self):
        self.protocol.connectionLost(Failure(ConnectionDone()))
        self.server.settle()
