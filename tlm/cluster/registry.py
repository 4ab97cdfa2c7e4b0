"""The room registry of one node among several."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from tlm.cluster.bus import NodeBus
from tlm.cluster.remote import RemoteRoom, RemoteRoomManager
from tlm.cluster.roomserver import RemoteClient, RoomServer
from tlm.games.game import Game
from tlm.messages import Refusal, Reply
from tlm.rooms import codec, listing
from tlm.rooms.caps import RoomCaps
from tlm.rooms.context import RoomContext
from tlm.rooms.events import Opened
from tlm.rooms.interfaces import JoinRequest
from tlm.rooms.registry import TOO_LATE, RoomRegistry
from tlm.store import listings
from tlm.store.backend import Cursor, Job
from tlm.store.database import OutcomeUnknown
from tlm.store.games import CodeTaken, RoomMoved

MAX_TRIED = 20  # How many waiting rooms `JOIN game` tries before it opens a new one.


class RoomJustOpened(Refusal):
    """Another node has opened a room that this player should join instead."""

    def __init__(self) -> None:
        super().__init__("room_unavailable", "Someone has just opened such a room. JOIN again.")


class ClusterRoomRegistry(RoomRegistry):
    """Keeps this node's own rooms, and finds every node's through the store."""

    def __init__(
        self, context: RoomContext, games: Mapping[str, Game], caps: RoomCaps, bus: NodeBus
    ) -> None:
        super().__init__(context, games, caps)
        self._bus = bus
        self._run = context.database.run
        self._server = RoomServer(context.clock, bus, self.rooms)
        self._manager = RemoteRoomManager(context, games, bus, self.wake)
        context.on_lost.append(self._server.room_lost)

    async def find(self, code: str) -> RemoteRoom | None:
        return await self._remote_room(lambda cursor: listings.locate(cursor, [code]).get(code))

    async def seat_of(self, player: str) -> RemoteRoom | None:
        return await self._remote_room(partial(listings.seat_of, player=player))

    async def _remote_room(self, locate: Job[listings.Address | None]) -> RemoteRoom | None:
        address = await self._run(locate)
        if address and address.owner is None:
            await self.wake(address.code)
            address = await self._run(locate)
        return self._manager.remote_room(address)

    async def wake(self, code: str) -> None:
        """Load a sleeping room from the store. The node that asks for it becomes its owner."""
        if self._manager.stopping:
            return
        try:
            await super().wake(code)
        except OutcomeUnknown:  # The store may already record this node as the room's owner.
            for callback in self.context.on_lost:
                callback(code)
            raise RoomMoved from None

    async def listing(self) -> Reply:
        shown, total = await self._run(listings.public, listing.MAX_LISTED)
        return listing.reply(shown, total, self.games)

    async def _open(self, game: Game, opened: Opened, request: JoinRequest) -> Reply:
        return await self._manager.with_stored_player(
            request, partial(self._open_here, game, opened, None)
        )

    async def _open_here(
        self, game: Game, opened: Opened, check: Job[None] | None, request: JoinRequest
    ) -> Reply:
        while not self._manager.stopping:
            room = self._new_room(game, opened, request.origin)
            remote = RemoteRoom(self._manager, room.code, game, self._bus.node)
            client = request.listener and RemoteClient(
                self._server, remote.owner, remote.number, room, request.player, request.origin
            )
            with suppress(CodeTaken):
                return await remote.enter(
                    "join",
                    request,
                    room.join(request._replace(listener=client, create_player=check)),
                )
        raise RoomMoved

    async def _match(self, game: Game, opened: Opened, request: JoinRequest) -> Reply:
        match = partial(self._match_on_any_node, game, opened)
        return await self._manager.with_stored_player(request, match)

    async def _match_on_any_node(self, game: Game, opened: Opened, request: JoinRequest) -> Reply:
        tried: set[str] = set()
        options = codec.to_json(opened.options)
        waiting = partial(listings.oldest_welcoming, kind=game.key, options=options, tried=tried)

        def none_is_waiting(cursor: Cursor) -> None:
            # Without this lock, two people who ask at the same moment on different nodes would each
            # open a room and wait alone.
            cursor.advisory_lock()
            if len(tried) < MAX_TRIED and waiting(cursor):
                raise RoomJustOpened

        while True:
            while len(tried) < MAX_TRIED and (
                remote := self._manager.remote_room(await self._run(waiting))
            ):
                tried.add(remote.code)
                try:
                    if self._bus.can_reach(remote.owner):
                        return await remote.enter("welcome", request)
                except Refusal as refusal:
                    if refusal.code not in (*TOO_LATE, "room_unavailable"):
                        raise
            with suppress(RoomJustOpened):
                return await self._open_here(game, opened, none_is_waiting, request)

    def suspend(self) -> None:
        super().suspend()
        self._manager.stopping = True
