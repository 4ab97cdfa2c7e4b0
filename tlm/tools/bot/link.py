"""The runner's connection to a server, in JSON mode."""

import json
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from twisted.internet.defer import Deferred, succeed

from tlm.client.connection import Address, ServerConnection, connect
from tlm.messages import Fields
from tlm.tools.console import Failure

REPLY_SECONDS = 30  # After that, the connection is taken to be dead.
LOST: Fields = {"ok": False, "error": "disconnected", "text": "Error: The connection was lost."}
# After these refusals, the same command may work later.
TEMPORARY = (
    *("disconnected", "store_unavailable", "room_unavailable", "outcome_unknown", "internal"),
    *("busy", "too_many_guesses", "too_many_rooms", "too_many_changes", "over_quota"),
)


class TryLater(Exception):
    """A command failed for a reason that may pass."""


def reason(refusal: Fields) -> str:
    return str(refusal["text"]).removeprefix("Error: ")


def require(reply: Fields) -> Fields:
    """The reply, if its command worked."""
    if not reply["ok"]:
        raise (TryLater if reply["error"] in TEMPORARY else Failure)(reason(reply))
    return reply


class Link:
    """Matches replies to commands, and passes on every message in order."""

    def __init__(
        self,
        reactor: Any,
        connection: ServerConnection,
        on_message: Callable[[Fields], None],
        on_change: Callable[[], None],
    ) -> None:
        self.is_open = True
        self.sent_at: float = reactor.seconds()
        self._reactor, self._connection = reactor, connection
        self._on_message, self._on_change = on_message, on_change
        self._waiting: deque[tuple[Deferred[Fields], Any]] = deque()  # Each with its timer.
        connection.listener = self

    def send(self, line: str) -> Deferred[Fields]:
        """Send a command now. The result is its reply, or LOST."""
        if not self.is_open:
            return succeed(LOST)
        reply: Deferred[Fields] = Deferred()
        self._waiting.append((reply, self._reactor.callLater(REPLY_SECONDS, self.close)))
        self.sent_at = self._reactor.seconds()
        self._connection.sendLine(line.encode(errors="replace"))
        return reply

    def close(self) -> None:
        self._connection.transport.abortConnection()

    def _answer(self, message: Fields) -> None:
        reply, timer = self._waiting.popleft()
        if timer.active():
            timer.cancel()
        if not reply.called:  # It may have been cancelled.
            reply.callback(message)

    def line_received(self, line: str) -> None:
        if (message := _read(line)) is None:
            self.close()
            return
        self._on_message(message)
        if "ok" in message and self._waiting:
            self._answer(message)

    def line_stalled(self, start: str, is_last: bool) -> None:
        """Only whole lines matter here."""

    def read_finished(self) -> None:
        self._on_change()

    def server_closed(self) -> None:
        self.is_open = False
        while self._waiting:
            self._answer(LOST)
        self._on_change()


def _read(line: str) -> Fields | None:
    with suppress(ValueError):
        if isinstance(message := json.loads(line), dict):
            return message
    return None


async def connect_in_json(reactor: Any, address: Address) -> ServerConnection:
    connection = await connect(reactor, address)
    if not (_read(await connection.request("MODE JSON")) or {}).get("ok"):
        raise connection.abort(f"{address.host} port {address.port} is not a tlm game server.")
    return connection
