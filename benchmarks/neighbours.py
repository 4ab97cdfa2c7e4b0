"""A quiet named player's wait for a reply, and the server's memory, beside bad neighbours."""

import contextlib
import itertools
import multiprocessing
import random
import selectors
import socket
import string
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from multiprocessing.synchronize import Event

from benchmarks.rig import Player, percentile, serving

NEIGHBOURS = 20
BOT_ROOMS = 100
SECONDS = 10

Neighbour = tuple[socket.socket, int, Iterator[bytes]]  # What to select it for, and what it sends.
Kind = Callable[[int], Iterator[Neighbour]]  # It connects them to a port.


def flood(seed: int) -> Iterator[bytes]:
    return itertools.chain([b"SET ate\n"], itertools.repeat(b"SUBMIT late\n" * 5000))


def listings(seed: int) -> Iterator[bytes]:
    substrings = ["".join(three) for three in itertools.product(string.ascii_lowercase, repeat=3)]
    random.Random(seed).shuffle(substrings)
    return (f"SET {substring}\nLIST\n".encode() for substring in itertools.cycle(substrings))


def single_lists(seed: int) -> Iterator[bytes]:
    yield b"MODE JSON\nSET ing\n"
    while True:
        time.sleep(0.2 if seed == 0 else 0)  # Then all twenty send a lone line at once.
        yield b"LIST\n"


def hoard(seed: int) -> Iterator[bytes]:
    return itertools.chain([b"SET ing\n"], itertools.repeat(b"LIST\n" * 5000))


def dailies(seed: int) -> Iterator[bytes]:
    return itertools.repeat(b"NEW BEE daily\nLEAVE\nLOGOUT\n" * 100)


def big_puzzles(seed: int) -> Iterator[bytes]:
    return itertools.repeat(b"NEW BEE letters=aeinrst center=e\nSUBMIT rain\nLEAVE\n" * 100)


def long_guesses(seed: int) -> Iterator[bytes]:
    first = f"NAME Long{seed}\nSET ate\n".encode()
    return itertools.chain([first], itertools.repeat(b"SUBMIT %s\n" % (b"z" * 500) * 100))


def bot_rooms(port: int) -> Iterator[Neighbour]:
    for _ in range(BOT_ROOMS):
        host = Player(port)
        host.send("NEW TLM private pace=0 substring=ing seconds=3600")
        for _ in range(49):
            assert host.send("BOT hard").startswith("Added")
        yield host.socket, selectors.EVENT_READ, iter([b"START\n"])


def resumers(port: int, count: int = NEIGHBOURS) -> Iterator[Neighbour]:
    """Each takes turns at being the two players of a game."""
    for seed in range(count):
        players = [Player(port), Player(port)]
        tokens = [p.send(f"NAME Flap{seed}_{n}").split()[-1] for n, p in enumerate(players)]
        for player in players:
            player.send(f"JOIN CHAIN seconds={1000 + seed}")
        assert players[0].send("START").startswith("Starting")
        players[1].close()
        lines = "".join(f"RESUME {token}\n" for token in reversed(tokens)).encode()
        yield players[0].socket, BOTH_WAYS, itertools.repeat(lines * 100)


def each(*roles: tuple[Callable[[int], Iterator[bytes]], int], count: int = NEIGHBOURS) -> Kind:
    """So many connections for each role."""

    def connect(port: int) -> Iterator[Neighbour]:
        for seed, (commands, events) in itertools.product(range(count), roles):
            yield socket.create_connection(("127.0.0.1", port)), events, commands(seed)

    return connect


BOTH_WAYS = selectors.EVENT_READ | selectors.EVENT_WRITE
KINDS = {
    "nobody": each(),
    "flood + hoard": each((flood, BOTH_WAYS), (hoard, selectors.EVENT_WRITE)),
    "LIST, ever new": each((listings, BOTH_WAYS)),
    "LIST, together": each((single_lists, BOTH_WAYS)),
    "dailies, one": each((dailies, BOTH_WAYS), count=1),
    "dailies": each((dailies, BOTH_WAYS)),
    "puzzles, one": each((big_puzzles, BOTH_WAYS), count=1),
    "big puzzles": each((big_puzzles, BOTH_WAYS)),
    "long guesses": each((long_guesses, BOTH_WAYS)),
    "RESUME, one": partial(resumers, count=1),
    "RESUME": resumers,
    "bots": bot_rooms,
}


def misbehave(kind: str, port: int, ready: Event) -> None:
    selector = selectors.DefaultSelector()
    unsent = {}
    for peer, events, commands in list(KINDS[kind](port)):
        if events == selectors.EVENT_READ:  # It has only one thing to say.
            peer.sendall(next(commands))
        peer.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 32 * 1024)
        peer.setblocking(False)
        selector.register(peer, events, commands)
    ready.set()
    end = time.monotonic() + SECONDS
    while time.monotonic() < end:
        for key, events in selector.select(0.1):
            peer = key.fileobj
            if events & selectors.EVENT_READ:
                assert peer.recv(1 << 20), "the server closed a neighbour"
            if events & selectors.EVENT_WRITE:
                data = unsent.get(peer) or next(key.data)
                unsent[peer] = data[peer.send(data) :]


def start(kind: str, port: int) -> multiprocessing.Process:
    ready = multiprocessing.Event()
    neighbours = multiprocessing.Process(target=misbehave, args=(kind, port, ready))
    neighbours.start()
    assert ready.wait(120)
    return neighbours


def measure(kind: str) -> str:
    with serving("--rate", "0") as server, contextlib.closing(Player(server.port)) as quiet:
        quiet.send("NAME Quiet")
        quiet.send("SET ate")
        at_rest = server.megabytes()
        neighbours = start(kind, server.port)
        waits = []
        while neighbours.is_alive():
            sent = time.perf_counter()
            reply = quiet.send("SUBMIT late")
            waits.append((time.perf_counter() - sent) * 1000)
            assert reply.endswith("Score: 1"), reply
            time.sleep(0.01)
        assert neighbours.exitcode == 0
        growth = server.megabytes("VmHWM") - at_rest
    figures = (percentile(waits, 50), percentile(waits, 99), max(waits), growth)
    return f"{kind:<16}" + "".join(f"{figure:>10.1f}" for figure in figures)


def main() -> None:
    print(f"{'neighbours':<16}{'p50 ms':>10}{'p99 ms':>10}{'max ms':>10}{'+MB':>10}")
    for kind in sys.argv[1:] or KINDS:
        print(measure(kind), flush=True)


if __name__ == "__main__":
    main()
