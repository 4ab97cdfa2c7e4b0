"""`python -m tlm.client [HOST] [PORT]`"""

import argparse
import os
import signal
import sys
from typing import Any

from twisted.internet import defer, endpoints, error, stdio, task

from tlm import extras
from tlm.client.plain import Console, Ending, ServerConnection

CONNECT_SECONDS = 10
INTERRUPTED = 130  # As shells report Ctrl-C.


def _port(typed: str) -> int:
    if not (typed.isdecimal() and 1 <= int(typed) <= 65535):
        raise argparse.ArgumentTypeError(f"{typed!r} is not a number from 1 to 65535")
    return int(typed)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="tlm_client", description="Play on a tlm server. Once connected, type HELP."
    )
    parser.add_argument("host", nargs="?", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument("port", nargs="?", default=9000, type=_port, help="default: %(default)s")
    parser.add_argument("--grpc", action="store_true", help="play Spelling Bee on a gRPC port")
    arguments = parser.parse_args()
    if arguments.host.isdecimal():
        parser.error(f"give the host first, as in: tlm_client 127.0.0.1 {arguments.host}")

    if arguments.host.count(":") == 1:
        parser.error("put a space between the host and the port, not a colon")
    if sys.stdin is None or sys.stdout is None:
        parser.error("standard input and output must both be open")

    (_run_grpc if arguments.grpc else _run_plain)(arguments.host, arguments.port)


def _run_grpc(host: str, port: int) -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # To end quietly after `| head`.
    try:
        sys.exit(extras.require("tlm.client.rpc", "grpc", "--grpc").play(host, port))
    except extras.MissingExtra as missing:
        sys.exit(f"tlm: {missing}")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _run_plain(host: str, port: int) -> None:
    endings: list[Ending] = []

    async def run(reactor: Any) -> None:
        endings.append(await _play(reactor, host, port))

    try:
        task.react(run)
    except SystemExit:
        if not endings:
            raise
    finally:
        # StandardIO made these non-blocking, and the shell that shares them expects otherwise.
        os.set_blocking(0, True)
        os.set_blocking(1, True)
    if endings[0].complaint:
        print(endings[0].complaint, file=sys.stderr)
    sys.exit(endings[0].status)


async def _play(reactor: Any, host: str, port: int) -> Ending:
    ended: defer.Deferred[Ending] = defer.Deferred()
    server = ServerConnection()

    def end(ending: Ending) -> None:
        if not ended.called:
            ended.callback(ending)

    def connected(_: object) -> None:
        stdio.StandardIO(console, reactor=reactor)

    def failed(failure: Any) -> None:
        end(Ending(1, f"Cannot connect to {host} port {port}: {_explain(failure.value)}"))

    def interrupted() -> None:
        console.ending = Ending(INTERRUPTED, "Interrupted.")
        end(console.ending)

    console = Console(server, on_terminal=os.isatty(0) and os.isatty(1), on_end=end)
    reactor.addSystemEventTrigger("before", "shutdown", interrupted)
    endpoint = endpoints.HostnameEndpoint(reactor, host, port, timeout=CONNECT_SECONDS)
    endpoints.connectProtocol(endpoint, server).addCallback(connected).addErrback(failed)
    return await ended


def _explain(problem: Exception) -> str:
    if isinstance(problem, error.ConnectionRefusedError):
        return "connection refused. Is the server running?"
    if isinstance(problem, error.DNSLookupError | ValueError):
        return "no such host. Check its name."
    if isinstance(problem, error.TimeoutError):
        return f"no answer in {CONNECT_SECONDS} seconds."
    return str(problem)
