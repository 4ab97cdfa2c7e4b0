"""`python -m tlm.client [HOST] [PORT]`"""

import argparse
import asyncio
import os
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from twisted.internet import asyncioreactor, task
from twisted.internet.error import ReactorNotRunning
from twisted.logger import ILogObserver, LogEvent, Logger, LogLevel, eventAsText, globalLogBeginner
from twisted.python.failure import Failure

from tlm.client import connection, stdio
from tlm.client.connection import INTERRUPTED, Address, CannotConnect, Exit, ServerConnection
from tlm.extras import MissingExtra, requiring
from tlm.reactor import use_monotonic_clock

log = Logger()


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
    # On Python 3.11, parse_intermixed_args hides these two defaults from %(default)s.
    parser.add_argument("host", nargs="?", default="127.0.0.1", help="default: 127.0.0.1")
    parser.add_argument("port", nargs="?", default=9000, type=_port, help="default: 9000")
    parser.add_argument(
        "--plain", action="store_true", help="print plain lines only, as for a screen reader"
    )
    parser.add_argument(
        "--trace", action="store_true", help="show each read and write on stderr; implies --plain"
    )
    parser.add_argument("--tls", action="store_true", help="encrypt, and check the certificate")
    parser.add_argument("--ca-file", type=Path, help="trust this certificate; implies --tls")
    parser.add_argument("--grpc", action="store_true", help="play Spelling Bee on a gRPC port")
    arguments = parser.parse_intermixed_args()
    arguments.tls = arguments.tls or arguments.ca_file is not None
    if arguments.trace and arguments.grpc:
        parser.error("--trace shows the line protocol, which --grpc does not use")
    if arguments.host.isdecimal():
        parser.error(f"give the host first, as in: tlm_client 127.0.0.1 {arguments.host}")
    if arguments.host.count(":") == 1:
        parser.error("put a space between the host and the port, not a colon")
    arguments.password = os.environ.get("TLM_PASSWORD", "").strip()
    if not arguments.password.isprintable():
        parser.error("TLM_PASSWORD must be one line of printable text")
    if sys.stdin is None or sys.stdout is None:
        parser.error("standard input and output must both be open")
    return arguments


def main() -> None:
    arguments = _arguments()
    address = Address(
        arguments.host,
        arguments.port,
        arguments.tls,
        arguments.ca_file,
        arguments.password,
        arguments.trace,
    )
    capable = stdio.on_terminal() and os.environ.get("TERM", "dumb") not in ("dumb", "unknown", "")
    try:
        if arguments.grpc:
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # To end quietly after `| head`.
            # We explain a failed handshake ourselves.
            os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
            with requiring("grpc", "--grpc"):
                from tlm.client import rpc
            rpc.play(address)
            return
        if capable and not (arguments.plain or arguments.trace):
            # prompt_toolkit needs asyncio, so Twisted must run on the same event loop.
            asyncio.set_event_loop(loop := asyncio.new_event_loop())
            loop.set_exception_handler(_log_asyncio_error)
            asyncioreactor.install(loop)
            from tlm.client import terminal  # prompt_toolkit is slow to import.

            result = _run(terminal.play, address)
        else:
            result = _run(stdio.play, address)
    except MissingExtra as missing:
        sys.exit(f"tlm: {missing}")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED.status)
    if result.message:
        print(result.message, file=sys.stderr)
    sys.exit(result.status)


def _log_asyncio_error(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    failure = Failure(context.get("exception") or RuntimeError())
    log.failure("{message}", failure, message=context["message"])


def _run(play: Callable[[Any, ServerConnection], Awaitable[Exit]], address: Address) -> Exit:
    """Connect, and run the reactor until the client ends or an unexpected error is logged."""
    reactor = use_monotonic_clock()  # Not install_reactor: macOS's kqueue cannot watch a terminal.
    result = INTERRUPTED
    errors: list[str] = []

    def stop_on_error(event: LogEvent) -> None:
        if event["log_level"] is LogLevel.critical:
            errors.append(eventAsText(event, includeTimestamp=False, includeSystem=False))
            with suppress(ReactorNotRunning):
                reactor.stop()

    async def connect_and_play(reactor: Any) -> None:
        nonlocal result
        try:
            result = await play(reactor, await connection.connect(reactor, address))
        except CannotConnect as problem:
            result = Exit(1, str(problem))

    globalLogBeginner.beginLoggingTo([cast(ILogObserver, stop_on_error)], redirectStandardIO=False)
    with suppress(SystemExit):  # react always ends by raising it.
        task.react(connect_and_play)
    # StandardIO made these non-blocking, and the shell that shares them expects otherwise.
    os.set_blocking(0, True)
    os.set_blocking(1, True)
    return Exit(1, "\n".join(["tlm: unexpected error.", *errors])) if errors else result
