"""Random play through the real protocol, with drops, resumes, clock jumps and crashes."""

import gc
import json

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)
from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server
from tlm.games.catalogue import GAMES
from tlm.rooms import eventlog
from tlm.store.games import live_rooms

WORDS = ["ate", "eat", "tea", "late", "date", "eel", "leave", "elate", "teal", "trailed"]
WORDS += ["tale" + "r" * extra + "d" for extra in range(20)]  # Enough for a daily puzzle.
OPENINGS = [
    "NEW CHAIN target=12 seconds=15",
    "NEW TLM rounds=2 seconds=15",
    "NEW CHAIN pace=0",
    "NEW BEE pangram=trailed center=e",
    "NEW BEE daily",
    "NEW HEARTS seconds=15",
    "NEW HEARTS level=2 pace=0",
    "NEW CHAIN hosted target=4",
    "NEW TLM spectate rounds=1 seconds=5",
    "NEW BEE spectate pangram=trailed",
    "NEW HEARTS spectate seconds=5",
]
ANYTHING = [
    *OPENINGS,
    *(f"JOIN {key}" for key in GAMES),
    *("JOIN {code}", "WATCH {code}", "RESUME {token}", "NAME Ann", "NAME bob", "NAME ANN"),
    *("START", "BOT", "BOT hard", "LEAVE", "AGAIN", "QUIT", "SAY hi", "STATE", "ROOMS"),
    *("HINTS", "REVEAL", "STATS", "SUBSCRIBE"),
    *("HAND", "PLAY 2C", "SET ate", "LIST", "SUBMIT late", "SUBMIT zzz", "", "leave", "x" * 600),
    *("SIT", "AGAIN", "ROOMS {code}", "KICK Ann", "KICK EasyBot", "CHAT OFF", "RESULTS", "LOGOUT"),
    *("MODE TEXT", "MODE JSON"),
]


def moves_for(view):
    """Lines that stand a good chance of being a move in this game."""
    if view["game"] == "hearts":
        passes = [f"PASS {' '.join(view['hand'][: view['to_pass']])}"]
        return [f"PLAY {card}" for card in view["legal"]] or passes
    return [f"SUBMIT {word}" for word in WORDS[:10]]


clients = st.integers(0, 3)
choices = st.integers(0, 99)


def pick(items, choice):
    return items[choice % len(items)] if items else "none"


def state_of(table):
    table.rules.view(None)  # So that a view that a game has cached is compared too.
    return {**vars(table), "rules": vars(table.rules)}


