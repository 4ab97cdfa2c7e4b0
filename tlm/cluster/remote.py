"""The sessions' side of a cluster: proxies for rooms, whichever node owns them.

Every session on a node holds a `RemoteRoom`, even for a room on the same node, so a room can change
owners without the session noticing. When the owner cannot be reached, the proxy is *reconnecting*:
commands wait a little for the manager to find the room again, and the player then gets a fresh
view.
"""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from itertools import count, islice
from typing import Any

from twisted.internet.defer import Deferred
from twisted.logger import Logger

from tlm import patches
from tlm.background import in_background
from tlm.cluster.bus import NodeBus
from tlm.games.game import Game, name_of
from tlm.games.rules import Move, View
from tlm.messages import Fields, Push, Refusal, Reply
from tlm.rooms import eventlog, hosting, wording
from tlm.rooms.context import RoomContext
from tlm.rooms.interfaces import JoinRequest, Listener, RoomClosed
from tlm.rooms.views import Views
from tlm.store import listings, players
from tlm.store.backend import Job
from tlm.store.database import OutcomeUnknown, StoreRefusal
from tlm.store.games import RoomMoved, SeatRow, live_rooms

log = Logger()

TAKEOVER_SECONDS = 9  # How long a command waits for its room to get a new owner.
SEARCH_SECONDS = 0.1
SEARCH_ROOMS = 500  # The most rooms to look up in one query.
QUIET_SECONDS = 1  # Players are not told of a handover that is quicker than this.
# How long a replaced connection keeps its seat, so that the new one can take over without the
# player being shown as away.
REPLACE_SECONDS = 3


