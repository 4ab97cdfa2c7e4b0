"""The plain client: standard input goes to the server, and its lines go to standard output."""

import json
import os
import stat
import termios
from collections import deque
from contextlib import suppress
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.error import ConnectionDone
from twisted.internet.interfaces import IHalfCloseableProtocol
from twisted.internet.protocol import Protocol, connectionDone
from twisted.internet.stdio import StandardIO
from twisted.python.failure import Failure
from zope.interface import implementer

from tlm.client import layout
from tlm.client.connection import INTERRUPTED, Exit, ServerConnection
from tlm.client.input import argument_of, verb_of
from tlm.client.prompts import PASSWORD_NEEDED, Dialog, dialog_for
from tlm.messages import TURNED_AWAY

PASSWORD_SECONDS = 60  # A server delays its replies to an address that has sent wrong passwords.
LONGEST_COMMAND = 512
_MARGIN = "Server> "
_ROOM_COMMANDS = ("NEW", "JOIN", "WATCH", "RESUME", "LOGIN")  # Those that can enter a room.
_LOCAL_MODES = 3  # The index of c_lflag in termios's list of settings.


def on_terminal() -> bool:
    return os.isatty(0) and os.isatty(1)


def _terminal_width() -> int:
    try:
        return max(30, os.get_terminal_size(1).columns or 80)
    except OSError:  # The terminal was closed.
        return 80


async def play(reactor: Any, server: ServerConnection) -> Exit:
    """Send the server's password if we have it, and then relay standard input and output."""
    needs_password = False
    if password := server.address.password:
        reply = await server.request(f"PASSWORD {password}", PASSWORD_SECONDS)
        if reply.startswith("Error: "):
            raise server.abort(f"{reply} (It came from TLM_PASSWORD.)")
    elif on_terminal() and not server.trace and await server.may_be_tlm():
        needs_password = await _needs_password(server)
    console = Console(server, needs_password)
    reactor.addSystemEventTrigger("before", "shutdown", console.interrupt)
    StandardIO(console, reactor=reactor)
    try:
        return await console.finished
    finally:
        console.hide_typing(False)


async def _needs_password(server: ServerConnection) -> bool:
    """Whether the server needs a password. This matches text: a statistics port has no JSON."""
    # Send as few commands as possible, because on a student's server a bad one may cost a point.
    refusal = server.last_reply or await server.request("TOTALGAMES")
    if not (refusal.startswith("Error: ") and "has a password" in refusal):
        return False
    # Another server may use the same words, but it would have no help on PASSWORD.
    return (await server.request("HELP PASSWORD")).startswith("PASSWORD ")


def _reply_text(line: str) -> str | None:
    """The text of a line that ends a reply, in either mode; None for any other line."""
    if line.startswith("{"):
        try:
            message = json.loads(line)
            return str(message["text"]) if "ok" in message else None
        except (ValueError, KeyError):
            return line
    return None if line.startswith(("* ", "| ")) else line


