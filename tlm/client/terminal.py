"""The full terminal client: joins the flow to the screen, and keeps it connected."""

import asyncio
import json
import random
from contextlib import suppress
from pathlib import Path
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.task import LoopingCall, deferLater

from tlm.client import drawing, plain, shorthand
from tlm.client.asking import Question
from tlm.client.flow import Flow
from tlm.client.greeting import Greeting
from tlm.client.screen import Screen
from tlm.client.server import Address, CannotConnect, Ending, ServerConnection
from tlm.client.tokens import TokenFile

FIRST_RETRY = 0.5
LONGEST_RETRY = 10
PING_SECONDS = 20  # In a room, where the server would not close a quiet connection anyway.


async def _greet(reactor: Any, address: Address) -> tuple[Greeting, bool]:
    """Connect, and learn whether the server has a JSON mode."""
    greeting = await Greeting.open(reactor, address)
    reply = await greeting.ask("MODE JSON")
    with suppress(ValueError, TypeError, LookupError):
        return greeting, json.loads(reply)["ok"] is True
    return greeting, False


async def play(reactor: Any, address: Address) -> Ending:
    greeting, has_json = await _greet(reactor, address)
    if has_json:
        return await Terminal(reactor, address).run(greeting.server)
    return await plain.carry_on(reactor, greeting)


class Terminal:
    def __init__(self, reactor: Any, address: Address) -> None:
        self._reactor = reactor
        self._address = address
        self._tokens = TokenFile(address.host, address.port)
        self._flow = Flow(self, self._tokens.token, address.password)
        self._screen = Screen(
            self._draw, self._complete, self._flow.typed, self._leave, self._question
        )
        self._ended: asyncio.Future[None] = asyncio.get_event_loop().create_future()
        self._ending = Ending(0)
        self._newcomer = not self._tokens.token
        self._heard_at = self._viewed_at = 0.0
        self._retry = FIRST_RETRY

    async def run(self, server: ServerConnection) -> Ending:
        if self._tokens.problem:
            self.say("own", self._tokens.problem)
        self._attach(server)
        LoopingCall(self._check_pulse).start(PING_SECONDS, now=False)
        done: Deferred[None] = Deferred()

        def on_signal() -> Deferred[None]:
            self.finish(plain.INTERRUPTED)
            return done  # The reactor waits until the terminal is restored.

        self._reactor.addSystemEventTrigger("before", "shutdown", on_signal)
        try:
            with suppress(EOFError):  # The terminal has gone.
                await Deferred.fromFuture(asyncio.ensure_future(self._screen.run(self._ended)))
        finally:
            self._reactor.callLater(0, done.callback, None)
        if not self._ending.complaint:
            print("Connection closed.")
        return self._ending

    def _attach(self, server: ServerConnection) -> None:
        self._server = server
        server.reader = self
        self._heard_at = self._reactor.seconds()
        self._flow.connected()

    async def _reconnect(self) -> None:
        while not self._ended.done():
            # Spread out, so that a whole class does not return in the same instant.
            await deferLater(self._reactor, self._retry * random.uniform(0.5, 1))
            self._retry = min(2 * self._retry, LONGEST_RETRY)
            try:
                greeting, has_json = await _greet(self._reactor, self._address)
            except CannotConnect as problem:
                if problem.is_ban:
                    self.finish(Ending(1, str(problem)))
                continue
            if has_json:
                self._attach(greeting.server)
                return
            greeting.server.transport.abortConnection()

    def _check_pulse(self) -> None:
        """A network that has gone sends no word of it."""
        if self._flow.is_connected and self._flow.view["room"]:
            if self._reactor.seconds() - self._heard_at > 2 * PING_SECONDS:
                self._server.transport.abortConnection()
            else:
                self._flow.ping()

    # As the connection's reader.

    def show(self, line: str) -> None:
        before = self._flow.view
        self._flow.received(line)
        self._heard_at = self._reactor.seconds()
        if self._flow.view is not before:
            self._viewed_at, self._retry = self._heard_at, FIRST_RETRY
            if self._newcomer and not before:  # Not sooner: a password may have been asked for.
                self._screen.print(drawing.welcome(self._screen.width))

    def prompt(self) -> None:
        self._screen.redraw()

    def server_closed(self) -> None:
        if not self._ended.done() and self._flow.lost():
            Deferred.fromCoroutine(self._reconnect())

    # As the flow's desk.

    def send(self, line: str) -> None:
        self._server.sendLine(line.encode(errors="replace"))

    def say(self, kind: str, text: str) -> None:
        self._screen.print(drawing.message(kind, text, self._screen.width))

    def keep_token(self, token: str) -> None:
        self._tokens.save(token)

    def save(self, path: str, text: str) -> None:
        try:
            with Path(path).expanduser().open("xb") as file:
                file.write(text.encode(errors="replace"))
        except FileExistsError:
            self.say("own", f"{path} exists already, and is left as it was. Choose another name.")
        except (OSError, ValueError, RuntimeError) as error:
            self.say("own", f"Cannot save: {error}")
        else:
            self.say("own", f"Saved as {path}.")

    def redial(self) -> None:
        self._server.transport.abortConnection()

    def finish(self, ending: Ending) -> None:
        if not self._ended.done():
            self._ending = ending
            self._ended.set_result(None)

    # For the screen.

    def _draw(self, width: int) -> list[drawing.Line]:
        view = self._flow.view
        left = view.get("seconds_left")
        if left is not None:
            left -= self._reactor.seconds() - self._viewed_at
        try:
            lines = [*drawing.panel(view, width), drawing.status(self._flow.state, view, left)]
        except (LookupError, TypeError, ValueError):  # From a server that we do not understand.
            lines = [[("class:status", " STATE shows the game ")]]
        # A rule of the full width would wrap when the window shrinks, and leave litter behind.
        return [[("class:faint", "─" * 24)], *drawing.fitted(lines, width)]

    def _complete(self, before: str) -> list[str]:
        return shorthand.completions(before, self._flow.view, self._flow.commands, self._flow.games)

    def _question(self) -> Question | None:
        return self._flow.asking.question if self._flow.asking else None

    def _leave(self) -> None:
        if self._tokens.token and not self._tokens.problem:
            self.say("own", "Your name is kept. Run the client again to come back to your game.")
        self.finish(Ending(0))
