"""What a check of a client works with: its keyboard, its screen and its connection."""

import os
from typing import Any

from twisted.internet.task import deferLater

from tlm.tools.check.peer import Peer, Transcript, excerpt
from tlm.tools.check.program import Program
from tlm.tools.check.results import Failed

PATIENCE = 2
PAUSE = 0.2


class Script:
    """One run of the client. The checker types its input, reads its output and acts as server."""

    def __init__(self, clock: Any, program: Program, peer: Peer, stdin: int, greets: bool) -> None:
        self._clock, self.program, self._peer = clock, program, peer
        self._stdin: int | None = stdin
        self.greets = greets  # Whether the client needs a greeting before it sends anything.
        self.transcript = Transcript()
        self._shown = 0  # How many bytes of its output are in the transcript.

    def _note(self, event: str, data: bytes | None = None) -> None:
        if output := bytes(self.program.output.data[self._shown :]):
            self._shown += len(output)
            self.transcript.add("it printed", output.replace(b"\r\n", b"\n"))
        if event:
            self.transcript.add(event, data)

    def evidence(self) -> str:
        self._note("")
        end = "" if self.program.status is None else f"\nIt {self.program.describe_end()}."
        return f"{self.transcript}{end}".strip("\n")

    async def pause(self) -> None:
        await deferLater(self._clock, PAUSE)

    def type(self, *lines: str) -> None:
        data = "".join(f"{line}\n" for line in lines).encode()
        self._note("typed", data)
        assert self._stdin is not None
        os.write(self._stdin, data)  # It is far less than a pipe holds, so this cannot block.

    def end_input(self) -> None:
        if self._stdin is not None:
            self._note("end of input")
            os.close(self._stdin)
            self._stdin = None

    def send(self, data: bytes) -> None:
        self._note("we sent", data)
        self._peer.transport.write(data)

    def close(self) -> None:
        self._note("we closed the connection")
        self._peer.transport.loseConnection()

    @property
    def has_stopped_sending(self) -> bool:
        return self._peer.inbox.ended

    async def has_spoken(self, seconds: float = PATIENCE) -> bool:
        return await self._peer.inbox.wait_until(lambda: self._peer.inbox.data, seconds)

    async def receive(self, seconds: float = PATIENCE) -> bytes:
        """The client's next line, or if no newline comes, whatever has arrived after a pause."""
        inbox = self._peer.inbox
        if await inbox.wait_until(lambda: inbox.data.strip(b"\0"), seconds):
            await inbox.wait_until(lambda: b"\n" in inbox.data, PAUSE)
        line = bytes(inbox.data[: inbox.data.find(b"\n") + 1 or None])
        del inbox.data[: len(line)]
        if line:
            self._note("it sent", line)
        return line

    async def expect_command(self, typed: str) -> bytes:
        line = await self.receive()
        if line.strip(b"\0\r\n").lower() != typed.lower().encode():
            got = excerpt(line) if line else "nothing"
            raise Failed(f"Expected the client to send {excerpt(typed.encode())}, but got {got}.")
        return line

    async def shows(self, text: bytes) -> bool:
        output = self.program.output
        return await output.wait_until(lambda: text in output.data, PATIENCE)

    async def expect_shown(self, text: bytes) -> None:
        if not await self.shows(text):
            raise Failed(f"Expected the client to show {excerpt(text)}.")

    async def exchange(self, typed: str, reply: bytes) -> None:
        self.type(typed)
        await self.expect_command(typed)
        self.send(reply + b"\n")
        await self.expect_shown(reply)

    async def begin(self) -> None:
        await self.exchange("SET ate", b'Substring set to "ate"')

    async def expect_end(self, when: str) -> None:
        if not await self.program.wait(PATIENCE):
            raise Failed(f"Expected the client to end {when}, but it is still running.")
        if self.program.crashed or b"Traceback (most recent" in self.program.output.data:
            raise Failed(f"Expected the client to end {when}, but it crashed.")