class Tables(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.server = Server(WORDS)
        self.tokens = []
        self.clients = [self.connect() for _ in range(4)]

    def connect(self):
        client = self.server.connect()
        client.owed, client.token, client.seen = 0, None, (None, 0)
        self.write(client, "MODE JSON")
        return client

    def write(self, client, line):
        client.owed += 1
        client.write(line.encode() + b"\n")

    def replace(self, number, resume):
        token = self.clients[number].token
        self.clients[number] = client = self.connect()
        if resume and token:
            client.token = token
            self.write(client, f"RESUME {token}")

    @initialize(opening=st.sampled_from(OPENINGS), guests=st.integers(0, 2))
    def sit_down(self, opening, guests):
        self.write(self.clients[0], opening)
        self.settle()
        for guest in self.clients[1 : 1 + guests]:
            self.write(guest, f"JOIN {next(iter(self.server.registry.rooms))}")
        self.write(self.clients[0], "BOT")
        self.settle()
        self.write(self.clients[0], "START")
        self.settle()

    @rule(
        lines=st.lists(
            st.tuples(clients, st.sampled_from(ANYTHING), choices), min_size=1, max_size=4
        )
    )
    def send_together(self, lines):
        """Nothing settles here, so the next step may find these commands under way."""
        for number, line, choice in lines:
            code, token = pick(list(self.server.registry.rooms), choice), pick(self.tokens, choice)
            self.write(self.clients[number], line.format(code=code, token=token))

    @rule(choice=choices, rounds=st.integers(1, 6))
    def everyone_tries_a_move(self, choice, rounds):
        for turn in range(rounds):
            for client in self.clients:
                session = self.server.factory.sessions.get(client.protocol)
                if session and session.room and session.player:
                    view = session.room.glance(session.player.id).fields["view"]
                    self.write(client, pick(moves_for(view), choice + turn))
            self.settle()

    @rule(number=clients, resume=st.booleans())
    def drop(self, number, resume):
        self.clients[number].drop()
        self.replace(number, resume)

    @rule(seconds=st.sampled_from([0, 1, 5, 15, 31, 700]), jump=st.booleans())
    def time_passes(self, seconds, jump):
        (self.server.clock.advance if jump else self.server.advance)(seconds)
        self.settle()

    @rule(seconds=st.sampled_from([0, 20]))
    def the_disk_fills(self, seconds):
        with self.server.unwritable():
            self.server.advance(seconds)
        self.server.advance(3)

    @rule(downtime=st.sampled_from([0, 60, 10_000]))
    def crash(self, downtime):
        """Every score that was applied, and so may have been acknowledged, is there after."""

        def scores():
            rooms = self.server.registry.rooms.items()
            return {code: r.state.rules.scores for code, r in rooms if r.state.seq}

        self.read_all()
        before = scores()
        self.server.crash(downtime)
        assert before.items() <= scores().items()
        for number in range(4):
            self.replace(number, resume=True)

    def settle(self):
        self.server.settle()
        self.read_all()

    def read_all(self):
        for number, client in enumerate(self.clients):
            for line in client.read():
                self.check(client, line)
            if client.closed:
                client.drop()
                self.replace(number, resume=False)

    def check(self, client, line):
        message = json.loads(line) if line.startswith("{") else None
        client.owed -= "ok" in message if message else not line.startswith(("* ", "| "))
        assert client.owed >= 0, f"a reply that nobody asked for: {line}"
        assert "The server failed" not in line
        if message and "token" in message:
            client.token = message["token"]
            self.tokens.append(client.token)
        if message and (view := message.get("view")):
            is_change = message.get("event", "refresh") not in ("refresh", "queued")
            if is_change and client.seen[0] == view["room"]:
                assert view["seq"] > client.seen[1], "a push with an old view"
            client.seen = view["room"], view["seq"]

    @invariant()
    def the_log_rebuilds_each_room(self):
        with self.server.store.transaction() as cursor:
            stored = {room.code: room for room in live_rooms(cursor)}
        for code, room in self.server.registry.rooms.items():
            if room.state.seq:
                rebuilt = eventlog.replay(stored[code], room.state.game)
                assert state_of(rebuilt) == state_of(room.state)

    @invariant()
    def the_statistics_are_what_the_log_implies(self):
        logged = "SELECT COUNT(*) FROM events WHERE type = 'Found'"
        counted = "SELECT COALESCE(SUM(value), 0) FROM statistics WHERE kind = 'bee' AND name = ?"
        assert self.server.query(counted, "valid_words") == self.server.query(logged)

    @invariant()
    def the_index_of_seats_is_true(self):
        hall = self.server.registry
        assert hall.seats == {p: room for room in hall.rooms.values() for p in room.state.members}

    @invariant()
    def every_room_has_a_host_who_is_in_it_or_may_come_back(self):
        for state in (room.state for room in self.server.registry.rooms.values()):
            if state.members:
                assert state.host in state.people or (state.is_hosted and state.host_is_unseated)

    def teardown(self):
        server = self.server
        server.advance(60)  # Long enough for any wrong code's delay.
        self.read_all()
        self.read_all()  # Again, for whoever took a quitter's place.
        assert [client.owed for client in self.clients] == [0] * 4
        for client in self.clients:
            client.drop()
        server.clock.pump([601, 24 * 3600, 601])
        assert (server.registry.rooms, server.registry.seats, server.factory.sessions) == (
            {},
            {},
            {},
        )
        assert [p for p in server.app.players._players.values() if p.session] == []
        assert server.app.subscriptions.subscribers == set()
        server.factory.doStop()
        server.app.stopService()
        assert server.clock.getDelayedCalls() == []


class MachineTests(SynchronousTestCase):
    def test_random_play(self):
        quick = settings(
            max_examples=100,
            stateful_step_count=30,
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        run_state_machine_as_test(Tables, settings=quick)
        gc.collect()  # A Deferred's unhandled failure is logged when it is collected.
        self.assertEqual(self.flushLoggedErrors(), [])