class RemoteRoom:
    """A proxy for a room: it passes one session's calls to the node that owns the room."""

    def __init__(
        self, manager: "RemoteRoomManager", code: str, game: Game, owner: str | None
    ) -> None:
        self._manager = manager
        self.number = manager.new_number()
        self.code = code
        self.game = game
        self.owner = owner or ""
        self.request: JoinRequest | None = None
        self.is_inside = False
        self.lost_at: float | None = None
        self.waiting: list[Deferred[None]] = []
        self._view: View | None = None  # The latest, from a reply or a push.
        self._pushed_view: Fields = {}  # The latest from a push: the next patch is against it.
        self._pushed_number: int | None = None
        self._asking = False
        self._pushed_stalled = False
        self._closed = False
        self._losses = 0
        self._how = "return"  # How to re-enter the room, until a view shows the player's role.

    @property
    def _listener(self) -> Listener | None:
        return self.request.listener if self.request else None

    @property
    def is_reconnecting(self) -> bool:
        return self.lost_at is not None

    # These are answered from the latest view, to save a round trip. The room checks again.

    @property
    def has_started(self) -> bool:
        return self._view is not None and self._view["phase"] != "lobby"

    def is_seated(self, player: str) -> bool:
        return self._view is not None and self._view["you"] is not None

    @property
    def _is_member(self) -> bool:
        view = self._view
        return self._how != "watch" if view is None else view["you"] is not None or view["hosting"]

    def check_host(self, player: str, action: str) -> None:
        view = self._view
        if view is None or not view["hosting"]:
            is_known = view is not None and view["host"] is not None
            name = name_of(view["host"], view) if view and is_known else "the host"
            raise hosting.not_host(action, name)

    # Coming and going.

    async def join(self, request: JoinRequest) -> Reply:
        return await self._manager.with_stored_player(
            request, lambda known: self.enter("join", known)
        )

    async def watch(self, request: JoinRequest) -> Reply:
        return await self._manager.with_stored_player(
            request, lambda known: self.enter("watch", known)
        )

    async def resume(self, request: JoinRequest) -> Reply:
        try:
            return await self.enter("return", request)
        except Refusal as refusal:
            if refusal.code not in ("room_unavailable", "outcome_unknown"):
                raise
        # The room is unreachable, but the seat is still theirs, so show the game as it is stored.
        reply = await self._manager.stored_glance(self.code, request.player)
        self._arrive(reply)
        self._closed = False
        self._keep_seat()
        return reply

    async def enter(self, how: str, request: JoinRequest, work: Any = None) -> Reply:
        """Enter the room. For a room being opened on this node, `work` replaces the remote call."""
        self.request, self._how = request, "join" if how == "welcome" else how
        self._manager.remotes[self.number] = self
        try:
            reply = await work if work else Reply(*await self._ask("enter", how, *self._identity))
        except Refusal as refusal:
            if refusal.code == "outcome_unknown" and request.listener:
                self._keep_seat()  # Keep trying until the room says whether they got in.
            else:
                self._close()
            raise
        self._arrive(reply)
        if request.listener is None:
            self._manager.forget(self)
        return reply

    def _arrive(self, reply: Reply) -> None:
        self._view = reply.fields["view"]

    @property
    def _way_back(self) -> str:
        if self._view is None or self.request is None:
            return self._how
        if self._is_member:
            return "return"
        return "queue" if self.request.name in self._view["queued"] else "watch"

    def _keep_seat(self) -> None:
        self._manager.remotes[self.number] = self
        self.receive("in")
        self.reconnect()

    @property
    def _identity(self) -> tuple[str, str, str | None, Fields | None, bool]:
        request = self.request
        assert request is not None
        return request.player, request.name, request.origin, request.wanted, request.is_bot

    async def sit(self, player: str) -> Reply:
        self._arrive(reply := await self._call("sit", player))
        return reply

    async def leave(
        self, player: str, extra_job: Job[None] | None = None, for_good: bool = False
    ) -> int | None:
        score: int | None = await self._ask("call", "leave", player, for_good)
        if extra_job:
            try:
                await self._manager.database.run(extra_job)
            except (StoreRefusal, OutcomeUnknown):  # They have left, so it is too late to refuse.
                self._manager.database.run_eventually(extra_job)
        return score

    def disconnect(self, player: str, replaced: bool = False) -> None:
        self._close()
        self._manager.send_drop(self, later=replaced and self._is_member)

    async def rename(self, player: str, name: str, extra_job: Job[None] | None) -> None:
        assert self.request is not None
        if self._view and not self._view["chat"]:
            await self._ask("call", "check_name", player, name)
        if extra_job:
            await self._manager.database.run(extra_job)
        self.request = self.request._replace(name=name)
        with suppress(Refusal):  # The room will hear of it when this proxy has reconnected.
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

    async def preview(self, player: str, name: str, origin: str | None) -> Reply:
        return await self._call("preview", player, name, origin)

    async def say(self, player: str, name: str, typed: str) -> Reply:
        return await self._call("say", player, name, typed)

    async def standing(self, player: str) -> tuple[str, list[SeatRow]]:
        game_id, seats = await self._ask("call", "standing", player)
        return game_id, [SeatRow(*seat) for seat in seats]

    async def _call(self, *arguments: Any) -> Reply:
        return Reply(*await self._ask("call", *arguments))

    async def _ask(self, topic: str, *arguments: Any) -> Any:
        manager = self._manager
        asked_at = manager.clock.seconds()
        while True:
            while self.lost_at is not None:
                waited = manager.clock.seconds() - min(asked_at, self.lost_at)
                if manager.is_outage(self) or waited >= TAKEOVER_SECONDS:
                    self.push_stalled()
                    if not self.is_inside:
                        manager.forget(self)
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
                self.reconnect()
                if refusal.code == "outcome_unknown":
                    raise
            finally:
                self._asking = False

    async def _send(self, topic: str, *arguments: Any) -> Any:
        if not self.owner:
            raise RoomMoved
        number = self.number if self._listener else None
        return await self._manager.bus.ask(self.owner, topic, number, self.code, *arguments)

    # From the room, and from the manager.

    def receive(self, news: str, *details: Any) -> None:
        assert self._listener is not None
        match news:
            case "local":
                self._pass_on(*details)
            case "push":
                self._rebuild_view(details[0], Push(*details[1:]))
            case "hold" if self._asking:
                self._listener.hold_pushes()
            case "in":
                self.is_inside = True
                self._listener.entered(self)
            case "out":
                self._close()
                self._listener.left()
            case "lost":
                self.reconnect()

    def _rebuild_view(self, number: int | None, push: Push) -> None:
        """`number` is that of the push's view, which may have come as a patch."""
        if number is not None:
            if (patch := push.fields.pop("patch", None)) is not None:
                if self._pushed_number != number - 1:  # A message was lost, so start afresh.
                    if not self.is_reconnecting:
                        self.reconnect()
                    return
                view = patches.apply(self._pushed_view, patch, snapshots=True)
                push.fields = {"view": view, **push.fields}
            self._pushed_number, self._pushed_view = number, push.fields["view"]
        self._pass_on(push)

    def _pass_on(self, push: Push) -> None:
        assert self._listener is not None
        self._view = push.fields.get("view", self._view)
        self._listener.push(push)

    def reconnect(self) -> None:
        if not self._closed:
            self._losses += 1
            self._manager.search_for(self)

    def push_stalled(self) -> None:
        if self._listener and self.is_inside and not self._pushed_stalled:
            self._pushed_stalled = True
            text = "Your room is out of reach for now. You will be told when it is back."
            self._listener.push(Push("stalled", text))

    async def reattach(self, owner: str) -> None:
        self.owner = owner
        if not (self.is_inside and self._listener):
            self._manager.found(self)
            return
        try:
            losses = self._losses
            reply = Reply(*await self._send("enter", self._way_back, *self._identity))
        except Refusal as refusal:
            if refusal.code not in ("room_unavailable", "outcome_unknown", "store_unavailable"):
                self.give_up(refusal.text)
            return
        if not self._closed and losses == self._losses:  # Unless the room was lost again meanwhile.
            self._arrive(reply)
            if self._pushed_stalled:
                self._listener.push(Push("unstalled", "Your room is back. Play goes on."))
            self._pushed_stalled = False
            self._listener.push(Push("refresh", reply.text, {"view": self._view}))
            self._manager.found(self)

    def give_up(self, reason: str) -> None:
        if self._listener and self.is_inside:
            self._listener.push(Push("room_closed", reason))
            self._listener.left()
        self._close()

    def _close(self) -> None:
        self._closed, self.is_inside = True, False
        self._manager.forget(self)


