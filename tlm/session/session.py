"""The state of one connection."""

from typing import Protocol

from twisted.logger import Logger

from tlm.dictionary.lexicon import Dictionary
from tlm.messages import Push, Refusal, Reply
from tlm.rooms.solo import SoloGame
from tlm.session import wire
from tlm.session.table import CommandTable

log = Logger()


class Link(Protocol):
    """What a session needs of its connection."""

    def send_reply(self, data: bytes) -> None: ...
    def send_push(self, data: bytes) -> None: ...
    def hang_up(self) -> None: ...


class Session:
    def __init__(
        self, link: Link, commands: "CommandTable[Session]", dictionary: Dictionary
    ) -> None:
        self._link = link
        self._commands = commands
        # The score lives here and nowhere shared, so two players' scores cannot mix.
        self.solo = SoloGame(dictionary)
        self.encode = wire.as_text
        self.quitting = False

    def handle(self, line: bytes) -> None:
        """Run one line and send its one reply."""
        try:
            command, argument = self._commands.parse(wire.decode(line))
            self.answer(command.handler(self, argument))
        except Refusal as refusal:
            self.answer(refusal)
        except Exception:
            log.failure("A command failed")
            self.answer(Refusal("internal", "The server failed at that. Tell its operator."))

    def answer(self, message: Reply | Refusal) -> None:
        self._link.send_reply(self.encode(message))
        if self.quitting:
            self._link.hang_up()

    def dismiss(self, reason: str) -> None:
        """Say why the connection is about to close, and close it."""
        self._link.send_push(self.encode(Push("closing", reason)))
        self._link.hang_up()
