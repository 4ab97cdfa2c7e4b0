"""The state of one connection, and what happens to each line that it sends.

A client is sent *replies*, one for each line, and *pushes*: news that it did not ask for, such as
another player's move. The `Dispatcher` encodes both, and writes them to the connection.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from twisted.internet.defer import Deferred

from tlm.games.game import SUBMIT
from tlm.games.match.rules import SoloMatch
from tlm.games.match.wording import solo_state
from tlm.messages import Push, Refusal, Reply
from tlm.meters import Meters
from tlm.net.connection import Connection
from tlm.notifications.subscriptions import Subscriptions
from tlm.ratelimit import TokenBucket
from tlm.rooms.interfaces import Answer, JoinRequest, RoomHandle, awaited
from tlm.session import guesses
from tlm.session.command import Command, CommandTable, Permission
from tlm.session.dispatch import Dispatcher, as_refusal
from tlm.session.encoding import decode
from tlm.session.sololog import SoloLog
from tlm.store.database import StoreRefusal


@dataclass(eq=False)
class Player:
    """Someone with a name. A player outlasts a connection, and has at most one at a time."""

    id: str
    name: str
    token: str  # Only ever in memory: the store has its hash. Empty once it is revoked.
    solo: SoloLog
    is_loaded: bool = True  # False while `solo` and `ignored` are being read from the store.
    session: "Session | None" = None
    registered: bool = False
    is_bot: bool = False
    ignored: dict[str, str] = field(default_factory=dict)  # Names by id.


class Session:
    """One client: their solo game, their name and room if they have any, and what they may do."""

    def __init__(
        self,
        connection: Connection,
        commands: CommandTable["Session"],
        meters: Meters | None = None,
        on_outcome_unknown: Callable[["Session"], object] = lambda session: None,
        on_close: Callable[["Session"], object] = lambda session: None,
    ) -> None:
        self.connection = connection
        self.commands = commands
        self.dispatcher = Dispatcher(connection, meters)
        # The score lives here and nowhere shared, so two players' scores cannot mix.
        self.match = SoloMatch()
        self.player: Player | None = None
        self.room: RoomHandle | None = None
        self.host: str | None = None  # The client's address.
        self.origin: str | None = None  # That address as the per-address limits count it.
        self.admitted = False  # It has given the server's password, or there is none.
        self.operator = False
        # It has given its player's password. A token alone is not enough to change that password.
        self.gave_password = False
        self.reloading = False  # Its player is being read from the store again.
        self.chat_limit: TokenBucket | None = None
        self.subscriptions: Subscriptions | None = None
        self._on_outcome_unknown, self._on_close = on_outcome_unknown, on_close
        self._needs_refresh = False  # The client does not know whether its last move counted.
        # In a game where a bare word is a guess: the current line, and whether it was taken as one.
        self._possible_guess: tuple[str, bool] | None = None

    def handle_line(self, line: bytes) -> Deferred[None] | None:
        """Run one line and send its reply.

        If that must wait, return a Deferred that fires once sent.
        """
        try:
            command, argument = self._parse(decode(line))
            self.dispatcher.begin(command.name)
            if command.needs_check:  # Only a room's host, or the operator, may use it.
                self._check_permission(command)
            command.check(argument)
            if command.costly:  # It takes milliseconds, so quicker commands go first.
                answer: Answer = self._run_in_turn(command, argument)
            else:
                answer = command.handler(self, argument)
        except Exception as error:
            self.answer(as_refusal(error))
            return None
        if isinstance(answer, Reply):
            self.answer(answer)
            return None
        return self.dispatcher.wait_for(answer, self.answer)

    def _parse(self, typed: str) -> tuple[Command["Session"], str]:
        room, player = self.room, self.player
        if not self.admitted:
            # Nothing is echoed here, because an unknown command may be the password, typed alone.
            with suppress(Refusal):
                command, argument = self.commands.parse(typed)
                if command.permission is Permission.BEFORE_PASSWORD:
                    return command, argument
            raise Refusal(
                "password_required",
                "This server has a password. Type PASSWORD, a space, and then the password.",
            )
        if self.reloading and self.commands.parse(typed)[0].name not in ("HELP", "MODE", "PING"):
            raise StoreRefusal("the database is unavailable")
        if room and player and not self.dispatcher.json and guesses.are_accepted(room, player.id):
            is_guess = guesses.is_guess(typed, room.game, self.commands.commands)
            self._possible_guess = typed, is_guess
            typed = f"{SUBMIT.name} {typed}" if is_guess else typed
        return self.commands.parse(typed, room.game if room else None)

    def _check_permission(self, command: Command["Session"]) -> None:
        if command.permission is Permission.HOST:
            room, player = self.require_room()
            room.check_host(player.id, f"use {command.name}")
        elif not self.operator:
            raise Refusal(
                "not_operator", f"Only the operator can {command.name}, after ADMIN with the token."
            )

    async def _run_in_turn(self, command: Command["Session"], argument: str) -> Reply:
        await self.connection.wait_turn()
        return await awaited(command.handler(self, argument))

    def answer(self, message: Reply | Refusal) -> None:
        if self._possible_guess is not None:
            (typed, was_guess), self._possible_guess = self._possible_guess, None
            message = guesses.with_reminder(message, typed, was_guess, self.commands.commands)
        self.dispatcher.reply(message)
        if isinstance(message, Refusal) and message.code == "outcome_unknown":
            self._needs_refresh = True  # The database or a node went away in mid-commit.
            self._on_outcome_unknown(self)

    # For the commands.

    def require_name(self) -> Player:
        if self.player is None:
            raise Refusal("no_name", "You have no name yet. Take one, as in NAME Ann, or LOGIN.")
        return self.player

    def require_room(self) -> tuple[RoomHandle, Player]:
        if self.room is None or self.player is None:
            raise Refusal(
                "not_in_room",
                "You are not in a room. Open one with NEW, or see ROOMS and JOIN one.",
            )
        return self.room, self.player

    def request_for(self, player: Player) -> JoinRequest:
        return JoinRequest(player.id, player.name, self, is_bot=player.is_bot)

    def solo_state(self) -> Reply:
        return solo_state(self.match, self.player.name if self.player else None)

    def state(self) -> Answer:
        return self.room.glance(self.player.id) if self.room and self.player else self.solo_state()

    def subscribe(self, subscriptions: Subscriptions | None) -> None:
        if self.subscriptions:
            self.subscriptions.subscribers.discard(self)
        self.subscriptions = subscriptions
        if subscriptions:
            subscriptions.subscribers.add(self)

    # The `Listener` interface, which rooms call.

    @property
    def wants_views(self) -> bool:
        return self.dispatcher.json

    def push(self, push: Push) -> None:
        self._needs_refresh &= push.event != "refresh"
        if not (push.speaker and self.player and push.speaker in self.player.ignored):
            self.dispatcher.push(push)
        elif "view" in push.fields:  # A program needs every change to its view.
            self.dispatcher.push(push.muted())

    def hold_pushes(self) -> None:
        self.dispatcher.hold_pushes()

    def entered(self, room: RoomHandle) -> None:
        self.room = room

    def left(self) -> None:
        self.room = None
        if self._needs_refresh:
            state = self.solo_state()
            self.push(Push("refresh", state.text, state.fields))

    # Closing. A command that is under way is finished first, so that its outcome is known.

    def dismiss(self, reason: str, text: str) -> None:
        """Say why the connection is about to close, and close it."""

        def say_goodbye() -> None:
            self.push(Push("closing", text, {"reason": reason}))
            self.connection.close()

        self.dispatcher.when_idle(say_goodbye)

    def close(self) -> None:
        """The connection has closed."""
        self.subscribe(None)
        self.dispatcher.when_idle(lambda: self._on_close(self))
