"""One reply to each line, in order, and before the pushes that the line causes."""

from collections.abc import Awaitable
from contextlib import suppress
from typing import Any, Protocol

from twisted.internet.defer import Deferred, ensureDeferred
from twisted.logger import Logger
from twisted.python.failure import Failure

from tlm.addresses import origin_of
from tlm.messages import Push, Refusal, Reply
from tlm.notifications.subscriptions import Subscriptions
from tlm.session import wire
from tlm.session.door import Door
from tlm.session.table import Command, CommandTable, Permission

log = Logger()

_ANYONE = Permission.ANYONE  # Looking it up is slow.


class Link(Protocol):
    """What a conversation needs of its connection."""

    def send_reply(self, data: bytes) -> None: ...
    def send_push(self, data: bytes) -> None: ...
    def wait_turn(self) -> Deferred[None]: ...
    def hang_up(self) -> None: ...


class Conversation:
    def __init__(self, link: Link, commands: CommandTable[Any], door: Door) -> None:
        self._link = link
        self.commands = commands
        self.door = door
        door.conversations.add(self)
        self.host: str | None = None
        self.origin: str | None = None
        self.admitted = not door.is_locked
        self.operator = False
        self.json = False
        self.quitting = False
        self._relay: Subscriptions | None = None
        self._held: list[Push] | None = None  # For as long as one commit takes.
        self._idle: list[Deferred[None]] | None = None  # While a command runs: who awaits its end.

        self._metered: tuple[str, float] | None = None  # The command that runs, and since when.

    @property
    def may_idle(self) -> bool:
        return self._relay is not None and self.admitted

    def arrive(self, host: str | None) -> None:
        self.host, self.origin = host, origin_of(host)
        self.door.check_address(host)

    def handle(self, line: bytes) -> Deferred[None] | None:
        """Run one line and send its one reply: now, or by the time that the result fires."""
        outcome: Reply | Awaitable[Reply]
        try:
            command, argument = self.parse(wire.decode(line))
            if self.door.meters:
                self._metered = command.name, self.door.clock.seconds()
            if command.permission is not _ANYONE:
                self.check_permission(command)
            command.check(argument)
            if command.costly:
                outcome = self._in_turn(command, argument)
            else:
                outcome = command.handler(self, argument)
        except Refusal as refusal:
            self.answer(refusal)
            return None
        except Exception:
            self.answer(_as_refusal(Failure()))
            return None
        if isinstance(outcome, Reply):
            self.answer(outcome)
            return None
        self._idle = []
        return ensureDeferred(outcome).addBoth(self._finish)  # type: ignore[arg-type]

    def parse(self, typed: str) -> tuple[Command[Any], str]:
        if self.admitted:
            return self.commands.parse(typed)
        # Nothing is echoed here: an unknown command may be the password, typed alone.
        with suppress(Refusal):
            command, argument = self.commands.parse(typed)
            if command.permission is Permission.STRANGER:
                return command, argument
        raise Refusal(
            "password_required", "This server has a password. Type PASSWORD, a space, and then it."
        )

    def check_permission(self, command: Command[Any]) -> None:
        if command.permission is Permission.OPERATOR and not self.operator:
            raise Refusal(
                "not_operator", f"Only the operator can {command.name}, after ADMIN with the token."
            )

    def wait_turn(self) -> Deferred[None]:
        return self._link.wait_turn()

    async def _in_turn(self, command: Command[Any], argument: str) -> Reply:
        await self.wait_turn()
        outcome = command.handler(self, argument)
        return outcome if isinstance(outcome, Reply) else await outcome

    def _finish(self, outcome: Reply | Failure) -> None:
        message = _as_refusal(outcome) if isinstance(outcome, Failure) else outcome
        waiting, self._idle = self._idle or [], None
        self.answer(message)
        for waiter in waiting:
            waiter.callback(None)

    def answer(self, message: Reply | Refusal) -> None:
        data = wire.as_json(message) if self.json else wire.as_text(message)
        if self._held is not None:  # They follow in the same packet.
            data += b"".join(map(self._encode, self._held))
            self._held = None
        self._link.send_reply(data)
        if meters := self.door.meters:
            if isinstance(message, Refusal):
                meters.refusals[message.code] += 1
            if self._metered:
                (name, since), self._metered = self._metered, None
                meters.commands[name].add(self.door.clock.seconds() - since)
        if self.quitting:
            self._link.hang_up()

    # Pushes.

    def push(self, push: Push) -> None:
        if self._held is not None:
            self._held.append(push)
        elif data := self._encode(push):
            self._link.send_push(data)

    def _encode(self, push: Push) -> bytes:
        if self.json:
            return wire.as_json(push)
        return wire.as_text(push) if push.text and not push.redundant else b""

    def hold_pushes(self) -> None:
        self._held = self._held or []

    def subscribe(self, relay: Subscriptions) -> None:
        self._relay = relay
        relay.subscribers.add(self)

    def unsubscribe(self) -> None:
        if self._relay is not None:
            self._relay.subscribers.discard(self)
            self._relay = None

    # Ending. A command that is under way is finished first, so that its outcome is never in doubt.

    def when_idle(self) -> Deferred[None]:
        idle: Deferred[None] = Deferred()
        if self._idle is None:
            idle.callback(None)
        else:
            self._idle.append(idle)
        return idle

    def dismiss(self, reason: str, text: str) -> None:
        """Say why the connection is about to close, and close it."""

        def say_goodbye(_: None) -> None:
            self.push(Push("closing", text, {"reason": reason}))
            self._link.hang_up()

        self.when_idle().addCallback(say_goodbye)

    def close(self) -> None:
        """The connection is gone."""
        self.unsubscribe()
        self.door.conversations.discard(self)


async def _password(conversation: Conversation, given: str) -> Reply:
    await conversation.door.check_password(given, conversation.host)
    conversation.admitted = True
    locked = conversation.door.is_locked
    return Reply("Welcome. HELP lists the commands." if locked else "No password is needed here.")


PASSWORD: Command[Any] = Command(
    "PASSWORD",
    "secret",
    "get in, if the server has a password",
    _password,
    "PASSWORD open sesame",
    permission=Permission.STRANGER,
)


def _as_refusal(failure: Failure) -> Refusal:
    if isinstance(failure.value, Refusal):
        return failure.value
    log.failure("A command failed", failure)
    return Refusal("internal", "The server failed at that. Tell its operator.")
