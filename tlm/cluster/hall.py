"""The hall of one node among several. It keeps its own rooms, and finds the rest in the store."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from tlm.cluster.desk import Desk, Envoy
from tlm.cluster.link import RoomLink
from tlm.cluster.post import Post
from tlm.cluster.switchboard import Switchboard
from tlm.games.game import Game
from tlm.messages import Refusal, Reply
from tlm.rooms import listing
from tlm.rooms.events import Opened
from tlm.rooms.hall import TOO_LATE, Hall
from tlm.rooms.venue import Entrant, Venue
from tlm.store import listings
from tlm.store.backend import Cursor, Job
from tlm.store.games import CodeTaken, RoomMoved

MAX_TRIED = 20  # Rooms that JOIN with a game's name tries before it opens one.


class Forestalled(Refusal):
    def __init__(self) -> None:
        super().__init__("room_unavailable", "Someone has just opened such a room. JOIN again.")


class ClusterHall(Hall):
    def __init__(self, venue: Venue, games: Mapping[str, Game], max_rooms: int, post: Post) -> None:
        super().__init__(venue, games, max_rooms)
        self._post = post
        self._run = venue.database.run
        self._desk = Desk(venue.clock, post, self.rooms)
        self._board = Switchboard(venue, games, post)
        venue.on_lost.append(self._desk.room_lost)

    async def find(self, code: str) -> RoomLink | None:
        return self._board.link_to(
            (await self._run(partial(listings.locate, codes=[code]))).get(code)
        )

    async def seat_of(self, player: str) -> RoomLink | None:
        return self._board.link_to(await self._run(partial(listings.seat_of, player=player)))

    async def listing(self) -> Reply:
        shown, total = await self._run(partial(listings.public, limit=listing.MAX_LISTED))
        return listing.reply(shown, total, self.games)

    async def _open(self, game: Game, opened: Opened, entrant: Entrant) -> Reply:
        return await self._board.enrolled(entrant, partial(self._open_here, game, opened, None))

    async def _open_here(
        self, game: Game, opened: Opened, check: Job[None] | None, entrant: Entrant
    ) -> Reply:
        while not self._board.stopping:
            room = self._new_room(game, opened)
            link = RoomLink(self._board, room.code, game, self._post.node)
            player, name, listener, _ = entrant
            envoy = listener and Envoy(
                self._desk, link.owner, link.number, room, player, entrant.origin
            )
            with suppress(CodeTaken):
                return await link.enter(
                    "join", entrant, room.join(Entrant(player, name, envoy, check))
                )
        raise RoomMoved

    async def seat_anywhere(self, game: Game, entrant: Entrant) -> Reply:
        return await self._board.enrolled(entrant, partial(self._seat_anywhere, game))

    async def _seat_anywhere(self, game: Game, entrant: Entrant) -> Reply:
        tried: set[str] = set()
        waiting = partial(listings.oldest_welcoming, kind=game.key, tried=tried)

        def none_is_waiting(cursor: Cursor) -> None:
            # Or two people who asked at once on two nodes would each wait in a room of their own.
            cursor.go_alone()
            if len(tried) < MAX_TRIED and waiting(cursor):
                raise Forestalled

        while True:
            while len(tried) < MAX_TRIED and (
                link := self._board.link_to(await self._run(waiting))
            ):
                tried.add(link.code)
                try:
                    if self._post.can_reach(link.owner):
                        return await link.enter("welcome", entrant)
                except Refusal as refusal:
                    if refusal.code not in (*TOO_LATE, "room_unavailable"):
                        raise
            with suppress(Forestalled):
                return await self._open_here(game, self._for_anyone(game), none_is_waiting, entrant)

    def suspend(self) -> None:
        super().suspend()
        self._board.stopping = True