@implementer(IHalfCloseableProtocol)
class Console(Protocol):
    """The protocol on standard input and output. It counts replies, to know when all have come."""

    transport: Any

    def __init__(self, server: ServerConnection, needs_password: bool) -> None:
        self.finished: Deferred[Exit] = Deferred()
        self._server = server
        self._needs_password = needs_password
        self._dialog = Dialog("PASSWORD") if needs_password else None
        self._on_terminal = on_terminal()
        self._saved_settings: list[Any] | None = None  # The terminal's, while its echo is off.
        self._unanswered: deque[str] = deque()  # The lines that were sent.
        self._partial_line = b""  # The start of a line that is not all sent yet.
        self._unprinted: list[str] = []  # The lines of one reply or push, for a terminal.
        self._shown = ""  # The start of a line from the server, if it is printed already.
        self._may_be_in_room = self._input_ended = self._prompting = self._is_stalled = False
        self._exit: Exit | None = None

    def interrupt(self) -> None:
        self._exit = INTERRUPTED
        self._finish(INTERRUPTED)

    def _finish(self, result: Exit) -> None:
        if not self.finished.called:
            self.finished.callback(result)

    def connectionMade(self) -> None:
        self._server.listener = self
        # Backpressure works in both directions, so a large pipe never piles up in memory.
        self.transport.registerProducer(self._server, True)
        self._server.transport.registerProducer(self.transport, True)
        if self._on_terminal:
            advice = PASSWORD_NEEDED if self._needs_password else "Type HELP for the commands."
            self.transport.write(f"Connected. {advice}\n".encode())
        for line in self._server.early_lines:
            self.line_received(line)
        self.read_finished()

    def dataReceived(self, data: bytes) -> None:
        self._prompting = False
        if self._on_terminal and data.endswith(b"\n") and not self._partial_line:
            for line in data[:-1].split(b"\n"):
                self._on_typed(line)
            self.read_finished()
        else:
            self._send(data)

    def _on_typed(self, line: bytes) -> None:
        typed, dialog = line.decode(errors="replace").strip(), self._dialog
        if dialog is None:
            # A bare lower-case word may be a guess, and only the server knows whether it is.
            is_command = not typed.isalpha() or typed.isupper()
            self._dialog = dialog_for(typed) if is_command else None
            if self._dialog is None:
                self._send(line + b"\n")
        elif not dialog.answer(typed):
            self._dialog = None
            if dialog.line:
                self._send(f"{dialog.line}\n".encode())
            elif self._needs_password:
                self._dialog = Dialog("PASSWORD")
            else:
                self._print(dialog.problem)

    def _send(self, data: bytes) -> None:
        *lines, rest = (self._partial_line + data).split(b"\n")
        self._unanswered += (line[:LONGEST_COMMAND].decode(errors="replace") for line in lines)
        self._partial_line = rest[:LONGEST_COMMAND]
        self._server.write(data)

    def readConnectionLost(self) -> None:
        if self._partial_line:
            self._send(b"\n")
        self._input_ended = True
        self._close_if_answered()

    def _close_if_answered(self) -> None:
        # Wait for every reply first, because a proxy may treat a half-close as a full close.
        # Replies with no LF cannot be counted, so after one of those, silence counts as the end.
        is_answered = not self._unanswered or self._is_stalled
        if self._input_ended and is_answered and self._exit is None:
            self._exit = Exit(0)
            self._server.transport.unregisterProducer()
            self._server.transport.loseWriteConnection()

    def read_finished(self) -> None:
        """Prompt for the next line, unless a reply is still due."""
        if not self._on_terminal:
            return
        self._print_message()
        question = self._dialog.question if self._dialog else None
        self.hide_typing(question is not None and question.secret)
        if not self._unanswered and not self._prompting and self._exit is None:
            self._prompting = True
            self.transport.write(question.prompt.encode() if question else b"Client> ")

    def hide_typing(self, hidden: bool) -> None:
        """Turn the terminal's echo off for a secret, or back on."""
        with suppress(termios.error):  # The terminal was closed.
            if hidden and self._saved_settings is None:
                self._saved_settings = termios.tcgetattr(0)
                quiet = [*self._saved_settings]
                quiet[_LOCAL_MODES] = quiet[_LOCAL_MODES] & ~termios.ECHO | termios.ECHONL
                termios.tcsetattr(0, termios.TCSANOW, quiet)
            elif not hidden and self._saved_settings is not None:
                settings, self._saved_settings = self._saved_settings, None
                termios.tcsetattr(0, termios.TCSANOW, settings)

    def line_received(self, line: str) -> None:
        self._is_stalled = False
        if not self._on_terminal:
            shown, self._shown = self._shown, ""
            self._print(line[len(shown) :])
        else:
            if self._unprinted and self._unprinted[0].startswith("* ") != line.startswith("* "):
                self._print_message()
            self._unprinted.append(line)
        if (reply := _reply_text(line)) is None:
            return
        self._print_message()
        command = self._unanswered.popleft() if self._unanswered else ""
        is_refused = reply.startswith("Error: ")
        if self._needs_password:
            self._needs_password = is_refused
            self._dialog = Dialog("PASSWORD") if self._needs_password else None
        if reply.startswith(f"Error: {TURNED_AWAY}"):
            self._exit = Exit(1)
        elif reply.startswith("Final score: ") or (not is_refused and self._is_quit(command)):
            self._exit = Exit(0)
            self._server.hang_up_soon()
        self._may_be_in_room = self._may_be_in_room or verb_of(command) in _ROOM_COMMANDS
        self._close_if_answered()

    def line_stalled(self, start: str, is_last: bool) -> None:
        ends_game = self._unanswered and self._is_quit(self._unanswered[-1])
        if self._on_terminal:
            self._server.take_unfinished()
            self.line_received(start)
            self.read_finished()
        elif is_last:
            self._print(start[len(self._shown) :])
            self._exit = self._exit or (Exit(0) if ends_game else None)
        else:
            # No LF is added, because the line may go on, and a program may be reading it.
            whole = start.rstrip("\N{REPLACEMENT CHARACTER}")  # It can stop in mid-character.
            self.transport.write(whole[len(self._shown) :].encode())
            self._shown, self._is_stalled = whole, True
            self._close_if_answered()

    def _is_quit(self, command: str) -> bool:
        # In a room `quit` may be a guess, and only the final score shows that it was not.
        return not self._may_be_in_room and verb_of(command) in ("QUIT", "EXIT")

    def _print_message(self) -> None:
        """Show the lines that have come as one message, wrapped to the terminal."""
        lines, self._unprinted = self._unprinted, []
        if not lines:
            return
        prefix = "* " if lines[0].startswith("* ") else ""
        command = self._unanswered[0] if self._unanswered and not prefix else ""
        is_topic = verb_of(command) == "HELP" and bool(argument_of(command))
        text = "\n".join(line.removeprefix(prefix or "| ") for line in lines)
        margin = _MARGIN + prefix
        for line in layout.fit(text, _terminal_width() - len(margin) - 1, is_topic) or [""]:
            self._print(margin + line)
            margin = " " * len(_MARGIN) + prefix

    def _print(self, line: str) -> None:
        self._leave_prompt()
        self.transport.write(f"{line}\n".encode())

    def _leave_prompt(self) -> None:
        if self._prompting:
            self._prompting = False
            self.transport.write(b"\n")

    def server_closed(self) -> None:
        if self._exit is None:
            self._exit = Exit(1, "Connection lost: the server closed it or went away.")
            self._leave_prompt()
        elif self._exit.status == 0:
            self._print("Connection closed.")
        self.transport.unregisterProducer()
        self.transport.loseConnection()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        if reason.check(ConnectionDone):
            self._finish(self._exit or Exit(0))
        else:
            self.writeConnectionLost()

    def writeConnectionLost(self) -> None:
        # A pipe that its reader closed early, as `| head` does, is not an error. A full disk is.
        piped = stat.S_ISFIFO(os.fstat(1).st_mode)
        self._finish(Exit(0) if piped else Exit(1, "Cannot write the output, so it is cut short."))