class RemoteRoomManager:
    """Keeps this node's proxies, and finds their rooms again when the owner is unreachable."""

    def __init__(
        self,
        context: RoomContext,
        games: Mapping[str, Game],
        bus: NodeBus,
        wake: Callable[[str], Awaitable[None]],
    ) -> None:
        self.clock, self.database, self.bus = context.clock, context.database, bus
        self.remotes: dict[int, RemoteRoom] = {}
        self.new_number = count().__next__
        self.stopping = False
        self._context = context
        self._games = games
        self._wake_room = wake
        self._reconnecting: set[RemoteRoom] = set()
        self._attaching: set[RemoteRoom] = set()
        self._searching = False
        self._store_is_away = False
        bus.handlers["link"] = self._receive
        bus.on_reset.append(self._reset)

    def remote_room(self, address: listings.Address | None) -> RemoteRoom | None:
        return address and RemoteRoom(self, address.code, self._games[address.kind], address.owner)

    async def with_stored_player(
        self, request: JoinRequest, enter: Callable[[JoinRequest], Awaitable[Reply]]
    ) -> Reply:
        """Store a new player before they enter, and retire them if the entry is refused.

        The job cannot share the entry's transaction, because it cannot be sent to another node.
        """
        if request.create_player is None:
            return await enter(request)
        entered = False
        try:
            await self.database.run(request.create_player)
            entered = True
            return await enter(request._replace(create_player=None))
        except Refusal as refusal:
            if entered != (refusal.code == "outcome_unknown"):
                now = self._context.wall()
                self.database.run_eventually(players.retire, request.player, "abandoned", now)
            raise

    async def stored_glance(self, code: str, player: str) -> Reply:
        rooms = await self.database.run(live_rooms, [code])
        if not rooms:
            raise RoomClosed
        state = eventlog.replay(rooms[0], self._games[rooms[0].kind])
        deadline, context = state.rules.deadline, self._context.for_rules(state.time)
        left = None if deadline is None else deadline - state.time
        view = Views(state, context, left, True, self._context.chat).of(player)
        return wording.glance(view, state.game)

    def send_drop(self, room: RemoteRoom, later: bool) -> None:
        # A stopping node drops nobody, because its players are about to reconnect through another.
        if room.owner and not self.stopping:
            disconnect = partial(self.bus.tell, room.owner, "drop", room.number)
            if later:
                self.clock.callLater(REPLACE_SECONDS, disconnect)
            else:
                disconnect()

    def _receive(self, node: str, number: int, news: str, *details: Any) -> None:
        room = self.remotes.get(number)
        if room and room.owner == node:
            room.receive(news, *details)
        elif news == "in":  # Its session left while it was on its way in.
            self.clock.callLater(0, self.bus.tell, node, "drop", number)

    # Reconnecting.

    def _reset(self, node: str) -> None:
        for room in list(self.remotes.values()):
            if room.owner == node:
                room.reconnect()

    def is_outage(self, room: RemoteRoom) -> bool:
        """Whether the broker or the store is down, so that no takeover can help."""
        far = self.bus.is_cut_off and room.owner != self.bus.node
        return far or self.stopping or (self._store_is_away and self.database.is_failing)

    def search_for(self, room: RemoteRoom) -> None:
        if room.lost_at is None:
            room.lost_at = self.clock.seconds()
        self._reconnecting.add(room)
        if not self._searching:
            self._searching = True
            self.clock.callLater(
                SEARCH_SECONDS, lambda: in_background("Finding rooms", self._search())
            )

    def found(self, room: RemoteRoom) -> None:
        room.lost_at = None
        self._reconnecting.discard(room)
        _wake(room)

    def forget(self, room: RemoteRoom) -> None:
        self.remotes.pop(room.number, None)
        self.found(room)

    async def _search(self) -> None:
        remotes = iter(self._reconnecting - self._attaching)
        try:
            while not self.stopping and (some := list(islice(remotes, SEARCH_ROOMS))):
                await self._locate(some)
            self._store_is_away = False
        except Refusal:
            self._store_is_away = True
        except Exception:
            log.failure("Finding rooms failed and will be retried")
        self._searching = False
        for room in list(self._reconnecting):
            if room.lost_at is not None:
                if self.clock.seconds() > room.lost_at + QUIET_SECONDS:
                    room.push_stalled()
                if not self.stopping:
                    self.search_for(room)
            _wake(room)

    async def _locate(self, remotes: list[RemoteRoom]) -> None:
        codes = list({room.code for room in remotes})
        people = [room.request.player if room.request else "" for room in remotes]
        addresses, whereabouts = await self.database.run(
            lambda cursor: (listings.locate(cursor, codes), players.whereabouts(cursor, people))
        )
        for room, player in zip(remotes, people, strict=True):
            if room not in self._reconnecting:
                continue
            if player in whereabouts and whereabouts[player].node != self.bus.node:
                # The player has resumed on another node, so this proxy must not take the seat back.
                self.bus.tell(self.bus.node, "superseded", player)
            elif room.code not in addresses:
                room.give_up("That room has closed.")
            elif (owner := addresses[room.code].owner) is None:
                await self._wake_room(room.code)  # If it is asleep, the next search finds it.
            elif self.bus.can_reach(owner):
                self._attaching.add(room)
                attempt = in_background("Reconnecting to a room", room.reattach(owner))
                attempt.addCallback(lambda _, room: self._attaching.discard(room), room)


def _wake(room: RemoteRoom) -> None:
    waiting, room.waiting = room.waiting, []
    for command in waiting:
        command.callback(None)
