"""A real server on loopback, that can be killed and started again on the same database."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 60  # Seconds. A guard against hanging, never a measure of speed.


class Server:
    def __init__(self, folder: Path, *flags: str) -> None:
        self.database = folder / "tlm.sqlite"
        self.port: int | None = None  # None unless it is serving.
        self.seconds_to_start = 0.0
        self._folder = folder
        self._log = folder / "server.log"  # A file, because a full pipe would stop the server.
        self._flags = flags
        self._process: subprocess.Popen[bytes] | None = None
        self._log_begins = 0

    def launch(self) -> None:
        command = [sys.executable, "-c", "from tlm.cli import serve; serve()"]
        command += ["--port", "0", "--interface", "127.0.0.1", "--db", str(self.database)]
        # This tree's code, and none of the caller's settings: a broker or a password, say.
        environment = {k: v for k, v in os.environ.items() if not k.startswith(("TLM_", "AMQP_"))}
        with self._log.open("ab") as log:
            self._log_begins = log.tell()
            self._process = subprocess.Popen(
                [*command, *self._flags],
                cwd=self._folder,
                env=environment | {"PYTHONPATH": str(ROOT)},
                stdout=log,
                stderr=log,
            )

    def start(self) -> None:
        launched = time.monotonic()
        self.launch()
        self.port = self.logged_port(r"Listening on port (\d+)")
        self.seconds_to_start = time.monotonic() - launched

    def logged_port(self, pattern: str) -> int:
        deadline = time.monotonic() + PATIENCE
        while not (found := re.search(pattern, self._log.read_text()[self._log_begins :])):
            self.check_alive()
            if time.monotonic() > deadline:
                raise TimeoutError(f"the server never logged {pattern!r}")
            time.sleep(0.01)
        return int(found[1])

    def check_alive(self) -> None:
        if self._process is None or self._process.poll() is not None:
            raise RuntimeError(f"the server ended by itself:\n{self._log.read_text()[-2000:]}")

    def kill(self) -> None:
        self.port = None
        if self._process:
            self._process.kill()
            self._process.wait()

    def failures(self) -> list[str]:
        count = self._log.read_text().count("Traceback")
        return [f"log: the server logged {count} tracebacks in {self._log}"] if count else []
