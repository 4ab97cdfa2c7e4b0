"""The flags of `python -m tlm check`, and the reactor that runs it."""

import argparse
import signal
import socket
import sys
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from twisted.internet.defer import maybeDeferred
from twisted.python.failure import Failure

from tlm.dictionary.wordfile import WordFile, WordFileError, read_word_file
from tlm.extras import MissingExtra
from tlm.reactor import use_monotonic_clock
from tlm.tools import console
from tlm.tools.check.client import checks as client_checks
from tlm.tools.check.client.runner import ClientRun
from tlm.tools.check.course import ClassRun, Part
from tlm.tools.check.formats import FORMATS
from tlm.tools.check.peer import LOOPBACK
from tlm.tools.check.program import NOT_RUNNABLE, Launcher
from tlm.tools.check.results import ADVICE_GROUP, Check, Report
from tlm.tools.check.server import runner as server_runner
from tlm.tools.check.server.runner import RUN_SECONDS, ServerRun
from tlm.tools.check.server.target import StartedTarget, Target
from tlm.tools.check.server.vocabulary import EXAMPLE, Vocabulary, from_words
from tlm.tools.console import Misuse, whole_number

T = TypeVar("T")

_STATUSES = "Exit status: 0 if every counted check passed, 1 if not, 2 for a usage error."
_NO_SANDBOX = "It is not sandboxed: it runs with your permissions."
_port = partial(whole_number, highest=65535)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = "Tests a student's own Three Letter Match server or client."
    kinds = parser.add_subparsers(required=True, metavar="WHAT")

    def add(name: str, run: Any, summary: str, example: str) -> argparse.ArgumentParser:
        epilog = f"Example: python -m tlm check {name} {example}. {_STATUSES}"
        kind = kinds.add_parser(name, help=summary, description=f"Checks {summary}.", epilog=epilog)
        kind.set_defaults(run=run)
        return kind

    server = add("server", _server, "a server", "--run './server {port}'")
    server.usage = "%(prog)s [[HOST] PORT] [--run COMMAND] [options]"
    server.add_argument(
        "address", nargs="*", metavar="[HOST] PORT", help="HOST defaults to localhost"
    )
    _command(server, "--run", "starts the server on {port}, and again after a crash.")

    client = add("client", _client, "a client", "--run './client {host} {port}'")
    _command(client, "--run", "starts the client for {host} and {port}.", required=True)

    course = add("class", _class, "every subfolder of a folder", "hw1 --run './server {port}'")
    course.add_argument("folder", type=Path, metavar="FOLDER", help="a subfolder for each student")
    _command(course, "--run", "starts a student's server on {port}, in their folder.")
    _command(course, "--client", "starts their client for {host} and {port}.")
    _command(course, "--build", "is run first, such as make.")
    course.add_argument(
        "--output",
        type=Path,
        default="check-results",
        metavar="FOLDER",
        help="the folder for the reports (check-results)",
    )
    course.add_argument(
        "--format",
        choices=("csv", "xlsx"),
        default="csv",
        help="the format of the results sheet (csv)",
    )

    for kind in (server, client):
        kind.add_argument(
            "--format", choices=FORMATS, default="text", help="the report's format (text)"
        )
    for kind in (client, course):
        kind.add_argument(
            "--port", type=_port, help="the port to listen on, if the client has a fixed one"
        )
    for kind in (server, course):
        kind.add_argument("--words", type=Path, metavar="FILE", help="the server's dictionary")
        kind.add_argument(
            "--strict", action="store_true", help="also require the example's exact wording"
        )
        kind.add_argument(
            "--seconds",
            type=partial(whole_number, highest=3600),
            default=RUN_SECONDS,
            help=f"the time for all the checks of a server ({RUN_SECONDS})",
        )
    for kind in (server, client, course):
        for flag, verb in (("--only", "report only"), ("--skip", "leave out")):
            kind.add_argument(
                flag,
                type=lambda typed: typed.replace(",", " ").split(),
                action="extend",
                default=[],
                metavar="NAMES",
                help=f"{verb} these groups or checks, with commas between",
            )


def _command(parser: argparse.ArgumentParser, flag: str, does: str, required: bool = False) -> None:
    text = f"a shell command that {does}" + (f" {_NO_SANDBOX}" if flag == "--run" else "")
    parser.add_argument(
        flag, dest=f"{flag[2:]}_command", metavar="COMMAND", required=required, help=text
    )


def _server(arguments: argparse.Namespace) -> None:
    host, port = _address(arguments.address)
    command = arguments.run_command
    if command is None and port is None:
        raise Misuse("Give the server's PORT, or --run to start it. See --help.")
    if command is not None:
        if host not in ("localhost", LOOPBACK):
            raise Misuse("--run starts the server on this machine, so leave the HOST out.")
        if port:
            _check_is_free(port)
    (chosen,) = _choose(arguments, server_runner.CHECKS)
    words, file = _read_words(arguments.words)

    async def check(launcher: Launcher) -> tuple[Report, int | None]:
        if command is None:
            target = Target(launcher.reactor, host, port or 0)
        else:
            target = StartedTarget(launcher, command, Path(), port)
        report = await ServerRun(target, words, file, arguments.seconds).run(chosen)
        report.strict = arguments.strict
        return report, target.start_status

    _finish(arguments, *_on_reactor(check))


