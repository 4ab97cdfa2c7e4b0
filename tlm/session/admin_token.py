"""The operator's token, kept in a file so that a server has an operator with no setting up."""

import os
import re
import secrets
from contextlib import suppress
from pathlib import Path

from twisted.logger import Logger

log = Logger(namespace="tlm")

LONGEST = 400  # So that it fits on a line after ADMIN.


class TokenFileError(Exception):
    """One line that says why the file cannot be used. It never holds the file's contents."""


class AdminTokenFile:
    """Reads the token, or makes one. A new one is saved later, once the server is sure to start."""

    def __init__(self, path: Path) -> None:
        self._path = path
        found = self._read()
        self._is_new = found is None
        self.token = found or secrets.token_hex(16)

    def _read(self) -> str | None:
        try:
            with self._path.open("rb") as file:
                token = file.read(2 * LONGEST).strip()
                mode = os.fstat(file.fileno()).st_mode
        except FileNotFoundError:
            return None
        except OSError as error:
            raise self._error("Cannot read", error) from None
        if not re.fullmatch(b"[ -~]{1,%d}" % LONGEST, token):
            raise TokenFileError(
                f"{self._path} must hold one line of 1 to {LONGEST} printable ASCII characters."
                " Check --admin-token-file; a file that does not exist is made."
            )
        if mode & 0o077:
            log.warn("Other users can open {path}. Run chmod 600 on it.", path=str(self._path))
        return token.decode()

    def save(self) -> None:
        if not self._is_new:
            return
        try:
            descriptor = os.open(self._path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        except OSError as error:
            raise self._error("Cannot make", error) from None
        try:
            with os.fdopen(descriptor, "w") as file:
                file.write(f"{self.token}\n")
        except OSError as error:
            self._path.unlink()  # An empty file would stop the next start.
            raise self._error("Cannot write", error) from None

    def announce(self) -> None:
        """Show the token only on the controlling terminal, as stdout and stderr are the log."""
        log.info("The operator's token is in {path}.", path=str(self._path))
        text = f"\nTo be this server's operator, send: ADMIN {self.token}\nKeep that secret.\n\n"
        with suppress(OSError):  # A service has no terminal.
            terminal = os.open("/dev/tty", os.O_WRONLY | os.O_NOCTTY | os.O_NONBLOCK)
            try:
                os.write(terminal, text.encode())
            finally:
                os.close(terminal)

    def _error(self, what: str, error: OSError) -> TokenFileError:
        return TokenFileError(f"{what} {self._path}: {error.strerror}. Check --admin-token-file.")
