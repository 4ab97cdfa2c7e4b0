"""A session's way to a room, wherever that room is now.

Every session on a node of a cluster holds a link, even to a room on the same node, so a room can
change owners under it. When it loses touch it is *adrift*: commands wait a little for the
switchboard to find the room again, and the player then gets a fresh view.
"""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from twisted.internet.defer import Deferred

from tlm.games.game import Game
from tlm.games.rules import Move, View
from tlm.messages import Push, Refusal, Reply
from tlm.rooms import seating
from tlm.rooms.context import JoinRequest, Listener
from tlm.rooms.engine import RoomClosed
from tlm.store.backend import Job
from tlm.store.database import OutcomeUnknown, StoreRefusal
from tlm.store.games import RoomMoved, SeatRow

if TYPE_CHECKING:
    from tlm.cluster.switchboard import RemoteRoomManager

PATIENCE = 9  # Seconds that a command waits for a takeover.


class RemoteRoom:
    def __init__(
        self, board: "RemoteRoomManager", code: str, game: Game, owner: str | None
    ) -> None:
        self._board = board
        self.number = board.new_number()
        self.code = code
        self.game = game
        self.owner = owner or ""
        self.request: JoinRequest | None = None
        self.is_inside = False
        self.adrift_since: float | None = None
        self.waiting: list[Deferred[None]] = []
        self._view: View | None = None  # The latest.
        self._watching = False
        self._asking = False
        self._told = False  # That the room is out of reach.
        self._closed = False
        self._losses = 0
        self._how = "return"  # How to get back in.

    @property
    def _listener(self) -> Listener | None:
        return self.request.listener if self.request else None

    @property
    def is_adrift(self) -> bool:
        return self.adrift_since is not None

    # What a session asks in passing is answered from the latest view. The room checks again.

    @property
    def has_started(self) -> bool:
        return self._view is not None and self._view["phase"] != "lobby"

    def is_seated(self, player: str) -> bool:
        return not self._watching

    def check_host(self, player: str, deed: str) -> None:
        view = self._view
        if view is None or view["host"] is None:
            raise seating.not_host(deed, "the host")
        if view["you"] != view["host"]:
            raise seating.not_host(deed, view["players"][view["host"]]["name"])

    # Coming and going.

    async def join(self, request: JoinRequest) -> Reply:
        return await self._board.enrolled(request, lambda known: self.enter("join", known))

    async def watch(self, request: JoinRequest) -> Reply:
        self._watching = True
        return await self._board.enrolled(request, lambda known: self.enter("watch", known))

    async def come_back(self, request: JoinRequest) -> Reply:
        try:
            return await self.enter("return", request)
        except Refusal as refusal:
            if refusal.code not in ("room_unavailable", "outcome_unknown"):
                raise
        # The seat is theirs all the same, and the store knows how the game stood.
        reply = await self._board.stored_glance(self.code, request.player)
        self._arrive(reply)
        self._closed = False
        self._stay()
        return reply

    async def enter(self, how: str, request: JoinRequest, work: Any = None) -> Reply:
        """`work` is the entry itself, for a room that is being opened on this node."""
        self.request, self._how = request, "join" if how == "welcome" else how
        self._board.links[self.number] = self
        try:
            reply = await work if work else Reply(*await self._ask("enter", how, *self._who))
        except Refusal as refusal:
            if refusal.code == "outcome_unknown" and request.listener:
                self._stay()  # Until the room can say whether they got in.
            else:
                self._close()
            raise
        self._arrive(reply)
        if request.listener is None:
            self._board.forget(self)
        return reply

    def _arrive(self, reply: Reply) -> None:
        self._view = reply.fields["view"]
        self._how = "watch" if self._watching else "return"

    def _stay(self) -> None:
        self._board.links[self.number] = self
        self.heard("in")
        self.lose_touch()

    @property
    def _who(self) -> tuple[str, str, str | None]:
        assert self.request is not None
        return self.request.player, self.request.name, self.request.origin

    async def leave(
        self, player: str, also: Job[None] | None = None, for_good: bool = False
    ) -> int | None:
        score: int | None = await self._ask("call", "leave", player, for_good)
        if also:
            try:
                await self._board.database.run(also)
            except (StoreRefusal, OutcomeUnknown):  # They have left, so it is too late to refuse.
                self._board.database.run_eventually(also)
        return score

    def drop(self, player: str, succeeded: bool = False) -> None:
        self._close()
        self._board.send_drop(self, later=succeeded and not self._watching)

    async def rename(self, player: str, name: str, also: Job[None] | None) -> None:
        assert self.request is not None
        if also:
            await self._board.database.run(also)
        self.request = self.request._replace(name=name)
        with suppress(Refusal):  # The room will hear of it when this link is back.
            await self._ask("call", "rename", player, name)

    # The rest is passed on as it is.

    async def kick(self, player: str, name: str) -> Reply:
        return await self._call("kick", player, name)

    async def set_chat(self, player: str, on: bool) -> Reply:
        return await self._call("set_chat", player, on)

    async def add_bot(self, player: str, level: str) -> Reply:
        return await self._call("add_bot", player, level)

    async def start(self, player: str) -> Reply:
        return await self._call("start", player)

    async def again(self, player: str) -> Reply:
        return await self._call("again", player)

    async def play(self, player: str, move: Move) -> Reply:
        return await self._call("play", player, *move)

    async def ask(self, player: str, question: Move) -> Reply:
        return await self._call("ask", player, *question)

    async def glance(self, player: str) -> Reply:
        return await self._call("glance", player)

    async def say(self, player: str, name: str, typed: str) -> Reply:
        return await self._call("say", player, name, typed)

    async def standing(self, player: str) -> tuple[str, list[SeatRow]]:
        game_id, seats = await self._ask("call", "standing", player)
        return game_id, [SeatRow(*seat) for seat in seats]

    async def _call(self, *arguments: Any) -> Reply:
        return Reply(*await self._ask("call", *arguments))

    async def _ask(self, topic: str, *arguments: Any) -> Any:
        board = self._board
        asked_at = board.clock.seconds()
        while True:
            while self.adrift_since is not None:
                waited = board.clock.seconds() - min(asked_at, self.adrift_since)
                if board.is_hopeless(self) or waited >= PATIENCE:
                    self.tell_of_trouble()
                    if not self.is_inside:
                        board.forget(self)
                    raise RoomMoved
                self.waiting.append(Deferred())
                await self.waiting[-1]
            if self._closed:
                raise RoomClosed
            self._asking = True
            try:
                return await self._send(topic, *arguments)
            except Refusal as refusal:
                if refusal.code not in ("room_unavailable", "outcome_unknown"):
                    raise
                self.lose_touch()
                if refusal.code == "outcome_unknown":
                    raise
            finally:
                self._asking = False

    async def _send(self, topic: str, *arguments: Any) -> Any:
        if not self.owner:
            raise RoomMoved
        number = self.number if self._listener else None
        return await self._board.bus.ask(self.owner, topic, number, self.code, *arguments)

    # From the room, and from the switchboard.

    def heard(self, news: str, *details: Any) -> None:
        assert self._listener is not None
        match news:
            case "push":
                push = Push(*details)
                self._view = push.fields.get("view", self._view)
                self._listener.push(push)
            case "hold" if self._asking:
                self._listener.hold_pushes()
            case "in":
                self.is_inside = True
                self._listener.show_in(self)
            case "out":
                self._close()
                self._listener.show_out()
            case "lost":
                self.lose_touch()

    def lose_touch(self) -> None:
        if not self._closed:
            self._losses += 1
            self._board.look_for(self)

    def tell_of_trouble(self) -> None:
        if self._listener and self.is_inside and not self._told:
            self._told = True
            text = "Your room is out of reach for now. You will be told when it is back."
            self._listener.push(Push("stalled", text))

    async def reattach(self, owner: str) -> None:
        self.owner = owner
        if not (self.is_inside and self._listener):
            self._board.found(self)
            return
        try:
            losses = self._losses
            reply = Reply(*await self._send("enter", self._how, *self._who))
        except Refusal as refusal:
            if refusal.code not in ("room_unavailable", "outcome_unknown", "store_unavailable"):
                self.give_up(refusal.text)
            return
        if not self._closed and losses == self._losses:  # Or it was lost again meanwhile.
            self._arrive(reply)
            if self._told:
                self._listener.push(Push("unstalled", "Your room is back. Play goes on."))
            self._told = False
            self._listener.push(Push("refresh", reply.text, {"view": self._view}))
            self._board.found(self)

    def give_up(self, reason: str) -> None:
        if self._listener and self.is_inside:
            self._listener.push(Push("room_closed", reason))
            self._listener.show_out()
        self._close()

    def _close(self) -> None:
        self._closed, self.is_inside = True, False
        self._board.forget(self)
