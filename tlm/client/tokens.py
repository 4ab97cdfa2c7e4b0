"""Keeps a player's token between runs, where only the user can read it."""

import os
import re
from pathlib import Path

from tlm.locks import try_lock

MAX_PLAYERS = 50  # How many clients one user may run at once against one server.


class TokenFile:
    """A saved token. Each running client locks its own file, so two clients are two players."""

    def __init__(self, host: str, port: int) -> None:
        self.token = ""
        self.problem = ""
        self._file: int | None = None
        try:
            home = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state"
            folder = Path(home) / "tlm"
            folder.mkdir(0o700, parents=True, exist_ok=True)
            self._claim(folder, f"{re.sub(r'[^a-z0-9.-]', '_', host.lower())}_{port}")
        except (OSError, RuntimeError) as error:
            self.problem = f"Your token cannot be kept for next time: {error}"

    def _claim(self, folder: Path, server: str) -> None:
        paths = [folder / f"{server}_{number}.token" for number in range(MAX_PLAYERS)]
        # A player who is waiting to be resumed comes before a new one.
        for path in sorted(paths, key=lambda path: not (path.exists() and path.stat().st_size)):
            file = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
            if not try_lock(file):
                os.close(file)
                continue
            os.fchmod(file, 0o600)
            self._file = file
            self.token = "".join(os.read(file, 200).decode("ascii", "ignore").split())
            return
        raise RuntimeError(f"{MAX_PLAYERS} clients are running already")

    def save(self, token: str) -> None:
        self.token = token
        if self._file is not None:
            try:
                os.pwrite(self._file, token.encode(), 0)
                os.ftruncate(self._file, len(token))
            except OSError as error:  # It is still in memory, for reconnecting.
                self.problem = f"Your token cannot be kept for next time: {error}"
