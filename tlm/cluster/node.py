"""Puts a node together. On SQLite that is a plain hall, with nobody to talk to."""

from collections.abc import Mapping

from twisted.internet.task import deferLater

from tlm.cluster.bus import NodeBus, Wire
from tlm.cluster.lease import Lease
from tlm.cluster.registry import ClusterRoomRegistry
from tlm.games.game import Game
from tlm.rooms.context import RoomContext
from tlm.rooms.registry import RoomRegistry

PARTING_SECONDS = 0.3  # To refuse the calls that are on their way, whose fate would be unknown.


class Node:
    def __init__(
        self,
        venue: RoomContext,
        games: Mapping[str, Game],
        max_rooms: int,
        wire: Wire | None = None,
    ) -> None:
        self._venue = venue
        self.bus = NodeBus(venue.clock, venue.node or "this node", wire)
        self.lease: Lease | None = None
        if venue.node is None:
            self.hall = RoomRegistry(venue, games, max_rooms)
            return
        self.hall = ClusterRoomRegistry(venue, games, max_rooms, self.bus)
        self.lease = Lease(self.hall, self.bus, alone=wire is None)
        self.lease.on_beat.append(self._read_news)  # In case word of it was lost.
        self.bus.handlers["news"] = lambda _: self._read_news()
        venue.on_notice.append(self._spread_news)

    def _spread_news(self) -> None:
        self.bus.tell_others("news")

    def _read_news(self) -> None:
        for trigger in (*self._venue.on_notice, *self._venue.on_tally.values()):
            if trigger != self._spread_news:
                trigger()

    def is_first(self) -> bool:
        return self.lease is None or self.lease.is_first

    def start(self) -> None:
        if self.lease:
            self.lease.start()

    def greet(self) -> None:
        self.bus.keep_in_touch(self.lease.nodes if self.lease else ())

    async def stop(self) -> None:
        if self.lease:
            await self.lease.resign()
            await deferLater(self._venue.clock, PARTING_SECONDS if self.bus.others else 0)
