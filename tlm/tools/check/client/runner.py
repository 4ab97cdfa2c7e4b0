"""Runs the checks of a client, starting it anew for each."""

import os
import shlex
from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory

from twisted.internet.error import CannotListenError
from twisted.internet.protocol import Factory
from twisted.internet.task import deferLater

from tlm.tools.check.client.checks import BY_ID, CHECKS
from tlm.tools.check.client.script import Script
from tlm.tools.check.peer import LOOPBACK, Peer
from tlm.tools.check.program import POLL_SECONDS, START_SECONDS, Launcher, Program, fill_in
from tlm.tools.check.results import (
    Check,
    Failed,
    Report,
    Result,
    blocked,
    failed,
    passed,
    with_needs,
)
from tlm.tools.console import Misuse


class _ScriptedServer(Peer):
    """It can still reply after the client has closed its sending half."""

    def readConnectionLost(self) -> None:
        self.inbox.end()


class _OneClient(Factory[Peer]):
    """Keeps the first connection, and refuses any other."""

    def __init__(self, peer: Peer) -> None:
        self._peer = peer

    def buildProtocol(self, addr: object) -> Peer | None:
        return None if self._peer.connected else self._peer


class ClientRun:
    """One run of the chosen checks against one client."""

    def __init__(self, launcher: Launcher, command: str, folder: Path, port: int | None) -> None:
        self._launcher, self._command, self._folder, self._port = launcher, command, folder, port
        self._reactor = launcher.reactor
        self._greets = False
        self.start_status: int | None = None  # If it ended before it connected.

    async def run(self, chosen: Collection[str] = BY_ID) -> Report:
        results: dict[str, Result] = {}
        for check in with_needs(CHECKS, chosen):
            results[check.id] = blocked(check, results) or await self._run(check)
        notes = ["The client waits for a greeting, so it was sent one."] * self._greets
        return Report([result for result in results.values() if result.id in chosen], notes)

    async def _run(self, check: Check[Script]) -> Result:
        peer = _ScriptedServer(self._reactor)
        try:
            port = self._reactor.listenTCP(self._port or 0, _OneClient(peer), interface=LOOPBACK)
        except CannotListenError:
            raise Misuse(f"Cannot listen on port {self._port}. Stop what is using it.") from None
        with TemporaryDirectory(prefix="tlm-") as scratch:
            # Its input is a pipe, not its terminal, so that the input can end.
            os.mkfifo(pipe := Path(scratch, "input"))
            stdin = os.open(pipe, os.O_RDWR)
            command = fill_in(self._command, LOOPBACK, port.getHost().port)
            command = f"exec <{shlex.quote(str(pipe))}; {command}"
            program = self._launcher.start(command, self._folder)
            script = Script(self._reactor, program, peer, stdin, self._greets)
            try:
                await self._wait_for_connection(program, peer)
                if self._greets:
                    script.send(b"Welcome\n")
                    await script.pause()
                await check.run(script)
            except Failed as failure:
                return failed(check, failure, script.evidence())
            finally:
                self._greets = script.greets
                program.kill()
                script.end_input()
                if peer.connected:
                    peer.transport.abortConnection()
                await program.stop()
                await port.stopListening()
        return passed(check)

    async def _wait_for_connection(self, program: Program, peer: Peer) -> None:
        deadline = self._reactor.seconds() + START_SECONDS
        while not peer.connected:
            has_ended = await program.wait(0)
            await deferLater(self._reactor, POLL_SECONDS)
            if not peer.connected and (has_ended or self._reactor.seconds() > deadline):
                self.start_status = program.status
                raise Failed(
                    "Expected the client to connect, but it did not.",
                    "The command is wrong, or the client does not use the host and port that it is"
                    " given. For a client with a fixed port, give --port.",
                )
