"""Keeps players' tokens between runs, where only the user can read them."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tlm.locks import try_lock

MAX_PLAYERS = 50  # How many players one user may keep, or run at once, for one server.


class Player(NamedTuple):
    token: str = ""
    name: str = ""  # Empty if the file holds only a token, as those of version 0.1 do.
    registered: bool = False


class TokenFiles:
    """One file for each saved player. A client locks its own, so two clients are two players."""

    def __init__(self, host: str, port: int) -> None:
        self.problem = ""
        self._paths: list[Path] = []
        self._file: int | None = None
        try:
            home = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state"
            folder = Path(home) / "tlm"
            folder.mkdir(0o700, parents=True, exist_ok=True)
        except (OSError, RuntimeError) as error:
            self._note(error)
        else:
            server = f"{re.sub(r'[^a-z0-9.-]', '_', host.lower())}_{port}"
            self._paths = [folder / f"{server}_{number}.token" for number in range(MAX_PLAYERS)]

    def available(self) -> list[Player]:
        """The saved players that no running client is using, the latest first."""
        players: dict[str, Player] = {}
        for path in self._latest_first():
            with suppress(OSError):
                if (file := _open_locked(path)) is not None:
                    try:
                        player = _read(file)
                    finally:
                        os.close(file)
                    # If two files have the same name, the later token is the valid one.
                    if player.token:
                        players.setdefault(player.name or player.token, player)
        return list(players.values())

    def claim(self, player: Player) -> bool:
        """Take a saved player's file. Returns False if another client has taken it meanwhile."""
        for path in self._latest_first():
            with suppress(OSError):
                if (file := _open_locked(path)) is not None:
                    if _read(file) == player:
                        self._file = file
                        return True
                    os.close(file)
        return False

    def save(self, player: Player | None) -> None:
        """Write this client's file, or with None empty it."""
        try:
            if self._file is None and player is not None:
                self._file = self._claim_new()
            if self._file is not None:
                data = json.dumps(player._asdict()).encode() if player else b""
                os.pwrite(self._file, data, 0)
                os.ftruncate(self._file, len(data))
        # The token is still in memory, so reconnecting works.
        except (OSError, RuntimeError) as error:
            self._note(error)

    def _claim_new(self) -> int | None:
        """Lock an empty file, or if there is none, the least recently used player's."""
        saved = self._latest_first()
        for path in [*(path for path in self._paths if path not in saved), *reversed(saved)]:
            if (file := _open_locked(path)) is not None:
                if path in saved or not _read(file).token:  # Another client may have filled it.
                    return file
                os.close(file)
        if self._paths:
            raise RuntimeError(f"{MAX_PLAYERS} clients are running already")
        return None

    def _latest_first(self) -> list[Path]:
        times = {}
        for path in self._paths:
            with suppress(OSError):
                if (status := path.stat()).st_size:
                    times[path] = status.st_mtime_ns
        return sorted(times, key=lambda path: -times[path])

    def _note(self, error: Exception) -> None:
        self.problem = f"Your token cannot be kept for next time: {error}"


def _open_locked(path: Path) -> int | None:
    file = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    if not try_lock(file):
        os.close(file)
        return None
    os.fchmod(file, 0o600)
    return file


def _read(file: int) -> Player:
    text = os.pread(file, 2000, 0).decode("ascii", "ignore").strip()
    player = Player(text)
    if text.startswith("{"):
        try:
            fields = json.loads(text)
            player = Player(str(fields["token"]), str(fields["name"]), bool(fields["registered"]))
        except (ValueError, LookupError):
            return Player()
    # The token is sent in a command and the name is printed, so both must be safe for that.
    is_sound = player.token.isascii() and player.token.isalnum() and player.name.isprintable()
    return player if is_sound else Player()
