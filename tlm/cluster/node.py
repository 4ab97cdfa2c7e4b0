"""Puts a node together."""

from collections.abc import Mapping

from twisted.application.service import Service
from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater
from twisted.logger import Logger

from tlm.background import in_background
from tlm.cluster.bus import NodeBus
from tlm.cluster.lease import Lease
from tlm.cluster.registry import ClusterRoomRegistry
from tlm.games.game import Game
from tlm.messages import plural
from tlm.rooms.caps import RoomCaps
from tlm.rooms.context import RoomContext
from tlm.rooms.registry import RoomRegistry

log = Logger(namespace="tlm")

# At shutdown, wait this long to refuse calls in flight, so that their callers know the outcome.
PARTING_SECONDS = 0.3


class Node(Service):
    """This process's rooms, bus and lease. On SQLite there is no lease and no other node."""

    def __init__(self, context: RoomContext, games: Mapping[str, Game], caps: RoomCaps) -> None:
        self._context = context
        self.bus = NodeBus(context.clock, context.node or "this node")
        self.lease: Lease | None = None
        if context.node is None:
            self.rooms = RoomRegistry(context, games, caps)
            return
        self.rooms = ClusterRoomRegistry(context, games, caps, self.bus)
        self.lease = Lease(self.rooms, self.bus)
        self.lease.on_beat.append(self._read_news)  # In case the message about it was lost.
        self.bus.handlers["news"] = lambda _: self._read_news()
        context.on_notice.append(self._spread_news)

    def _spread_news(self) -> None:
        self.bus.tell_others("news")

    def _read_news(self) -> None:
        for callback in (*self._context.on_notice, *self._context.on_tally.values()):
            if callback != self._spread_news:
                callback()

    def is_first(self) -> bool:
        return self.lease is None or self.lease.is_first

    def greet(self) -> None:
        self.bus.heartbeat(self.lease.nodes if self.lease else ())

    def startService(self) -> None:
        rooms = plural(len(self.rooms.rooms), "room")
        detail = f"this is node {self.bus.node}" if self.lease else f"{rooms} restored"
        where = self._context.database.backend.where
        log.info("Saving to {where}; {detail}.", where=where, detail=detail)
        if self.lease:
            self.lease.startService()

    def stopService(self) -> Deferred[None]:
        self.rooms.suspend()
        return in_background("Handing over the rooms", self._hand_over())

    async def _hand_over(self) -> None:
        if self.lease:
            await self.lease.resign()
            await deferLater(self._context.clock, PARTING_SECONDS if self.bus.others else 0)
