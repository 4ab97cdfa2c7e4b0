"""The hall of one node among several. It keeps its own rooms, and finds the rest in the store."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from tlm.cluster.bus import NodeBus
from tlm.cluster.remote import RemoteRoom
from tlm.cluster.roomserver import RemoteClient, RoomServer
from tlm.cluster.switchboard import RemoteRoomManager
from tlm.games.game import Game
from tlm.messages import Refusal, Reply
from tlm.rooms import listing
from tlm.rooms.context import JoinRequest, RoomContext
from tlm.rooms.events import Opened
from tlm.rooms.registry import TOO_LATE, RoomRegistry
from tlm.store import listings
from tlm.store.backend import Cursor, Job
from tlm.store.games import CodeTaken, RoomMoved

MAX_TRIED = 20  # Rooms that JOIN with a game's name tries before it opens one.


class Forestalled(Refusal):
    def __init__(self) -> None:
        super().__init__("room_unavailable", "Someone has just opened such a room. JOIN again.")


class ClusterRoomRegistry(RoomRegistry):
    def __init__(
        self, venue: RoomContext, games: Mapping[str, Game], max_rooms: int, bus: NodeBus
    ) -> None:
        super().__init__(venue, games, max_rooms)
        self._bus = bus
        self._run = venue.database.run
        self._desk = RoomServer(venue.clock, bus, self.rooms)
        self._board = RemoteRoomManager(venue, games, bus)
        venue.on_lost.append(self._desk.room_lost)

    async def find(self, code: str) -> RemoteRoom | None:
        return self._board.link_to(
            (await self._run(partial(listings.locate, codes=[code]))).get(code)
        )

    async def seat_of(self, player: str) -> RemoteRoom | None:
        return self._board.link_to(await self._run(partial(listings.seat_of, player=player)))

    async def listing(self) -> Reply:
        shown, total = await self._run(partial(listings.public, limit=listing.MAX_LISTED))
        return listing.reply(shown, total, self.games)

    async def _open(self, game: Game, opened: Opened, request: JoinRequest) -> Reply:
        return await self._board.enrolled(request, partial(self._open_here, game, opened, None))

    async def _open_here(
        self, game: Game, opened: Opened, check: Job[None] | None, request: JoinRequest
    ) -> Reply:
        while not self._board.stopping:
            room = self._new_room(game, opened)
            link = RemoteRoom(self._board, room.code, game, self._bus.node)
            player, name, listener, _ = request
            client = listener and RemoteClient(
                self._desk, link.owner, link.number, room, player, request.origin
            )
            with suppress(CodeTaken):
                return await link.enter(
                    "join", request, room.join(JoinRequest(player, name, client, check))
                )
        raise RoomMoved

    async def seat_anywhere(self, game: Game, request: JoinRequest) -> Reply:
        return await self._board.enrolled(request, partial(self._seat_anywhere, game))

    async def _seat_anywhere(self, game: Game, request: JoinRequest) -> Reply:
        tried: set[str] = set()
        waiting = partial(listings.oldest_welcoming, kind=game.key, tried=tried)

        def none_is_waiting(cursor: Cursor) -> None:
            # Or two people who asked at once on two nodes would each wait in a room of their own.
            cursor.advisory_lock()
            if len(tried) < MAX_TRIED and waiting(cursor):
                raise Forestalled

        while True:
            while len(tried) < MAX_TRIED and (
                link := self._board.link_to(await self._run(waiting))
            ):
                tried.add(link.code)
                try:
                    if self._bus.can_reach(link.owner):
                        return await link.enter("welcome", request)
                except Refusal as refusal:
                    if refusal.code not in (*TOO_LATE, "room_unavailable"):
                        raise
            with suppress(Forestalled):
                return await self._open_here(game, self._for_anyone(game), none_is_waiting, request)

    def suspend(self) -> None:
        super().suspend()
        self._board.stopping = True
