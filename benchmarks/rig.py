"""A server to measure, and the means to measure it. Linux only: it reads /proc."""

import contextlib
import os
import re
import socket
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from tests.live.processes import SERVER_COMMAND, ServerProcess


class Player:
    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=30)
        self.lines = self.socket.makefile("rb")

    def send(self, command: str) -> str:
        """Send a command, and return the last line of its reply."""
        self.socket.sendall(f"{command}\n".encode())
        while (line := self.lines.readline()).startswith((b"* ", b"| ")):
            pass
        return line.decode().rstrip("\n")

    def close(self) -> None:
        self.lines.close()
        self.socket.close()


class Server(ServerProcess):
    """A server process that reports its start-up time, memory and CPU time."""

    seconds_to_serve: float  # From its launch to its first reply.

    def megabytes(self, field: str = "VmRSS") -> float:
        """Resident memory now, or with VmHWM its peak."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(rf"{field}:\s+(\d+)", status)[0]) * 1024 / 1e6

    def cpu_seconds(self, reactor_only: bool = False) -> float:
        """User and system time, of all its threads or of the first."""
        task = f"task/{self.process.pid}" if reactor_only else ""
        fields = (
            Path(f"/proc/{self.process.pid}", task, "stat").read_text().rpartition(")")[2].split()
        )
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@contextlib.contextmanager
def running(*command: object) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        launched = time.perf_counter()
        server = Server(command, folder)
        try:
            with contextlib.closing(Player(server.port)) as player:
                assert player.send("PING") == "PONG"
            server.seconds_to_serve = time.perf_counter() - launched
            yield server
        finally:
            server.kill()


def serving(*flags: str) -> contextlib.AbstractContextManager[Server]:
    return running(*SERVER_COMMAND, *flags)


def percentile(values: list[float], percent: int) -> float:
    return sorted(values)[min(len(values) - 1, len(values) * percent // 100)]
