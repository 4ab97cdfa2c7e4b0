"""What a move costs in a large room and in a long game: the bytes sent, and the server's CPU."""

import select
import statistics
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from itertools import cycle, repeat

import orjson

from benchmarks.baselines import WORDS
from benchmarks.crowd import PATCH, Crowd
from benchmarks.rig import Player, Server, serving

ANSWERS = sorted(word for word in WORDS if "ing" in word)[::5]
MODES = (PATCH, "JSON", "TEXT")
GUESSES = 200
USUAL_WORDS = {"tlm": 300, "bee": 100, "chain": 100}
ROOMS, TURNS, MOVES = 20, 10, 4  # Each length is measured in turn, for this many moves a room.


def cpu_seconds(server: Server) -> float:
    """Of all its threads, in nanosecond steps, from the clock that `clock_getcpuclockid` names."""
    return time.clock_gettime(~server.process.pid << 3 | 2)


class Race:
    """One race, whose people read all that they are sent, and count it."""

    def __init__(self, port: int, seats: int) -> None:
        self._port = port
        self.players = [Player(port) for _ in range(seats)]
        self.people = list(self.players)
        host, *guests = self.players
        host.send("MODE JSON")
        self.code = orjson.loads(host.send("NEW TLM substring=ing seconds=3600"))["room"]
        host.send("MODE TEXT")
        for guest in guests:
            assert not guest.send(f"JOIN {self.code}").startswith("Error")
        host.send("START")

    def add_spectators(self, count: int) -> None:
        for _ in range(count):
            self.people.append(Player(self._port))
            assert not self.people[-1].send(f"WATCH {self.code}").startswith("Error")

    def set_mode(self, mode: str) -> None:
        """Everyone reads what is waiting, changes mode, and is sent one whole view."""
        for person in self.people:
            person.socket.sendall(b"MODE TEXT\n")
            while person.lines.readline() != b"Mode set to TEXT\n":
                pass
            person.send(f"MODE {mode}")
            person.send("STATE")

    def guess(self, player: Player, word: str) -> tuple[int, float]:
        """The bytes sent to everyone for it, and the seconds until the last had something."""
        others = [person.socket for person in self.people if person is not player]
        began = time.perf_counter()
        player.socket.sendall(f"SUBMIT {word}\n".encode())
        select.select(others[-1:], [], [])  # They are written to in order.
        seconds = time.perf_counter() - began
        size = 0
        for socket in (player.socket, *others):
            data = socket.recv(1 << 20)
            # In JSON the mover is sent a reply, and then a push.
            lines = 2 if socket is player.socket and data.startswith(b"{") else 1
            assert not data.startswith((b"Error", b'{"ok":false')), data
            while data.count(b"\n") < lines:
                data += socket.recv(1 << 20)
            size += len(data)
        return size, seconds

    def find(self, words: Sequence[str]) -> int:
        """The players take turns to submit these. Returns the bytes sent."""
        return sum(self.guess(p, word)[0] for p, word in zip(cycle(self.players), words))

    def close(self) -> None:
        for person in self.people:
            person.close()


def a_race_of_30() -> None:
    print("A race of 30, over its first 300 words: bytes to each player for a move")
    for mode in MODES:
        with serving() as server, closing(Race(server.port, 30)) as race:
            race.set_mode(mode)
            print(f"  MODE {mode:<10} {race.find(ANSWERS[:300]) / 300 / 30:>7,.0f}")


def a_wrong_guess() -> None:
    print("A wrong guess in a race of 50, with 200 spectators and 4,900 words")
    with serving() as server, closing(Race(server.port, 50)) as race:
        race.set_mode("TEXT")
        race.find(ANSWERS[:4900])
        race.add_spectators(200)
        for mode in MODES:
            race.set_mode(mode)
            race.guess(race.players[0], "zzz")  # After it, the spectators have the same last view.
            cpu, movers = cpu_seconds(server), cycle(race.players)
            sizes, waits = zip(
                *(race.guess(next(movers), "zzz") for _ in range(GUESSES)), strict=True
            )
            cpu = (cpu_seconds(server) - cpu) / GUESSES
            print(
                f"  MODE {mode:<10} {statistics.mean(sizes) / 1e6:6.3f} MB,"
                f" {cpu * 1000:.1f} ms of the server's CPU;"
                f" everyone is told within {statistics.median(waits) * 1000:.1f} ms (median)"
            )


def long_games() -> None:
    print(f"The server's CPU for a move, in rooms of two, in MODE {PATCH}")
    for game, usual in USUAL_WORDS.items():
        with serving() as server, ExitStack() as stack:
            ports, costs = repeat((server.port, server.port)), {usual: [], 10 * usual: []}
            crowds = {n: stack.enter_context(closing(Crowd([game] * ROOMS, ports))) for n in costs}
            for words, crowd in crowds.items():
                crowd.advance(words - TURNS * MOVES // 2)
            for _ in range(TURNS):
                for words, crowd in crowds.items():
                    cpu = cpu_seconds(server)
                    crowd.advance(MOVES)
                    costs[words].append((cpu_seconds(server) - cpu) / ROOMS / MOVES)
        figures = (f"{statistics.median(c) * 1e6:.0f} us at {n:,} words" for n, c in costs.items())
        print(f"  {game:<6} {', '.join(figures)}")


if __name__ == "__main__":
    a_race_of_30()
    a_wrong_guess()
    long_games()
