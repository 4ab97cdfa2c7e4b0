"""Moves per second of the server's CPU time, side by side with two baselines."""

import contextlib
import select
import sys
import time
from collections.abc import Iterator
from statistics import median

from benchmarks import baselines
from benchmarks.rig import Player, Server, running, serving

CLIENTS = 64
SECONDS = 3
ROUNDS = 7
WORDS_A_ROUND = 20


def script() -> list[tuple[bytes, bytes]]:
    """Commands and the replies that they must get."""
    steps, score = [], 0
    words = sorted(word for word in baselines.WORDS if len(word) >= 3)
    for start in range(0, len(words), 10 * WORDS_A_ROUND):
        substring = words[start][:3]
        steps.append((f"SET {substring}", f'Substring set to "{substring}"'))
        for word in words[start : start + WORDS_A_ROUND]:
            if substring in word:
                score += 1
                steps.append((f"SUBMIT {word}", f'"{word}" is valid! +1 point. Score: {score}'))
    return [(f"{command}\n".encode(), f"{reply}\n".encode()) for command, reply in steps]


@contextlib.contextmanager
def clients(server: Server, names: str) -> Iterator[list[Player]]:
    players = [Player(server.port) for _ in range(CLIENTS)]
    for number, player in enumerate(players if names else ()):
        assert player.send(f"NAME {names}{number}").startswith("You are")
    yield players
    for player in players:
        player.close()


def measure(server: Server, steps: list[tuple[bytes, bytes]], names: str) -> float:
    """Each client sends its next command when it has checked the reply to its last."""
    with clients(server, names) as players, select.epoll() as poll:
        sockets = {player.socket.fileno(): player.socket for player in players}
        done = dict.fromkeys(sockets, 0)
        cpu, end = server.cpu_seconds(), time.monotonic() + SECONDS
        for file, socket in sockets.items():
            socket.settimeout(None)
            poll.register(file, select.EPOLLIN)
            socket.send(steps[0][0])
        while time.monotonic() < end:
            for file, _ in poll.poll(1):
                reply = sockets[file].recv(256)
                assert reply == steps[done[file]][1], reply
                done[file] += 1
                sockets[file].send(steps[done[file]][0])
        return sum(done.values()) / (server.cpu_seconds() - cpu)


def main() -> None:
    steps, baseline = script(), (sys.executable, baselines.__file__)
    with (
        running(*baseline, "bare") as bare,
        running(*baseline, "threads") as threads,
        serving("--rate", "0") as tlm,
    ):
        work = {
            "bare LineReceiver": (bare, False),
            "thread per client": (threads, False),
            "tlm, unnamed": (tlm, False),
            "tlm, named and stored": (tlm, True),
        }
        # They take turns, so that whatever else the machine is doing falls on all alike.
        rounds = [
            [measure(server, steps, f"R{n}_" * named) for server, named in work.values()]
            for n in range(ROUNDS)
        ]
        cpu, reactor = tlm.cpu_seconds(), tlm.cpu_seconds(reactor_only=True)
        micros = 1e6 / measure(tlm, steps, "Last")
        share = (tlm.cpu_seconds(reactor_only=True) - reactor) / (tlm.cpu_seconds() - cpu)
    for column, title in enumerate(work):
        speed = median(figures[column] for figures in rounds)
        ratios = sorted(figures[column] / figures[0] for figures in rounds)
        print(
            f"{title:<22}{speed:>8,.0f} moves a CPU-second: {median(ratios):.2f} x the first,"
            f" from {ratios[0]:.2f} to {ratios[-1]:.2f}"
        )
    on_reactor, in_writer = micros * share, micros * (1 - share)
    print(f"A named move: {on_reactor:.0f} us on the reactor, {in_writer:.0f} us in the writer")


if __name__ == "__main__":
    main()
