"""However a stream is cut into packets and held up, each line gets its own reply, in order.

An input is a byte of settings, a plan for the packets, a zero, and a recipe for the stream. The
replies must be those of a second connection, which is sent the short lines whole, one at a time,
and none of the long ones.
"""

import json
from functools import lru_cache
from itertools import count, cycle

from tests.harness import Client, Server

MAX_LINE = 512
WILL_ECHO = b"\xff\xfb\x01"
# The commands change the score, so one that ran from inside a long line would show.
PIECES = (
    *(b"\n", b"\r\n", b"\r", b"SET ate", b"SUBMIT late", b"SUBMIT zz", b"PING", b"LIST"),
    *(b" ", b" " * 7, b" " * 100, b" " * 505, b"x", b"x" * 512, b"x" * 3000, b"\0"),
    *(b"\xc3\xa9", b"\xc3", b"\xef\xbb\xbf", WILL_ECHO, b"\nSUBMIT date\n", b"\nPING\n"),
)
SEEDS = [
    bytes([settings, *plan, 0, *recipe])
    for settings in range(4)
    for plan in ([], [1], [63, 200, 7], [130, 70, 9])
    for recipe in ([3, 0, 13, 4, 0, 4, 1, 11, 3, 0, 11, 8, 3, 0, 5], [3, 1, 14, 20, 16, 17, 0, 13])
]
SEEDS += [bytes([0, 0, 19, 13, 0, 6, 2, 15, 6])]
TOKENS = [bytes([11, 3, 0]), bytes([13, 0]), bytes([13, 1])]

_runs = count()


@lru_cache(maxsize=1)
def _server(generation: int) -> Server:
    return Server(rate=0)


def check(data: bytes) -> None:
    settings, (plan, _, recipe) = sum(data[:1]), data[1:].partition(b"\0")
    named, half_closes = settings & 1, settings & 2  # A named player's lines wait for the store.
    stream = b"SET ate\n" + b"".join(PIECES[byte % len(PIECES)] for byte in recipe[:40])
    stream += b"" if half_closes else b"\n"
    run = next(_runs)
    server = _server(run // 500)  # Its database would grow without end.
    client, reference = server.player(f"n{run}") if named else server.guest(), server.guest()

    _deliver(client, stream, plan or b"\x3f")
    if half_closes:
        client.protocol.readConnectionLost()
    if not client.closed:
        client.read_again()
    server.settle()

    # A telnet command is no part of its line, and telnet may end a line with CR NUL.
    *lines, last = stream.replace(WILL_ECHO, b"").replace(b"\r\0", b"\r\n").split(b"\n")
    expected = [
        reference.ask(line) if len(line) <= MAX_LINE else "line_too_long"
        for line in (*lines, *filter(None, [last]))
    ]
    replies = [json.loads(line) for line in client.read()]
    assert [r["error"] if r.get("error") == "line_too_long" else r for r in replies] == expected
    assert client.closed == bool(half_closes)
    assert half_closes or client.scores == reference.scores
    client.drop()
    reference.drop()


def _deliver(client: Client, stream: bytes, plan: bytes) -> None:
    """Six bits of each step are a size, and two say what happens after that packet."""
    steps, start = cycle(plan), 0
    while start < len(stream):
        then, size = divmod(next(steps), 64)
        end = start + 1 + size**2
        if client.transport.producerState == "paused":
            client.read_again()
            client.server.settle()
            assert client.transport.producerState != "paused", "it never reads again"
        client.write(stream[start:end])
        start = end
        [lambda: None, client.server.settle, client.stop_reading, client.read_again][then]()
