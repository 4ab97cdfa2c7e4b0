"""The full-screen client. It joins the connection, the state machine and the screen."""

import asyncio
import json
import random
from contextlib import suppress
from pathlib import Path
from typing import Any

from twisted.application.internet import ClientService
from twisted.internet.defer import Deferred
from twisted.internet.protocol import Factory
from twisted.internet.task import LoopingCall

from tlm.background import in_background
from tlm.client import render, stdio
from tlm.client.connection import INTERRUPTED, CannotConnect, Exit, ServerConnection, endpoint_for
from tlm.client.input import completions
from tlm.client.prompts import Question
from tlm.client.screen import Screen
from tlm.client.state_machine import StateMachine
from tlm.client.tokens import TokenFiles

FIRST_RETRY = 0.5
LONGEST_RETRY = 10
PING_SECONDS = 20  # Only in a room. Elsewhere, pings would defeat the server's idle timeout.


async def play(reactor: Any, server: ServerConnection) -> Exit:
    if await server.may_be_tlm() and await _enter_json_mode(server):
        return await TerminalClient(reactor, server).run()
    return await stdio.play(reactor, server)


async def _enter_json_mode(server: ServerConnection) -> bool:
    reply = await server.request("MODE JSON PATCH")
    if "is no mode" in reply:  # A release from before patches says this.
        reply = await server.request("MODE JSON")
    with suppress(ValueError, TypeError, LookupError):
        return json.loads(reply)["ok"] is True
    return False


