"""The state of one connection to the game port: who it is, and where."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater

from tlm.background import RETRY_SECONDS
from tlm.games.game import SUBMIT
from tlm.messages import Push, Refusal, Reply
from tlm.ratelimit import TokenBucket
from tlm.rooms.interfaces import RoomHandle, awaited
from tlm.rooms.solo import SoloGame
from tlm.session import guesses
from tlm.session.conversation import Conversation, Link
from tlm.session.roster import Player
from tlm.session.table import Command, Permission, may_echo
from tlm.store.database import StoreRefusal

if TYPE_CHECKING:
    from tlm.session.world import World

CHAT_BURST = 10
CHATS_PER_SECOND = 1

_FAREWELLS = {
    "resumed": "You resumed on another connection, so this one is closing.",
    "banned": "The operator has banned your name.",
    "reset": "The operator has reset your password. Ask for the new one, and LOGIN.",
    "erased": "The operator has erased your name and your records.",
}


class Session(Conversation):
    def __init__(self, link: Link, world: "World") -> None:
        super().__init__(link, world.commands, world.door)
        self.world = world
        # The score lives here and nowhere shared, so two players' scores cannot mix.
        self.solo = SoloGame(world.venue)
        self.player: Player | None = None
        self.room: RoomHandle | None = None
        self.gave_password = False  # A token alone is not enough to change a password.
        self._owed_view = self._in_doubt = False
        self._chat: TokenBucket | None = None
        self._typed_among_guesses: str | None = None

    @property
    def may_idle(self) -> bool:
        return self.room is not None or super().may_idle

    @property
    def name(self) -> str:
        return self.named().name

    def named(self) -> Player:
        if self.player is None:
            raise Refusal("no_name", "You have no name yet. Take one, as in NAME Ann, or LOGIN.")
        return self.player

    def inside(self) -> tuple[RoomHandle, str]:
        if self.room is None or self.player is None:
            raise Refusal(
                "not_in_room", "You are not in a room. Open a NEW one, or JOIN one of ROOMS."
            )
        return self.room, self.player.id

    def check_permission(self, command: Command[Any]) -> None:
        super().check_permission(command)
        if command.permission is Permission.HOST:
            room, player = self.inside()
            room.check_host(player, f"use {command.name}")

    def push(self, push: Push) -> None:
        self._owed_view &= push.event != "refresh"
        if not (push.speaker and self.player and push.speaker in self.player.ignored):
            Conversation.push(self, push)

    def parse(self, typed: str) -> tuple[Command[Any], str]:
        room, player = self.room, self.player
        if self._in_doubt and super().parse(typed)[0].name not in ("HELP", "MODE", "PING"):
            raise StoreRefusal("the database is away")
        if room and player and not self.json and guesses.are_taken(room, player.id):
            self._typed_among_guesses = typed
            typed = f"SUBMIT {typed}" if guesses.is_guess(typed) else typed
        try:
            return Conversation.parse(self, typed)
        except Refusal as refusal:
            if refusal.code != "unknown_command" or not (
                typed.isascii() and typed.isalnum() and may_echo(typed)
            ):
                raise
            verbs = room.game.verbs if room else [SUBMIT]
            verb = next(verb.name for verb in verbs if not verb.asks)
            raise Refusal(refusal.code, f"{refusal.text} As a move: {verb} {typed}.") from None

    def answer(self, message: Reply | Refusal) -> None:
        if (typed := self._typed_among_guesses) is not None:
            self._typed_among_guesses = None
            message = guesses.with_reminder(message, typed, typed.upper() in self.commands.commands)
        Conversation.answer(self, message)
        if isinstance(message, Refusal) and message.code == "outcome_unknown":
            self._owed_view = True
            # A room's link settles its own doubts.
            if self.room is None or not self.room.is_adrift:
                Deferred.fromCoroutine(self._settle_doubt())

    async def _settle_doubt(self) -> None:
        """Read the player again as soon as the store is back, and show how things stand."""
        self._in_doubt = True
        while (player := self.player) and self in self.door.conversations:
            try:
                await self.world.roster.reload(player)
            except Refusal as refusal:
                if refusal.code in ("store_unavailable", "outcome_unknown"):
                    await deferLater(self.door.clock, RETRY_SECONDS)
                    continue
                self.let_go()
            if self.player is player:
                self.become(player)
            break
        self._in_doubt = False
        if self.room is None or self.player is None:
            self.refresh()
        else:
            with suppress(Refusal):
                glance = await awaited(self.room.glance(self.player.id))
                self.push(Push("refresh", glance.text, {"view": glance.fields["view"]}))

    def spend_chat(self) -> None:
        now = self.world.venue.clock.seconds()
        self._chat = self._chat or TokenBucket(CHATS_PER_SECOND, CHAT_BURST)
        if self._chat.wait(now):
            raise Refusal("chat_flood", "You are chatting too fast, so that was not sent. Wait.")
        self._chat.spend(now)

    def show_in(self, room: RoomHandle) -> None:
        self.room = room

    def show_out(self) -> None:
        self.room = None
        if self._owed_view:
            self.refresh()

    def refresh(self) -> None:
        glance = self.solo.glance(self.player.name if self.player else None)
        self.push(Push("refresh", glance.text, glance.fields))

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
        self.gave_password = False
        if room is not None:
            room.drop(player.id, succeeded)
        if not succeeded:
            self.world.roster.touch(player)

    def give_way(self, player: Player, reason: str = "resumed") -> Deferred[None]:
        """Another connection has resumed this player, or the operator has shut them out."""

        def go(_: None) -> None:
            if self.player is player:
                self.let_go(succeeded=reason == "resumed")
                self.dismiss(reason, _FAREWELLS[reason])

        return self.when_idle().addCallback(go)

    def close(self) -> None:
        super().close()
        self.when_idle().addCallback(lambda _: self.let_go())
