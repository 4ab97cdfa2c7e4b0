"""A quiet player's wait for a reply, and the server's memory, beside bad neighbours, 20 a kind."""

import contextlib
import itertools
import multiprocessing
import random
import selectors
import socket
import string
import time
from collections.abc import Iterator

from benchmarks.rig import Player, percentile, serving

NEIGHBOURS = 20
SECONDS = 5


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


BOTH_WAYS = selectors.EVENT_READ | selectors.EVENT_WRITE
KINDS = {
    "nobody": [],
    "flood + hoard": [(flood, BOTH_WAYS), (hoard, selectors.EVENT_WRITE)],
    "LIST, ever new": [(listings, BOTH_WAYS)],
    "LIST, together": [(single_lists, BOTH_WAYS)],
}


def misbehave(kind: str, port: int) -> None:
    selector = selectors.DefaultSelector()
    unsent = {}
    for seed, (commands, events) in itertools.product(range(NEIGHBOURS), KINDS[kind]):
        peer = socket.create_connection(("127.0.0.1", port))
        peer.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 32 * 1024)
        peer.setblocking(False)
        selector.register(peer, events, commands(seed))
    end = time.monotonic() + SECONDS
    while time.monotonic() < end:
        for key, ready in selector.select(0.1):
            peer = key.fileobj
            if ready & selectors.EVENT_READ:
                assert peer.recv(1 << 20), "the server closed a neighbour"
            if ready & selectors.EVENT_WRITE:
                data = unsent.get(peer) or next(key.data)
                unsent[peer] = data[peer.send(data) :]


def measure(kind: str) -> str:
    with serving("--rate", "0") as server, contextlib.closing(Player(server.port)) as quiet:
        quiet.send("SET ate")
        at_rest = server.megabytes()
        neighbours = multiprocessing.Process(target=misbehave, args=(kind, server.port))
        neighbours.start()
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
    for kind in KINDS:
        print(measure(kind), flush=True)


if __name__ == "__main__":
    main()
