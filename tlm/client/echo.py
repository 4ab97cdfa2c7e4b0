"""Turns the terminal's echo off while the plain client asks for a secret."""

import termios
from contextlib import suppress
from typing import Any

_LOCAL_MODES = 3


class Echo:
    def __init__(self) -> None:
        self._before: list[Any] | None = None  # The settings to go back to, while it is off.

    def hide(self, hidden: bool) -> None:
        with suppress(termios.error):  # The terminal has gone.
            if hidden and self._before is None:
                self._before = termios.tcgetattr(0)
                quiet = [*self._before]
                quiet[_LOCAL_MODES] = quiet[_LOCAL_MODES] & ~termios.ECHO | termios.ECHONL
                termios.tcsetattr(0, termios.TCSANOW, quiet)
            elif not hidden and self._before is not None:
                before, self._before = self._before, None
                termios.tcsetattr(0, termios.TCSANOW, before)

    def close(self) -> None:
        self.hide(False)
