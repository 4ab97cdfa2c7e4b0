"""The state of one connection to the game port: who it is, and where."""

import re
from typing import TYPE_CHECKING, Any

from twisted.internet.defer import Deferred

from tlm.games.game import SUBMIT
from tlm.messages import Refusal, Reply
from tlm.rooms.room import Room
from tlm.rooms.solo import SoloGame
from tlm.session import guesses
from tlm.session.conversation import Conversation, Link
from tlm.session.roster import Player
from tlm.session.table import Command
from tlm.throttle import Throttle

if TYPE_CHECKING:
    from tlm.session.world import World

CHAT_BURST = 10
CHATS_PER_SECOND = 1


class Session(Conversation):
    def __init__(self, link: Link, world: "World") -> None:
        super().__init__(link, world.commands)
        self.world = world
        # The score lives here and nowhere shared, so two players' scores cannot mix.
        self.solo = SoloGame(world.venue)
        self.player: Player | None = None
        self.room: Room | None = None
        self._chat: Throttle | None = None
        self._typed_among_guesses: str | None = None

    @property
    def may_idle(self) -> bool:
        return self.room is not None or super().may_idle

    def parse(self, typed: str) -> tuple[Command[Any], str]:
        room, player = self.room, self.player
        if room and player and not self.json and guesses.are_taken(room.table, player.id):
            self._typed_among_guesses = typed
            typed = f"SUBMIT {typed}" if guesses.is_guess(typed) else typed
        try:
            return self.commands.parse(typed)
        except Refusal as refusal:
            if refusal.code != "unknown_command" or not re.fullmatch("[A-Za-z0-9]{1,30}", typed):
                raise
            verbs = room.table.game.verbs if room else [SUBMIT]
            verb = next(verb.name for verb in verbs if not verb.asks)
            raise Refusal(refusal.code, f"{refusal.text} As a move: {verb} {typed}.") from None

    def answer(self, message: Reply | Refusal) -> None:
        if (typed := self._typed_among_guesses) is not None:
            self._typed_among_guesses = None
            message = guesses.with_reminder(message, typed, typed.upper() in self.commands.commands)
        super().answer(message)

    def spend_chat(self) -> None:
        now = self.world.venue.clock.seconds()
        self._chat = self._chat or Throttle(CHATS_PER_SECOND, CHAT_BURST)
        if self._chat.wait(now):
            raise Refusal("chat_flood", "You are chatting too fast, so that was not sent. Wait.")
        self._chat.spend(now)

    def show_in(self, room: Room) -> None:
        self.room = room

    def show_out(self) -> None:
        self.room = None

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

    def give_way(self, player: Player) -> Deferred[None]:
        """Another connection has resumed this player."""

        def go(_: None) -> None:
            if self.player is player:
                self.let_go(succeeded=True)
                self.dismiss(
                    "resumed", "You resumed on another connection, so this one is closing."
                )

        return self.when_idle().addCallback(go)

    def close(self) -> None:
        super().close()
        self.when_idle().addCallback(lambda _: self.let_go())
