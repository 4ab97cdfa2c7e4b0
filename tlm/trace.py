"""`--trace`: describes each read and write of a connection, with its secrets masked."""

import re
from collections.abc import Callable, Iterable, Iterator

from tlm.messages import SECRET_COMMANDS, plural
from tlm.typos import intended_command

SHOWN_BYTES = 600  # Of one read or write. A whole command fits.
KEPT_BYTES = 1024  # Of an unfinished line, because a secret can be split between two reads.

_VERBS = "|".join(SECRET_COMMANDS).encode()
# A line that has been edited with backspace could end up as any command.
_SECRET_FOLLOWS = re.compile(rb"(?i)^\W*(?:%b)|(?:%b)(?![a-z])|[\b\x7f]" % (_VERBS, _VERBS))
_FIRST_WORD = re.compile(rb"[\s/]*\S+")
_ISSUED = re.compile(rb'(?:RESUME |"token":"|"password":"|own: LOGIN \S+ )([0-9a-f-]+)(?![0-9a-z])')
_ECHOED = re.compile(rb'(?i)Error: .*?"[^"]*?(?:%b)([^"]*)' % _VERBS)  # In a refusal's quotes.
_TOKEN = re.compile(rb"(?=[0-9]*[a-f])(?=[a-f]*[0-9])[0-9a-f]{8,}")


def escaped(data: bytes, quote: bool = True) -> str:
    """Bytes in printable ASCII, as they would be written in a program."""
    text = data.decode("latin-1").encode("unicode_escape").decode()
    return f"'{text}'" if quote else text


class _Direction:
    """The bytes that go one way on a connection, as lines."""

    def __init__(self, is_commands: bool, secrets: list[bytes]) -> None:
        self._is_commands, self._secrets = is_commands, secrets
        self._line = b""
        self.waiting = 0  # Bytes since the last newline.

    def describe(self, data: bytes) -> str:
        line, pieces = self._line, []
        for piece in re.findall(rb"[^\n]*\n|[^\n]+", data[: 2 * SHOWN_BYTES]):
            is_too_long = bool(line) and self._is_commands and self.waiting > KEPT_BYTES
            pieces.append(_stars(piece) if is_too_long else self._masked(line + piece)[len(line) :])
            line = b""
        _, newline, rest = data.rpartition(b"\n")
        self._line = ((b"" if newline else self._line) + rest)[-KEPT_BYTES:]
        self.waiting = len(rest) + (0 if newline else self.waiting)
        more = " ..." if len(data) > SHOWN_BYTES else ""
        return f"{plural(len(data), 'byte')}: {escaped(b''.join(pieces)[:SHOWN_BYTES])}{more}"

    def _masked(self, line: bytes) -> bytes:
        masked = bytearray(line)
        for start, end in self._secret_spans(line):
            masked[start:end] = _stars(line[start:end])
        return bytes(masked)

    def _secret_spans(self, line: bytes) -> Iterator[tuple[int, int]]:
        yield from (found.span() for found in _TOKEN.finditer(line))
        for secret in self._secrets:
            yield from (found.span() for found in re.finditer(re.escape(secret), line))
            if secret.startswith(line):  # It is being typed alone, a key at a time.
                yield 0, len(line)
        if not self._is_commands:
            yield from (found.span(1) for found in _ISSUED.finditer(line))
            yield from (found.span(1) for found in _ECHOED.finditer(line))
            return
        if verb := _SECRET_FOLLOWS.search(line):
            yield verb.end(), len(line)
        if word := _FIRST_WORD.match(line):
            letters = re.sub(rb"[^A-Za-z]", b"", word[0][:60]).decode()
            if intended_command(letters, SECRET_COMMANDS):
                yield word.end(), len(line)


def _stars(data: bytes) -> bytes:
    """Mask data with stars. Spaces and control characters stay, since a trace must show them."""
    return re.sub(rb"[^\0- ]", b"*", data)


class Trace:
    """Gives `say` a line for each thing that happens on one connection."""

    def __init__(
        self, say: Callable[[str], None], is_server: bool, secrets: Iterable[str | None] = ()
    ) -> None:
        known = [secret.encode(errors="replace") for secret in secrets if secret]
        self._say = say
        self._incoming = _Direction(is_server, known)
        self._outgoing = _Direction(not is_server, known)

    def read(self, data: bytes) -> None:
        self._say(f"read {self._incoming.describe(data)}")
        if waiting := self._incoming.waiting:
            self._say(f"{plural(waiting, 'byte')} waiting, no newline yet")

    def wrote(self, data: bytes) -> None:
        self._say(f"wrote {self._outgoing.describe(data)}")
