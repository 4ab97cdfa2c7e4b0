"""Takes telnet's commands (RFC 854) out of the byte stream, so that telnet and PuTTY can play.

Each begins with the byte IAC, 255, which UTF-8 never uses, so other clients are not affected.
`twisted.conch.telnet` does not fit: it looks at each byte in Python, and raises at Ctrl-Z.
"""

import re
from collections.abc import Callable

IAC = 0xFF
# Per connection. Telnet commands are not lines, so the rate limit does not count them.
MAX_COMMANDS = 10_000

_SUBNEGOTIATION = rb"\xfa(?:[^\xff]|\xff\xff){0,256}"
_COMMAND = re.compile(
    rb"\xff(?:[\xec-\xf9\xff]"  # Two bytes.
    rb"|[\xfb-\xfd][^\r\n]"  # WILL, WONT or DO, and an option. None in use is a line end.
    rb"|\xfe(?![\r\n])[\x00-\x31]"  # DONT. Before a letter, these two are UTF-16's byte-order mark.
    rb"|%b\xff\xf0|(?P<unfinished>[\xfb-\xfe]?|%b\xff?)\Z)" % (_SUBNEGOTIATION, _SUBNEGOTIATION)
)
_INTERRUPT = b"\xff\xf4"
_DO_TIMING_MARK, _WILL_TIMING_MARK = b"\xff\xfd\x06", b"\xff\xfb\x06"
ERASE_LINE = b"\xff\xf8"
# The commands that edit a line are left for `session/encoding.py`, which sees the line whole.
_REPLACEMENTS = {b"\xff\xff": b"\xff", b"\xff\xf7": b"\b", ERASE_LINE: ERASE_LINE}


class TelnetFilter:
    """Strips the commands from one connection's bytes, however the reads divide them."""

    def __init__(self, send: Callable[[bytes], None]) -> None:
        self._send = send
        self._unfinished = b""  # The start of a command, at the end of the last read.
        self._last = ord("\n")  # The last byte that was passed on.
        self._commands = 0
        self.interrupted = False  # By Ctrl-C.

    def feed(self, data: bytes) -> bytes:
        if IAC in data or self._unfinished or self.interrupted:
            data = self._strip(self._unfinished + data)
        if not data:
            return data
        if 0 in data:  # Telnet can end a line with CR NUL.
            data = (bytes([self._last]) + data).replace(b"\r\0", b"\r\n")[1:]
        self._last = data[-1]
        return data

    def _strip(self, data: bytes) -> bytes:
        kept, start, self._unfinished = [], 0, b""
        for found in _COMMAND.finditer(data):
            if self.interrupted or self._commands == MAX_COMMANDS:
                break
            kept.append(data[start : found.start()] + _REPLACEMENTS.get(found[0], b""))
            start = found.end()
            if found["unfinished"] is not None:
                self._unfinished = found[0]
                break
            self._commands += 1
            self.interrupted = found[0] == _INTERRUPT
            if found[0] == _DO_TIMING_MARK:
                # After Ctrl-Z or Ctrl-\ telnet shows nothing until it has this answer (RFC 860).
                self._send(_WILL_TIMING_MARK)
        return b"".join(kept if self.interrupted else [*kept, data[start:]])

    def missing_line_end(self) -> bytes:
        """At the end of the input: what completes the last line, if it has no LF."""
        self._commands = MAX_COMMANDS  # So that the start of a command is passed on as it is.
        return b"" if self._last == ord("\n") and not self._unfinished else b"\n"
