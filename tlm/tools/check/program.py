"""A student's program: starting it, reading what it prints, and ending all of it."""

import os
import re
import signal
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from twisted.internet.protocol import ProcessProtocol
from twisted.python.failure import Failure

from tlm.tools.check.inbox import Inbox
from tlm.trace import escaped

LAST_BYTES, LAST_LINES, LINE_BYTES = 4096, 12, 200  # Of its output, in a report.
NOT_RUNNABLE = (126, 127)  # The shell's statuses for a command that it cannot find or run.
START_SECONDS, STOP_SECONDS = 10, 2
POLL_SECONDS = 0.05  # While it starts.

_SIGNAL_CAUSES: dict[int, str] = {
    signal.SIGSEGV: "it used memory that is not its own: past the end of an array, or through NULL",
    signal.SIGABRT: "the C library saw an overflow or a bad free(), or an assertion failed",
    signal.SIGPIPE: "it wrote to a closed socket; ignore that signal, or send with MSG_NOSIGNAL",
}


class Program(ProcessProtocol):
    """A shell command on a pseudo-terminal.

    The terminal gives it its own process group, which can be killed as a whole. It also makes C's
    printf line-buffered; into a pipe, printf would buffer lines and lose them in a crash.
    """

    transport: Any

    def __init__(self, launcher: "Launcher") -> None:
        self._launcher = launcher
        self._last_output = b""
        self.output = Inbox(launcher.reactor)
        self.status: int | None = None  # Once it has ended. Negative for a signal.

    def connectionMade(self) -> None:
        self._pid: int = self.transport.pid
        self._launcher.running.add(self)

    def outReceived(self, data: bytes) -> None:
        self._last_output = (self._last_output + data)[-LAST_BYTES:]
        self.output.add(data)
        if self.output.is_full:
            self._launcher.reactor.callLater(0.01, self._read_on)  # Spares our own CPU time.
            self.transport.pauseProducing()

    def _read_on(self) -> None:
        if self.transport.connected:
            self.transport.resumeProducing()

    def processExited(self, reason: Any) -> None:
        code, number = reason.value.exitCode, reason.value.signal
        # The shell reports a child that a signal ended as 128 plus the signal's number.
        self.status = -number if number else 128 - code if 128 < code < 160 else code
        self.kill()  # Kill any children that it has left behind.
        self._launcher.running.discard(self)

    def processEnded(self, reason: Failure) -> None:
        self.output.end()

    def _processes(self) -> list[psutil.Process]:
        """The processes in its session, and their descendants that have started a new session."""
        found = []
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getsid(pid) == self._pid or (pid == self._pid and self.status is None):
                    found.append(psutil.Process(pid))
        for process in found[:1]:
            with suppress(psutil.Error):
                found += process.children(recursive=True)
        return found

    def listening_ports(self) -> set[int]:
        ports = set()
        for process in self._processes():
            with suppress(psutil.Error):
                sockets = process.net_connections("tcp")
                ports |= {s.laddr.port for s in sockets if s.status == psutil.CONN_LISTEN}
        return ports

    def kill(self) -> None:
        if self not in self._launcher.running:
            return  # Its process id may be another program's by now.
        processes = self._processes()
        with suppress(OSError):
            os.killpg(self._pid, signal.SIGKILL)
        for process in processes:
            with suppress(psutil.Error):
                process.kill()

    async def wait(self, seconds: float) -> bool:
        """Whether it ends within this time."""
        await self.output.wait_until(lambda: self.output.ended, seconds)
        return self.status is not None

    async def stop(self) -> None:
        self.kill()
        await self.wait(STOP_SECONDS)
        if self.transport.connected:  # A process that escaped the kill still holds the terminal.
            self.transport.loseConnection()

    @property
    def crashed(self) -> bool:
        return (self.status or 0) < 0

    def describe_end(self) -> str:
        if not self.crashed:
            return f"ended with status {self.status}"
        number = -(self.status or 0)
        name = signal.Signals(number).name if number in set(signal.Signals) else f"signal {number}"
        cause = _SIGNAL_CAUSES.get(number)
        return f"crashed with {name}" + (f" ({cause})" if cause else "")

    def last_output(self) -> str:
        output = re.sub("\u2018|\u2019".encode(), b"'", self._last_output)  # A compiler's quotes.
        lines = [line for line in output.splitlines() if line.strip()][-LAST_LINES:]
        shown = "".join(f"\n  | {escaped(line[:LINE_BYTES], quote=False)}" for line in lines)
        return f"Its last output:{shown}" if lines else "It printed nothing."


class Launcher:
    """Starts programs, and knows which are running, so that none outlives the checker."""

    def __init__(self, reactor: Any) -> None:
        self.reactor = reactor
        self.running: set[Program] = set()

    def start(self, command: str, folder: Path) -> Program:
        program = Program(self)
        # TERM=dumb turns colours off. Our own variables are removed because they hold passwords,
        # and make's because they would change a student's build.
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("TLM_", "AMQP_URL", "MAKEFLAGS", "MAKELEVEL"))
        } | {"TERM": "dumb"}
        arguments = ["sh", "-c", command]
        self.reactor.spawnProcess(program, "/bin/sh", arguments, environment, folder, usePTY=True)
        return program

    def kill_all(self) -> None:
        for program in list(self.running):
            program.kill()


def fill_in(command: str, host: str, port: int) -> str:
    """Fill in {host} and {port}. `str.format` would fail on a shell command's other braces."""
    return command.replace("{host}", host).replace("{port}", str(port))
