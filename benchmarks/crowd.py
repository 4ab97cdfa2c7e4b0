"""Rooms full of JSON players who move on a fixed schedule, however slow the server is."""

import gc
import resource
import select
import socket
import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import cycle

import orjson

from benchmarks.baselines import WORDS
from tlm import patches

PATCH = "JSON PATCH"  # The mode that the browser and the terminal client use.
PLAYERS = {"chain": 2, "tlm": 2, "bee": 2, "hearts": 4}
_OPTIONS = {
    "chain": "target=100000 seconds=3600",
    "tlm": "substring=ing seconds=3600",
    "bee": "letters=aeinrst center=e",
    "hearts": "rules=standard target=1000 seconds=3600 pace=0",
}
_SOME = sorted(WORDS)[::5]
_BY_LETTER = defaultdict(list)
for _word in _SOME:
    if _word[-1] in "aelnrst":  # So that a chain never runs out of words.
        _BY_LETTER[_word[0]].append(_word)
_ANSWERS = {
    "tlm": [word for word in _SOME if "ing" in word],
    "bee": sorted(w for w in WORDS if len(w) > 3 and "e" in w and set(w) <= set("aeinrst")),
}


class Seat:
    def __init__(self, port: int, table: "Table", mode: str) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.table = table
        self.unread = b""
        self.view: dict = {}
        self.asked = 0  # Commands that are not yet answered.
        self.send(f"MODE {mode}")

    def send(self, line: str) -> None:
        self.asked += 1
        self.socket.sendall(f"{line}\n".encode())


class Table:
    def __init__(self, game: str, host_port: int, guest_port: int, mode: str) -> None:
        self.game = game
        ports = [host_port, *[guest_port] * (PLAYERS[game] - 1)]
        self.seats = [Seat(port, self, mode) for port in ports]
        self.due: deque[float] = deque()  # When each move that is not yet answered was due.
        self.mover: Seat | None = None
        self.moves = 0
        self.used: Counter[str] = Counter()  # Words of a chain, by first letter.
        self.seq = -1  # Of the view that the last move was made on.

    def move_if_due(self) -> None:
        if self.mover or not self.due:
            return
        seq = max(seat.view["seq"] for seat in self.seats)
        for seat in self.seats:
            if self.seq < seq == seat.view["seq"] and (line := self._choose(seat.view)):
                self.mover, self.seq, self.moves = seat, seq, self.moves + 1
                seat.send(line)
                return

    def _choose(self, view: dict) -> str | None:
        if self.game == "hearts":
            if view["to_pass"]:
                return f"PASS {' '.join(view['hand'][:3])}"
            return f"PLAY {view['legal'][0]}" if view["legal"] else None
        if self.game == "chain":
            if view["turn"] != view["you"]:
                return None
            self.used[letter := view["letter"] or "a"] += 1
            return f"SUBMIT {_BY_LETTER[letter][self.used[letter]]}"
        mine = self.moves % 2 == view["you"]
        return f"SUBMIT {_ANSWERS[self.game][self.moves]}" if mine else None


class Crowd:
    def __init__(
        self, games: Sequence[str], ports: Iterator[tuple[int, int]], mode: str = PATCH
    ) -> None:
        """`ports` gives each room the port of its host and that of its other players."""
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
        self._poll = select.epoll()  # Before the sockets: select takes only low file numbers.
        self.tables = [Table(game, *next(ports), mode) for game in games]
        self.waits: list[tuple[float, Seat]] = []
        self._seats = {s.socket.fileno(): s for table in self.tables for s in table.seats}
        for file in self._seats:
            self._poll.register(file, select.EPOLLIN)
        for start in range(0, len(games), 100):
            self._seat(self.tables[start : start + 100])
            self._stagger(self.tables[start : start + 100])
        gc.disable()  # Its pauses here would be taken for the server's.

    def _seat(self, tables: list[Table]) -> None:
        for table in tables:
            table.seats[0].send(f"NEW {table.game} {_OPTIONS[table.game]}")
        self._await_replies(tables)
        for table in tables:
            for seat in table.seats[1:]:
                seat.send(f"JOIN {table.seats[0].view['room']}")
        self._await_replies(tables)
        for table in tables:
            table.seats[0].send("PING" if table.game == "bee" else "START")
        self._await_replies(tables)

    def _stagger(self, tables: list[Table]) -> None:
        """Real tables do not all finish a trick in the same second."""
        for number, table in enumerate(tables):
            table.due += [0] * (number % 13)
            table.move_if_due()
        self._finish(tables)

    def advance(self, moves: int) -> None:
        """Make this many moves in every room, as fast as the server answers."""
        for table in self.tables:
            table.due += [0] * moves
            table.move_if_due()
        self._finish(self.tables)

    def _finish(self, tables: list[Table]) -> None:
        while any(table.due for table in tables):
            assert self._listen(30), "the server stopped answering"

    def _await_replies(self, tables: list[Table]) -> None:
        while any(seat.asked for table in tables for seat in table.seats):
            assert self._listen(30), "the server stopped answering"

    def play(self, rate: float, seconds: float) -> None:
        """A move's wait counts from when it was due, even if its room was not ready to send it."""
        self.waits.clear()
        tables, start = cycle(self.tables), time.perf_counter()
        for number in range(round(rate * seconds)):
            due = start + number / rate
            while (early := due - time.perf_counter()) > 0:
                # select, unlike epoll, can sleep for less than a millisecond.
                if select.select([self._poll], [], [], early)[0]:
                    self._listen(0)
            table = next(tables)
            table.due.append(due)
            table.move_if_due()
        self._finish(self.tables)

    def _listen(self, seconds: float) -> bool:
        ready = self._poll.poll(seconds)
        for file, _ in ready:
            seat = self._seats[file]
            data = seat.socket.recv(65536)
            assert data, "the server closed a connection"
            *lines, seat.unread = (seat.unread + data).split(b"\n")
            for message in map(orjson.loads, lines):
                seat.view = message.get("view", seat.view)
                if "ok" in message:
                    self._answered(seat, message)
                elif "patch" in message:
                    seat.view = patches.apply(seat.view, message["patch"])
            seat.table.move_if_due()
        return bool(ready)

    def _answered(self, seat: Seat, reply: dict) -> None:
        assert reply["ok"] and reply.get("valid", True), reply
        seat.asked -= 1
        if seat is seat.table.mover:
            seat.table.mover = None
            self.waits.append((time.perf_counter() - seat.table.due.popleft(), seat))

    def close(self) -> None:
        self._poll.close()
        for seat in self._seats.values():
            seat.socket.close()
