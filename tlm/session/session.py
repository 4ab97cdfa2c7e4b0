"""The state of one connection: who it is, where it is, and the command it is running."""

from collections.abc import Awaitable
from typing import TYPE_CHECKING, Protocol

from twisted.internet.defer import Deferred
from twisted.logger import Logger

from tlm.messages import Push, Refusal, Reply
from tlm.rooms.room import Room
from tlm.rooms.solo import SoloGame
from tlm.session import guesses, wire
from tlm.session.roster import Player
from tlm.session.table import Command
from tlm.throttle import Throttle

if TYPE_CHECKING:
    from tlm.session.world import World

log = Logger()

CHAT_BURST = 10
CHATS_PER_SECOND = 1


class Link(Protocol):
    """What a session needs of its connection."""

    def send_reply(self, data: bytes) -> None: ...
    def send_push(self, data: bytes) -> None: ...
    def wait_turn(self) -> Deferred[None]: ...
    def hang_up(self) -> None: ...


class Session:
    def __init__(self, link: Link, world: "World") -> None:
        self._link = link
        self.world = world
        # The score lives here and nowhere shared, so two players' scores cannot mix.
        self.solo = SoloGame(world.venue)
        self.player: Player | None = None
        self.room: Room | None = None
        self.origin: str | None = None
        self._chat: Throttle | None = None
        self.json = False
        self.quitting = False
        self._typed_among_guesses: str | None = None
        self._held: list[Push] | None = None  # For as long as one commit takes.
        self._idle: list[Deferred[None]] | None = None  # While a command runs: who awaits its end.

    # Commands.

    def handle(self, line: bytes) -> Deferred[None] | None:
        """Run one line and send its one reply: now, or by the time that the result fires."""
        try:
            typed = wire.decode(line)
            if self.room is not None and self._takes_guesses(self.room):
                self._typed_among_guesses = typed
                typed = f"SUBMIT {typed}" if guesses.is_guess(typed) else typed
            command, argument = self.world.commands.parse(typed)
            outcome: Reply | Awaitable[Reply]
            if command.costly:
                outcome = self._in_turn(command, argument)
            else:
                outcome = command.handler(self, argument)
        except Exception as error:
            self.answer(_as_refusal(error))
            return None
        if isinstance(outcome, Reply):
            self.answer(outcome)
            return None
        self._idle = []
        return Deferred.fromCoroutine(self._finish(outcome))

    def _takes_guesses(self, room: Room) -> bool:
        assert self.player is not None
        return not self.json and guesses.are_taken(room.table, self.player.id)

    async def _in_turn(self, command: "Command[Session]", argument: str) -> Reply:
        await self._link.wait_turn()
        outcome = command.handler(self, argument)
        return outcome if isinstance(outcome, Reply) else await outcome

    async def _finish(self, outcome: Awaitable[Reply]) -> None:
        message: Reply | Refusal
        try:
            message = await outcome
        except Exception as error:
            message = _as_refusal(error)
        waiting, self._idle = self._idle or [], None
        self.answer(message)
        for waiter in waiting:
            waiter.callback(None)

    def answer(self, message: Reply | Refusal) -> None:
        if (typed := self._typed_among_guesses) is not None:
            self._typed_among_guesses = None
            is_command = typed.upper() in self.world.commands.commands
            message = guesses.with_reminder(message, typed, is_command)
        self._link.send_reply(wire.as_json(message) if self.json else wire.as_text(message))
        if self._held is not None:
            held, self._held = self._held, None
            for push in held:
                self.push(push)
        if self.quitting:
            self._link.hang_up()

    def _when_idle(self) -> Deferred[None]:
        idle: Deferred[None] = Deferred()
        if self._idle is None:
            idle.callback(None)
        else:
            self._idle.append(idle)
        return idle

    def spend_chat(self) -> None:
        now = self.world.venue.clock.seconds()
        self._chat = self._chat or Throttle(CHATS_PER_SECOND, CHAT_BURST)
        if self._chat.wait(now):
            raise Refusal(
                "chat_flood", "You are chatting too fast, so that was not sent. Wait a bit."
            )
        self._chat.spend(now)

    # As a room's listener.

    def push(self, push: Push) -> None:
        if self._held is not None:
            self._held.append(push)
        elif self.json:
            self._link.send_push(wire.as_json(push))
        elif push.text and not push.redundant:
            self._link.send_push(wire.as_text(push))

    def hold_pushes(self) -> None:
        self._held = self._held or []

    def show_in(self, room: Room) -> None:
        self.room = room

    def show_out(self) -> None:
        self.room = None

    # Identity.

    def become(self, player: Player) -> None:
        assert player.solo is not None
        self.player, self.solo = player, player.solo
        player.session, player.solo.owner = self, player.id

    def let_go(self, succeeded: bool = False) -> None:
        """Stop being this player. If another session takes over, the room sees no gap."""
        player, room = self.player, self.room
        if player is None:
            return
        self.player = self.room = player.session = None
        self.solo = SoloGame(self.world.venue)
        if room is not None and not (succeeded and player.id in room.table.people):
            room.drop(player.id)
        self.world.roster.touch(player)

    # Ending. A command that is under way is finished first, so that its outcome is never in doubt.

    def dismiss(self, reason: str) -> None:
        """Say why the connection is about to close, and close it."""
        self._when_idle().addCallback(lambda _: self._say_goodbye(reason))

    def give_way(self, player: Player) -> Deferred[None]:
        """Another connection has resumed this player."""

        def go(_: None) -> None:
            if self.player is player:
                self.let_go(succeeded=True)
                self._say_goodbye("You resumed on another connection, so this one is closing.")

        return self._when_idle().addCallback(go)

    def _say_goodbye(self, reason: str) -> None:
        self.push(Push("closing", reason))
        self._link.hang_up()

    def close(self) -> None:
        """The connection is gone."""
        self._when_idle().addCallback(lambda _: self.let_go())


def _as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    log.failure("A command failed")
    return Refusal("internal", "The server failed at that. Tell its operator.")
