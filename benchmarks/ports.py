"""A quiet named player's wait for a saved move, beside a bad neighbour on each other port.

A newcomer also tries the neighbour's port, to see that it still serves.
"""

import asyncio
import contextlib
import itertools
import multiprocessing
import socket
import ssl
import string
import sys
import tempfile
import time
import urllib.request
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import grpc
from grpc_reflection.v1alpha.reflection_pb2_grpc import ServerReflectionStub

from benchmarks.neighbours import NEIGHBOURS, SECONDS
from benchmarks.rig import Player, percentile, serving
from tests.live.processes import make_certificate
from tlm.net.limits import Limits
from tlm.net.sockopts import set_file_limit
from tlm.proto import bee_pb2 as pb
from tlm.proto.bee_pb2_grpc import BeeServiceStub

HOST = "127.0.0.1"
PATIENCE = 2  # Seconds that a newcomer waits.
HTTP2_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + b"\0\0\0\4\0\0\0\0\0"
OWN_CONNECTION = [("grpc.use_local_subchannel_pool", 1)]
PORTS = {
    "grpc": r"gRPC on port (\d+)",
    "web": r"Web on port (\d+)",
    "tls": r"(?s)(?:Listening on port.*?){2} (\d+) of",
    "proxy": r"(?s)(?:Listening on port.*?){3} (\d+) of",
}


async def hold(greeting: bytes, port: int) -> None:
    """Send this much and no more. Come back a second after being closed."""
    while True:
        with contextlib.suppress(OSError):
            reader, writer = await asyncio.open_connection(HOST, port)
            with contextlib.closing(writer):
                writer.write(greeting)
                while await reader.read(4096):
                    pass
        await asyncio.sleep(1)


async def idle_streams(port: int) -> None:
    async with grpc.aio.insecure_channel(f"{HOST}:{port}", OWN_CONNECTION) as channel:
        streams = [ServerReflectionStub(channel).ServerReflectionInfo() for _ in range(100)]
        await asyncio.gather(*(stream.code() for stream in streams))


async def flood_of_calls(port: int) -> None:
    async def guess(game: str) -> None:
        for word in wrong_words():
            await stub.SubmitWord(pb.SubmitWordRequest(game_id=game, word=word))

    async with grpc.aio.insecure_channel(f"{HOST}:{port}", OWN_CONNECTION) as channel:
        stub = BeeServiceStub(channel)
        game = await stub.StartGame(pb.StartGameRequest())
        await asyncio.gather(*(guess(game.game_id) for _ in range(8)))


# Each kind's port, how many neighbours there are, and what one does.
KINDS: dict[str, tuple[str, int, Callable[[int], Awaitable[None]]]] = {
    "nobody": ("web", 0, partial(hold, b"")),
    "idle gRPC": ("grpc", 2100, partial(hold, HTTP2_PREFACE)),
    "idle streams": ("grpc", 11, idle_streams),
    "gRPC calls": ("grpc", NEIGHBOURS, flood_of_calls),
    "slow HTTP": ("web", 4100, partial(hold, b"GET / HTTP/1.1\r\nHost: slow\r\n")),
    "stalled TLS": ("tls", Limits.max_per_address, partial(hold, b"\x16\x03\x01")),
    "no PROXY header": ("proxy", 2100, partial(hold, b"")),
}


def misbehave(kind: str, port: int) -> None:
    async def run() -> None:
        _, count, behave = KINDS[kind]
        neighbours = [asyncio.ensure_future(behave(port)) for _ in range(count)]
        await asyncio.sleep(SECONDS)
        for neighbour in neighbours:
            if neighbour.done():
                neighbour.result()

    asyncio.run(run())


def is_served(which: str, port: int) -> bool:
    try:
        if which == "web":
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"http://{HOST}:{port}/", timeout=PATIENCE) as page:
                return b"<title>" in page.read()
        if which == "grpc":
            with grpc.insecure_channel(f"{HOST}:{port}", OWN_CONNECTION) as channel:
                stub = BeeServiceStub(channel)
                return bool(stub.StartGame(pb.StartGameRequest(), timeout=PATIENCE).letters)
        with contextlib.ExitStack() as stack:
            peer = stack.enter_context(socket.create_connection((HOST, port), PATIENCE))
            if which == "tls":
                trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
                trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
                peer = stack.enter_context(trusting.wrap_socket(peer))
            else:
                peer.sendall(f"PROXY TCP4 192.0.2.7 {HOST} 40000 9000\r\n".encode())
            peer.sendall(b"PING\n")
            return peer.recv(100) == b"PONG\n"
    except (OSError, grpc.RpcError):
        return False


def wrong_words() -> Iterator[str]:
    """Each is new, so each is saved."""
    return ("qqq" + "".join(end) for end in itertools.product(string.ascii_lowercase, repeat=4))


def measure(kind: str, certificate: Path) -> str:
    which = KINDS[kind][0]
    flags = f"--web 0 --grpc 0 --listen ssl:0:privateKey={certificate} --listen haproxy:tcp:0"
    with (
        serving(*flags.split()) as server,
        contextlib.closing(Player(server.port)) as quiet,
        # Other processes, so that they do not slow the player. gRPC would not survive a fork.
        ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as others,
    ):
        port = int(server.wait_for_log(PORTS[which])[1])
        quiet.send("NAME Ann")
        quiet.send("SET ate")
        assert all(others.map(is_served, [which] * 2, [port] * 2))
        at_rest = server.megabytes()
        neighbours = others.submit(misbehave, kind, port)
        newcomer = others.submit(arrive_halfway, which, port, server.process.pid)
        waits, words = [], wrong_words()
        while not neighbours.done():
            sent = time.perf_counter()
            reply = quiet.send(f"SUBMIT {next(words)}")
            waits.append((time.perf_counter() - sent) * 1000)
            assert reply.endswith(f"Score: {-len(waits)}"), reply
            time.sleep(0.01)
        neighbours.result()
        growth = server.megabytes("VmHWM") - at_rest
        files, served = newcomer.result()
    figures = (percentile(waits, 50), percentile(waits, 99), max(waits), growth)
    row = f"{kind:<16}" + "".join(f"{figure:>10.1f}" for figure in figures)
    return f"{row}{files:>10}{'served' if served else 'SHUT OUT':>10}"


def arrive_halfway(which: str, port: int, pid: int) -> tuple[int, bool]:
    """The server's open files, and whether a newcomer is served."""
    time.sleep(SECONDS / 2)
    return len(list(Path(f"/proc/{pid}/fd").iterdir())), is_served(which, port)


def main() -> None:
    set_file_limit(2**16)
    columns = ("p50 ms", "p99 ms", "max ms", "+MB", "files", "newcomer")
    print(f"{'neighbours':<16}" + "".join(f"{column:>10}" for column in columns))
    with tempfile.TemporaryDirectory() as folder:
        make_certificate(certificate := Path(folder, "server.pem"))
        for kind in sys.argv[1:] or KINDS:
            print(measure(kind, certificate), flush=True)


if __name__ == "__main__":
    main()
