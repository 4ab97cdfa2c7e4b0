"""A real server on loopback, that can be killed and started again on the same database."""

import os
import time
from pathlib import Path

from tests.live.processes import ROOT, SERVER_COMMAND, ServerProcess

PATIENCE = 60  # Seconds. A guard against hanging, never a measure of speed.


class Server:
    """A series of server processes in one folder, where their logs are kept in server.log."""

    def __init__(self, folder: Path, *flags: str) -> None:
        self.database = folder / "tlm.sqlite"
        self.port: int | None = None  # None unless it is serving.
        self.seconds_to_start = 0.0
        self._folder = folder
        self._log_file = folder / "server.log"
        self._flags = flags
        self._launched: list[ServerProcess] = []

    def launch(self) -> None:
        command = [*SERVER_COMMAND, "--db", self.database, *self._flags]
        # This tree's code, and none of the caller's settings: a broker or a password, say.
        environment = {k: v for k, v in os.environ.items() if not k.startswith(("TLM_", "AMQP_"))}
        environment["PYTHONPATH"] = str(ROOT)
        self._launched.append(ServerProcess(command, self._folder, env=environment))

    def start(self) -> None:
        launched = time.monotonic()
        self.launch()
        self.port = self._launched[-1].port
        self.seconds_to_start = time.monotonic() - launched

    def logged_port(self, pattern: str) -> int:
        return int(self._launched[-1].wait_for_log(pattern)[1])

    def check_alive(self) -> None:
        server = self._launched[-1]
        if server.process.poll() is not None:
            server.finish()
            raise RuntimeError(f"the server ended by itself:\n{server.log[-2000:]}")

    def kill(self) -> None:
        self.port = None
        if self._launched:
            self._launched[-1].kill()
            self._log_file.write_text("".join(server.log for server in self._launched))

    def failures(self) -> list[str]:
        count = sum(server.log.count("Traceback") for server in self._launched)
        return [f"log: the server logged {count} tracebacks in {self._log_file}"] if count else []