class TerminalClient:
    """Does the state machine's I/O, and reconnects when the connection is lost."""

    def __init__(self, reactor: Any, server: ServerConnection) -> None:
        address = server.address
        self._reactor = reactor
        self._server = server
        self._tokens = TokenFiles(address.host, address.port)
        self._machine = StateMachine(self, self._tokens, address.password)
        self._screen = Screen(
            self._draw, self._complete, self._machine.typed, self._on_exit_key, self._question
        )
        factory = Factory.forProtocol(self._build_connection)
        self._service = ClientService(endpoint_for(reactor, address), factory, self._delay, reactor)
        self._ended: asyncio.Future[Exit] = asyncio.get_event_loop().create_future()
        self._shown_problem = ""
        self._last_line_at = self._last_view_at = 0.0
        self._backoff = FIRST_RETRY

    async def run(self) -> Exit:
        self._machine.identity.offer_saved_players()
        self._attach(self._server)
        in_background("The heartbeat", LoopingCall(self._heartbeat).start(PING_SECONDS, now=False))
        restored: Deferred[None] = Deferred()

        def on_shutdown() -> Deferred[None]:
            self.finish(INTERRUPTED)
            return restored  # The reactor waits until the terminal is restored.

        self._reactor.addSystemEventTrigger("before", "shutdown", on_shutdown)
        try:
            with suppress(EOFError):  # The terminal was closed.
                await Deferred.fromFuture(asyncio.ensure_future(self._screen.run(self._ended)))
        finally:
            self._service.stopService()
            self._reactor.callLater(0, restored.callback, None)
        result = self._ended.result() if self._ended.done() else Exit(0)
        if not result.message:
            print("Connection closed.")
        return result

    def _attach(self, server: ServerConnection) -> None:
        self._server = server
        server.listener = self
        self._last_line_at = self._reactor.seconds()
        self._machine.connected()

    def _delay(self, attempt: int = 0) -> float:
        """The retry policy: exponential backoff, with jitter so that clients return spread out."""
        # `attempt` is not used, because it restarts when a full server accepts and then closes.
        delay, self._backoff = self._backoff, min(2 * self._backoff, LONGEST_RETRY)
        return delay * random.uniform(0.5, 1)

    def _build_connection(self) -> ServerConnection:
        # ClientService's prepareConnection cannot cope with a connection that is lost meanwhile.
        server = ServerConnection(self._reactor, self._server.address)
        in_background("Reconnecting", self._prepare(server))
        return server

    async def _prepare(self, server: ServerConnection) -> None:
        """Attach a new connection, or drop it so that the service tries again."""
        try:
            await server.wait_until_open()
            if await _enter_json_mode(server):
                self._attach(server)
            else:
                server.transport.abortConnection()
        except CannotConnect as problem:
            if problem.is_ban:
                self.finish(Exit(1, str(problem)))

    def _heartbeat(self) -> None:
        """Detect a dead connection, which TCP does not report while nothing is sent."""
        if self._machine.is_connected and self._machine.view["room"]:
            if self._reactor.seconds() - self._last_line_at > 2 * PING_SECONDS:
                self.reconnect()
            else:
                self._machine.ping()

    # The connection's Listener.

    def line_received(self, line: str) -> None:
        before = self._machine.view
        self._machine.received(line)
        self._last_line_at = self._reactor.seconds()
        if self._machine.view is not before:
            self._last_view_at, self._backoff = self._last_line_at, FIRST_RETRY
            # The first view follows the questions, so by now it is known who is playing.
            if not before and not self._machine.identity.player.token:
                self._screen.print(render.welcome(self._machine.games, self._screen.width))

    def line_stalled(self, start: str, is_last: bool) -> None:
        """Ignore an unfinished line, which is an incomplete JSON object."""

    def read_finished(self) -> None:
        if self._tokens.problem != self._shown_problem:
            self._shown_problem = self._tokens.problem
            self.display(self._shown_problem)
        self._screen.redraw()

    def server_closed(self) -> None:
        # The service takes over when the first connection is lost, and makes all the later ones.
        if not self._ended.done() and self._machine.lost() and not self._service.running:
            self._reactor.callLater(self._delay(), self._service.startService)

    # The state machine's Effects.

    def send(self, line: str) -> None:
        self._server.sendLine(line.encode(errors="replace"))

    def display(self, text: str, kind: str = "notice") -> None:
        self._screen.print(render.message(kind, text, self._screen.width))

    def save_file(self, path: str, text: str) -> None:
        try:
            with Path(path).expanduser().open("xb") as file:
                file.write(text.encode(errors="replace"))
        except FileExistsError:
            self.display(f"{path} exists already, and is left as it was. Choose another name.")
        except (OSError, ValueError, RuntimeError) as error:
            self.display(f"Cannot save: {error}")
        else:
            self.display(f"Saved as {path}.")

    def reconnect(self) -> None:
        self._server.transport.abortConnection()

    def finish(self, result: Exit) -> None:
        if not self._ended.done():
            self._ended.set_result(result)

    # The screen's callbacks.

    def _draw(self, width: int) -> list[render.Line]:
        machine = self._machine
        # We are waiting for the user, so show no connection status.
        if not machine.view and machine.question:
            return []
        view, game = machine.view, machine.game
        left = view.get("seconds_left")
        if left is not None and not machine.is_stalled:
            left -= self._reactor.seconds() - self._last_view_at
        try:
            lines = render.panel(view, game, width, machine.is_queued)
            lines.append(render.status(machine.state, view, game, left))
        except (LookupError, TypeError, ValueError):  # The view has an unknown format.
            lines = [[("class:status", " STATE shows the game ")]]
        # A horizontal line of the full width would wrap when the window shrinks, and leave stray
        # lines.
        return [[("class:faint", "─" * 24)], *render.wrap(lines, width)]

    def _complete(self, before: str) -> list[str]:
        games = [key.upper() for key in self._machine.games]
        return completions(before, self._machine.view, self._machine.commands, games)

    def _question(self) -> Question | None:
        return self._machine.question

    def _on_exit_key(self) -> None:
        identity = self._machine.identity
        if identity.player.name and not (identity.is_kept and self._tokens.problem):
            self.display(identity.how_to_return())
        self.finish(Exit(0))
