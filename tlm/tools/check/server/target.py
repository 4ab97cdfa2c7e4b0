"""The server under test: one that is running already, or one that we start and restart."""

import socket
from pathlib import Path
from typing import Any

from twisted.internet import endpoints
from twisted.internet.error import ConnectError, ConnectingCancelledError, DNSLookupError
from twisted.internet.task import deferLater

from tlm.tools.check.peer import LOOPBACK, Peer
from tlm.tools.check.program import POLL_SECONDS, START_SECONDS, Launcher, Program, fill_in
from tlm.tools.check.results import Failed

CONNECT_SECONDS = 2
EXIT_SECONDS = 0.2  # How long after a socket closes to wait for its process's exit status.


class Unreachable(Failed):
    """The server takes no connection, or does not answer a first, ordinary command."""


class Target:
    """A server that someone else has started."""

    can_restart = False

    def __init__(self, clock: Any, host: str, port: int) -> None:
        self.clock, self._host, self._port = clock, host, port
        self.notes: list[str] = []
        self.start_status: int | None = None  # If we started it, and it ended before it listened.

    async def connect(self) -> Peer:
        try:
            return await self._connect(self._port)
        except (ConnectError, ConnectingCancelledError, DNSLookupError, ValueError) as error:
            reason = "no such host" if isinstance(error, DNSLookupError | ValueError) else error
            raise Unreachable(
                f"Cannot connect to {ascii(self._host)[1:-1]} port {self._port}: {reason}",
                "The server is not running, has crashed, or listens on another port.",
            ) from None

    async def _connect(self, port: int) -> Peer:
        endpoint = endpoints.HostnameEndpoint(self.clock, self._host, port, CONNECT_SECONDS)
        peer: Peer = await endpoints.connectProtocol(endpoint, Peer(self.clock))
        return peer

    async def crash_report(self) -> str:
        """How the server's process ended, if it has and we can know."""
        return ""

    async def stop(self) -> None:
        """End the server, if it is ours. The next connection then starts it anew."""


class StartedTarget(Target):
    """A server that we start with a command, on a free port unless it has one of its own."""

    can_restart = True

    def __init__(self, launcher: Launcher, command: str, folder: Path, port: int | None) -> None:
        super().__init__(launcher.reactor, "localhost", 0)
        self._launcher, self._command, self._folder = launcher, command, folder
        self._chosen_port = port
        self._program: Program | None = None

    async def connect(self) -> Peer:
        if self._program:
            return await super().connect()
        # A new port each time, because a crash can leave the old one unusable for a minute.
        self._port = self._chosen_port or _free_port()
        command = fill_in(self._command, LOOPBACK, self._port)
        self._program = program = self._launcher.start(command, self._folder)
        deadline = self.clock.seconds() + START_SECONDS
        # Use the connection that shows it is ready, because some servers accept only one.
        while program.status is None and self.clock.seconds() < deadline:
            ports = program.listening_ports()
            if ports and self._port not in ports and not self._chosen_port:
                self._port = min(ports)
                self.notes = [f"The server listens on a port of its own choice, {self._port}."]
            try:
                return await super().connect()
            except Unreachable:
                await deferLater(self.clock, POLL_SECONDS)
        cause = (
            "A wrong command, a file that it cannot find, or a port that is taken (set"
            " SO_REUSEADDR before bind). It must also stay in the foreground."
        )
        if program.status is None:
            what = f"The server did not listen within {START_SECONDS} seconds."
            raise Unreachable(f"{what} {program.last_output()}", cause)
        self.start_status = program.status
        raise Unreachable("The server did not start.", cause)

    async def crash_report(self) -> str:
        if (program := self._program) and await program.wait(EXIT_SECONDS):
            return f"The server {program.describe_end()}. {program.last_output()}"
        return ""

    async def stop(self) -> None:
        if program := self._program:
            self._program = None
            await program.stop()


def _free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])