def _client(arguments: argparse.Namespace) -> None:
    _check_client_command(arguments.run_command, arguments.port)
    (chosen,) = _choose(arguments, client_checks.CHECKS)

    async def check(launcher: Launcher) -> tuple[Report, int | None]:
        run = ClientRun(launcher, arguments.run_command, Path(), arguments.port)
        return await run.run(chosen), run.start_status

    _finish(arguments, *_on_reactor(check))


def _class(arguments: argparse.Namespace) -> None:
    server, client = arguments.run_command, arguments.client_command
    if not (server or client):
        raise Misuse("Give --run for the students' servers, --client for their clients, or both.")
    if client:
        _check_client_command(client, arguments.port)
    server_ids, client_ids = _choose(arguments, server_runner.CHECKS, client_checks.CHECKS)
    words, file = _read_words(arguments.words)

    async def check(launcher: Launcher) -> bool:
        async def check_server(folder: Path) -> Report:
            target = StartedTarget(launcher, server, folder, None)
            report = await ServerRun(target, words, file, arguments.seconds).run(server_ids)
            report.strict = arguments.strict
            return report

        async def check_client(folder: Path) -> Report:
            return await ClientRun(launcher, client, folder, arguments.port).run(client_ids)

        parts = {}
        if server:
            counted = [i for i in server_ids if arguments.strict or not i.startswith(ADVICE_GROUP)]
            parts["server"] = Part(server, server_ids, len(counted), check_server)
        if client:
            parts["client"] = Part(client, client_ids, len(client_ids), check_client)
        try:
            run = ClassRun(parts, arguments.build_command, arguments.output, arguments.format)
            return await run.run(launcher, run.find_students(arguments.folder))
        except (console.Failure, MissingExtra) as error:
            raise Misuse(str(error)) from None

    sys.exit(0 if _on_reactor(check) else 1)


def _address(typed: Sequence[str]) -> tuple[str, int | None]:
    if len(typed) > 2:
        raise Misuse("Give at most a HOST and a PORT. Put the command of --run in quotes.")
    try:
        port = _port(typed[-1]) if typed else None
    except argparse.ArgumentTypeError as error:
        raise Misuse(f"The PORT comes last, after a space: {error}.") from None
    return typed[0] if len(typed) == 2 else "localhost", port


def _check_is_free(port: int) -> None:
    """Refuse a port that is in use, or the checks would run against the wrong program."""
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError as error:
        raise Misuse(
            f"Port {port} is not free ({error.strerror}). Stop what is using it."
        ) from None


def _check_client_command(command: str, port: int | None) -> None:
    if "{port}" not in command and port is None:
        raise Misuse("Put {port} in the client's command, or give --port if it has a fixed one.")


def _choose(arguments: argparse.Namespace, *kinds: Sequence[Check[Any]]) -> list[list[str]]:
    """For each kind of program, the ids that --only and --skip leave."""
    only, skip = set(arguments.only), set(arguments.skip)
    names = {name for checks in kinds for check in checks for name in (check.id, check.group)}
    if unknown := (only | skip) - names:
        raise Misuse(f"No group or check is called {min(unknown)}. A report shows their names.")
    chosen = [
        [c.id for c in checks if {c.id, c.group} & (only or names) and not {c.id, c.group} & skip]
        for checks in kinds
    ]
    if not any(chosen):
        raise Misuse("--only and --skip leave nothing to check.")
    return chosen


def _read_words(path: Path | None) -> tuple[Vocabulary, WordFile | None]:
    if path is None:
        return EXAMPLE, None
    try:
        file = read_word_file(path, keep_names=True)
    except WordFileError as error:
        raise Misuse(str(error)) from None
    if not (words := from_words(file.words - file.respelled)):
        raise Misuse(
            f"{path} has too few words. It needs three with the same three letters in a row, one"
            " without them, and one of five letters or more."
        )
    return words, file


def _finish(arguments: argparse.Namespace, report: Report, start_status: int | None) -> None:
    print(FORMATS[arguments.format](report), end="", flush=True)
    if start_status in NOT_RUNNABLE:
        raise Misuse("The shell could not run the command of --run. Check its path, and build it.")
    sys.exit(0 if report.succeeded else 1)


def _on_reactor(work: Callable[[Launcher], Awaitable[T]]) -> T:
    """Run the work on the reactor. However it ends, kill every program that it started."""
    reactor = use_monotonic_clock()  # The default one: macOS's kqueue cannot watch a terminal.
    launcher = Launcher(reactor)
    outcome: list[Any] = []

    def end(result: object) -> None:
        outcome.append(result)
        if len(outcome) == 1:
            reactor.stop()

    def on_signal(number: int, frame: object) -> None:
        reactor.callFromThread(end, Failure(SystemExit(128 + number)))

    def begin() -> None:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                signal.signal(number, on_signal)
        maybeDeferred(work, launcher).addBoth(end)

    reactor.callWhenRunning(begin)
    try:
        reactor.run()
    finally:
        launcher.kill_all()
    if isinstance(outcome[0], Failure):
        outcome[0].raiseException()
    result: T = outcome[0]
    return result
