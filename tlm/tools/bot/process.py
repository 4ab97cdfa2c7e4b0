"""A bot's process: starting it, the lines to and from it, and ending it."""

import json
import os
import shutil
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson
from twisted.internet.protocol import ProcessProtocol

from tlm.messages import Fields, Refusal
from tlm.session import encoding
from tlm.tools.bot.wakeup import Wakeup

MAX_LINE = 512
MAX_OUTPUT = 64 * 1024  # Past this much unread output, we stop reading, so its writes block.
MAX_INPUT = 4 * 1024 * 1024  # Past this much unread input, the program counts as hung.
STOP_SECONDS = 1
SECRETS = ("TLM_PASSWORD", "TLM_BOT_PASSWORD")

# In its own process group, a program gets no Ctrl-C from the terminal, and its children can be
# killed with it. spawnProcess cannot create a group, so this script does, and then execs the
# program.
_IN_OWN_GROUP = """
import os, signal, sys
os.setpgid(0, 0)
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
try:
    os.execvp(sys.argv[1], sys.argv[1:])
except OSError as error:
    sys.exit(f"{sys.argv[1]}: {error.strerror}")
"""


class BotError(Exception):
    """A bot crashed, hung or broke a rule. The message is one line that names it."""


def check_command(name: str, command: Sequence[str]) -> None:
    if not shutil.which(command[0]):
        exists = os.sep in command[0] and Path(command[0]).exists()
        cause = "Permission denied" if exists else "No such file or directory"
        raise BotError(f"{name} could not be started: {command[0]}: {cause}.")


class BotProcess(ProcessProtocol):
    """One run of a program. It shares our standard error."""

    transport: Any

    def __init__(
        self, reactor: Any, name: str, command: Sequence[str], on_exit: Callable[[], None]
    ) -> None:
        self._reactor, self._name, self._on_exit = reactor, name, on_exit
        self._changed = Wakeup(reactor)
        self._output = b""
        self._output_ended = False
        self._backlog: int | None = None  # Bytes written since its input was last empty.
        self._ending: str | None = None  # How it ended, once it has.
        check_command(name, command)
        arguments = [sys.executable, "-I", "-S", "-c", _IN_OWN_GROUP, *command]
        env = {key: value for key, value in os.environ.items() if key not in SECRETS}
        try:
            reactor.spawnProcess(
                self, arguments[0], arguments, env, childFDs={0: "w", 1: "r", 2: 2}
            )
        except OSError as error:
            raise BotError(f"{name} could not be started: {error.strerror}.") from None

    def connectionMade(self) -> None:
        self._pid: int = self.transport.pid
        self.transport.registerProducer(self, streaming=True)

    # Twisted calls these three as the program's input fills and empties.

    def pauseProducing(self) -> None:
        self._backlog = self._backlog or 0

    def resumeProducing(self) -> None:
        self._backlog = None

    def stopProducing(self) -> None:
        self._backlog = None

    @property
    def _is_clogged(self) -> bool:
        return (self._backlog or 0) > MAX_INPUT

    def send(self, message: Fields) -> None:
        if self._ending is None and not self._is_clogged:
            line = orjson.dumps(message) + b"\n"
            if not line.isascii():  # The server escapes the rest too, for programs that read bytes.
                line = f"{json.dumps(message)}\n".encode()
            self.transport.write(line)
            if self._backlog is not None:
                self._backlog += len(line)

    def outReceived(self, data: bytes) -> None:
        self._output += data
        if len(self._output) > MAX_OUTPUT:
            self.transport.pauseProducing()
        self._changed.notify()

    def outConnectionLost(self) -> None:
        self._output_ended = True
        self._changed.notify()

    def processExited(self, reason: Any) -> None:
        self._kill_group()  # Kill any children that it has left behind.
        status = reason.value.exitCode if reason.value.signal is None else -reason.value.signal
        self._ending = f"it ended with status {status}"
        self._changed.notify()
        self._on_exit()

    def check(self) -> None:
        """Raises BotError if it can make no more moves."""
        if self._is_clogged:
            raise BotError(f"{self._name} hung: it is not reading its input.")
        if self._ending:
            raise BotError(f"{self._name} crashed: {self._ending}.")

    async def read_line(self, deadline: float) -> str | None:
        """Its next line, or None at the deadline."""
        while b"\n" not in self._output and len(self._output) <= MAX_LINE:
            if self._output_ended:
                await self._wait_for_exit()
                self.check()
                raise BotError(f"{self._name} crashed: it closed its input or output.")
            if (left := deadline - self._reactor.seconds()) <= 0:
                self.check()
                return None
            self.transport.resumeProducing()
            await self._changed.wait(left)
        if self._is_clogged:
            self.check()
        line, _, self._output = self._output.partition(b"\n")
        if len(line) > MAX_LINE:
            raise BotError(f"{self._name} sent a line over the {MAX_LINE}-byte limit.")
        try:
            return encoding.decode(line)
        except Refusal:
            raise BotError(f"{self._name} sent a line that is not UTF-8.") from None

    async def _wait_for_exit(self) -> None:
        deadline = self._reactor.seconds() + STOP_SECONDS
        while self._ending is None and (left := deadline - self._reactor.seconds()) > 0:
            await self._changed.wait(left)

    async def stop(self) -> None:
        """Close the program's input to ask it to stop, and kill it if it does not."""
        self.transport.unregisterProducer()
        self.transport.closeStdin()
        try:
            await self._wait_for_exit()
        finally:
            self.kill()

    def kill(self) -> None:
        if self._ending is None:  # Once it has ended, its process id may belong to another program.
            self._kill_group()
            with suppress(OSError):  # It may not have made its group yet.
                os.kill(self._pid, signal.SIGKILL)
        self.transport.loseConnection()

    def _kill_group(self) -> None:
        with suppress(OSError):
            os.killpg(self._pid, signal.SIGKILL)
