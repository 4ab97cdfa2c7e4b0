"""`python -m tlm.client [HOST] [PORT]`"""

import argparse
import asyncio
import os
import signal
import sys
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

from twisted.internet import defer, task

from tlm import extras
from tlm.client import plain
from tlm.client.server import Address, CannotConnect, Ending

Client = Callable[[Any, Address], Coroutine[Any, Any, Ending]]


def _port(typed: str) -> int:
    if not (typed.isdecimal() and 1 <= int(typed) <= 65535):
        raise argparse.ArgumentTypeError(f"{typed!r} is not a number from 1 to 65535")
    return int(typed)


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tlm_client",
        description="Play on a tlm server. Once connected, type HELP.",
        epilog="A server's password is read from $TLM_PASSWORD, or else asked for.",
    )
    parser.add_argument("host", nargs="?", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument("port", nargs="?", default=9000, type=_port, help="default: %(default)s")
    parser.add_argument("--plain", action="store_true", help="only lines, for a screen reader")
    parser.add_argument("--tls", action="store_true", help="encrypt, and check the certificate")
    parser.add_argument("--ca-file", type=Path, help="trust this certificate; implies --tls")
    parser.add_argument("--grpc", action="store_true", help="play Spelling Bee on a gRPC port")
    arguments = parser.parse_intermixed_args()
    arguments.tls = arguments.tls or arguments.ca_file is not None
    if arguments.host.isdecimal():
        parser.error(f"give the host first, as in: tlm_client 127.0.0.1 {arguments.host}")
    if arguments.host.count(":") == 1:
        parser.error("put a space between the host and the port, not a colon")
    if arguments.grpc and arguments.tls:
        parser.error("the gRPC port has no TLS")
    arguments.password = os.environ.get("TLM_PASSWORD", "").strip()
    if not arguments.password.isprintable():
        parser.error("TLM_PASSWORD must be one line of printable text")
    if sys.stdin is None or sys.stdout is None:
        parser.error("standard input and output must both be open")
    return arguments


def main() -> None:
    arguments = _arguments()
    address = Address(
        arguments.host, arguments.port, arguments.tls, arguments.ca_file, arguments.password
    )
    capable = plain.on_terminal() and os.environ.get("TERM", "dumb") not in ("dumb", "unknown", "")
    try:
        if arguments.grpc:
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # To end quietly after `| head`.
            rpc = extras.require("tlm.client.rpc", "grpc", "--grpc")
            sys.exit(rpc.play(address.host, address.port, address.password))
        if address.tls:
            extras.require("service_identity", "tls", "--tls")
        ending = _run(_full_client() if capable and not arguments.plain else plain.play, address)
    except extras.MissingExtra as missing:
        sys.exit(f"tlm: {missing}")
    except KeyboardInterrupt:
        sys.exit(plain.INTERRUPTED.status)
    if ending.complaint:
        print(ending.complaint, file=sys.stderr)
    sys.exit(ending.status)


def _full_client() -> Client:
    # prompt_toolkit needs asyncio, and the reactor must be chosen before anything imports it.
    from twisted.internet import asyncioreactor

    asyncio.set_event_loop(loop := asyncio.new_event_loop())
    asyncioreactor.install(loop)
    from tlm.client import terminal

    return terminal.play


def _run(client: Client, address: Address) -> Ending:
    endings: list[Ending] = []

    async def play(reactor: Any) -> None:
        try:
            endings.append(await client(reactor, address))
        except CannotConnect as problem:
            endings.append(Ending(1, str(problem)))

    try:
        task.react(lambda reactor: defer.Deferred.fromCoroutine(play(reactor)))
    except SystemExit as stop:
        if stop.code and not endings:  # A fault, which react has logged.
            raise
    finally:
        # StandardIO made these non-blocking, and the shell that shares them expects otherwise.
        os.set_blocking(0, True)
        os.set_blocking(1, True)
    return endings[0] if endings else plain.INTERRUPTED
