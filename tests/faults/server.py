"""A real server on loopback, that can be killed and started again on the same database."""

import multiprocessing
import os
import re
import time
from collections.abc import Callable
from pathlib import Path

from tests.live.processes import SERVER_COMMAND, wait_until

PATIENCE = 60  # Seconds. A guard against hanging, never a measure of speed.

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.faults.forked"])


def _serve(*arguments) -> None:
    from tests.faults.forked import serve  # Not at the top, as only the servers need it.

    serve(*arguments)


class Server:
    """A series of server processes, which add to one log file. `prepare` runs first in each."""

    def __init__(self, log_file: Path, *flags, prepare: Callable[[], None] | None = None) -> None:
        self.port: int | None = None  # None unless it is serving.
        self.seconds_to_start = 0.0
        self._log_file = log_file
        self._arguments = [str(part) for part in (*SERVER_COMMAND, *flags)], log_file, prepare
        self._process: multiprocessing.Process | None = None
        self._log_start = 0  # Of the latest process.
        log_file.touch()

    def launch(self) -> None:
        self._log_start = self._log_file.stat().st_size
        self._process = _FORKS.Process(target=_serve, args=self._arguments, daemon=True)
        self._process.start()

    def start(self) -> None:
        self.launch()
        launched = time.monotonic()
        self.port = self.logged_port("Listening")
        self.seconds_to_start = time.monotonic() - launched

    @property
    def log(self) -> str:
        """What the latest process has logged."""
        with self._log_file.open("rb") as file:
            file.seek(self._log_start)
            return file.read().decode(errors="replace")

    def logged_port(self, label: str) -> int:
        def find() -> re.Match | None:
            self.check_alive()
            return re.search(rf"{label} on port (\d+) ", self.log)

        return int(wait_until(find, PATIENCE)[1])

    def check_alive(self) -> None:
        if not self._process.is_alive():
            raise RuntimeError(f"the server ended by itself:\n{self.log[-2000:]}")

    def signal(self, number: int) -> None:
        self.check_alive()
        os.kill(self._process.pid, number)

    def kill(self) -> None:
        self.port = None
        if self._process:
            self._process.kill()
            self._process.join()

    def failures(self) -> list[str]:
        count = self._log_file.read_bytes().count(b"Traceback")
        return [f"log: the server logged {count} tracebacks in {self._log_file}"] if count else []
