"""The plain client: standard input goes to the server, and its lines go to standard output."""

import json
import os
import re
import stat
from collections.abc import Iterable
from contextlib import closing
from typing import Any

from twisted.internet import stdio
from twisted.internet.defer import Deferred
from twisted.internet.error import ConnectionDone
from twisted.internet.interfaces import IHalfCloseableProtocol
from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure
from zope.interface import implementer

from tlm.client import asking
from tlm.client.echo import Echo
from tlm.client.greeting import Greeting
from tlm.client.server import Address, Ending, ServerConnection
from tlm.messages import TURNED_AWAY

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


INTERRUPTED = Ending(130, "Interrupted.")  # As shells report Ctrl-C.


def on_terminal() -> bool:
    return os.isatty(0) and os.isatty(1)


async def play(reactor: Any, address: Address) -> Ending:
    return await carry_on(reactor, await Greeting.open(reactor, address))


async def carry_on(reactor: Any, greeting: Greeting) -> Ending:
    """Give the server its password, if we have it, and then join it to the console."""
    locked = not await greeting.unlock() and on_terminal() and await greeting.is_locked()
    with closing(Echo()) as echo:
        return await Console(echo, locked).run(reactor, greeting.server, greeting.pushes)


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
    """Standard input and output. It counts replies, to know when all have come."""

    transport: Any

    def __init__(self, echo: Echo, locked: bool) -> None:
        self._echo = echo
        self._locked = locked
        self._asking = asking.at_the_door() if locked else None
        self._on_terminal = on_terminal()
        self._ended: Deferred[Ending] = Deferred()
        self._unanswered = 0
        self._mid_line = False
        self._input_ended = False
        self._prompting = False
        self.ending: Ending | None = None

    def run(
        self, reactor: Any, server: ServerConnection, early: Iterable[str] = ()
    ) -> Deferred[Ending]:
        self._server = server
        server.reader = self
        reactor.addSystemEventTrigger("before", "shutdown", self._interrupt)
        stdio.StandardIO(self, reactor=reactor)
        for line in early:
            self.show(line)
        self.prompt()
        return self._ended

    def _interrupt(self) -> None:
        self.ending = INTERRUPTED
        self._on_end(INTERRUPTED)

    def _on_end(self, ending: Ending) -> None:
        if not self._ended.called:
            self._ended.callback(ending)

    def connectionMade(self) -> None:
        # Each side slows the other down, so a large pipe never piles up in memory.
        self.transport.registerProducer(self._server.transport, True)
        self._server.transport.registerProducer(self.transport, True)
        if self._on_terminal:
            advice = asking.LOCKED if self._locked else "Type HELP for the commands."
            self.transport.write(f"Connected. {advice}\n".encode())

    def dataReceived(self, data: bytes) -> None:
        self._prompting = False
        if self._on_terminal and data.endswith(b"\n") and not self._mid_line:
            for line in data[:-1].split(b"\n"):
                self._on_typed(line)
            self.prompt()
        else:
            self._send(data)

    def _on_typed(self, line: bytes) -> None:
        typed, asked = line.decode(errors="replace").strip(), self._asking
        if asked is None:
            # Only the server knows whether a word alone is a guess just now.
            is_command = not typed.isalpha() or typed.isupper()
            self._asking = asking.for_line(typed) if is_command else None
            if self._asking is None:
                self._send(line + b"\n")
        elif not asked.answer(typed):
            self._asking = None
            if asked.line:
                self._send(f"{asked.line}\n".encode())
            elif self._locked:
                self._asking = asking.at_the_door()
            else:
                self._print(asked.problem)

    def _send(self, data: bytes) -> None:
        self._unanswered += data.count(b"\n")
        self._mid_line = not data.endswith(b"\n")
        self._server.transport.write(data)

    def readConnectionLost(self) -> None:
        if self._mid_line:
            self._send(b"\n")
        self._input_ended = True
        self._close_if_answered()

    def _close_if_answered(self) -> None:
        # Not sooner: a proxy on the way may take a half-close for the end.
        if self._input_ended and self._unanswered <= 0 and self.ending is None:
            self.ending = Ending(0)
            self._server.transport.unregisterProducer()
            self._server.transport.loseWriteConnection()

    def prompt(self) -> None:
        waiting = self._unanswered > 0 or self._prompting or self.ending is not None
        if not self._on_terminal:
            return
        question = self._asking.question if self._asking else None
        self._echo.hide(question is not None and question.secret)
        if not waiting:
            self._prompting = True
            self.transport.write(question.prompt.encode() if question else b"Client> ")

    def show(self, line: str) -> None:
        # A server is a stranger too: on a terminal, its text stays text.
        self._print(f"Server> {_CONTROLS.sub('', line)}" if self._on_terminal else line)
        if (reply := _reply_text(line)) is None:
            return
        self._unanswered -= 1
        if self._locked:
            self._locked = reply.startswith("Error: ")
            self._asking = asking.at_the_door() if self._locked else None
        if reply.startswith(f"Error: {TURNED_AWAY}"):
            self.ending = Ending(1)
        elif reply.startswith("Final score: ") or reply == "Goodbye!":
            self.ending = Ending(0)
        self._close_if_answered()

    def _print(self, line: str) -> None:
        self._leave_prompt()
        self.transport.write(f"{line}\n".encode())

    def _leave_prompt(self) -> None:
        if self._prompting:
            self._prompting = False
            self.transport.write(b"\n")

    def server_closed(self) -> None:
        if self.ending is None:
            self.ending = Ending(1, "Connection lost: the server closed it or went away.")
            self._leave_prompt()
        elif self.ending.status == 0:
            self._print("Connection closed.")
        self.transport.unregisterProducer()
        self.transport.loseConnection()

    def writeConnectionLost(self) -> None:
        self._output_failed()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        if reason.check(ConnectionDone):
            self._on_end(self.ending or Ending(0))
        else:
            self._output_failed()

    def _output_failed(self) -> None:
        # A pipe whose reader has had enough, as with `| head`, is no failure. A full disk is.
        piped = stat.S_ISFIFO(os.fstat(1).st_mode)
        self._on_end(
            Ending(0) if piped else Ending(1, "Cannot write the output, so it is cut short.")
        )
