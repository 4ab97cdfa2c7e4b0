"""The sessions' side: keeps this node's links, and finds their rooms again when they lose touch."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from itertools import count, islice
from typing import Any

from twisted.internet.defer import Deferred

from tlm.cluster.bus import NodeBus
from tlm.cluster.remote import RemoteRoom
from tlm.games.game import Game
from tlm.messages import Refusal, Reply
from tlm.rooms import eventlog, wording
from tlm.rooms.context import JoinRequest, RoomContext
from tlm.rooms.engine import RoomClosed
from tlm.rooms.views import Views
from tlm.store import games as stored
from tlm.store import listings, players

SEARCH_SECONDS = 0.1
SEARCH_LINKS = 500  # In one query.
QUIET_SECONDS = 1  # A handover that is quicker than this is not worth a word.
SUCCESSION_SECONDS = 3  # For a player's new connection to take the seat, so that none sees a gap.


class RemoteRoomManager:
    def __init__(self, venue: RoomContext, games: Mapping[str, Game], bus: NodeBus) -> None:
        self.clock, self.database, self.bus = venue.clock, venue.database, bus
        self.links: dict[int, RemoteRoom] = {}
        self.new_number = count().__next__
        self.stopping = False
        self._venue = venue
        self._games = games
        self._adrift: set[RemoteRoom] = set()
        self._attaching: set[RemoteRoom] = set()
        self._searching = False
        self._store_is_away = False
        bus.handlers["link"] = self._heard
        bus.on_reset.append(self._reset)

    def link_to(self, address: listings.Address | None) -> RemoteRoom | None:
        return address and RemoteRoom(self, address.code, self._games[address.kind], address.owner)

    async def enrolled(
        self, request: JoinRequest, enter: Callable[[JoinRequest], Awaitable[Reply]]
    ) -> Reply:
        """A job cannot go to another node, so a new player is stored first, and may be undone."""
        if request.create_player is None:
            return await enter(request)
        entered = False
        try:
            await self.database.run(request.create_player)
            entered = True
            return await enter(request._replace(create_player=None))
        except Refusal as refusal:
            if entered != (refusal.code == "outcome_unknown"):
                now = self.clock.seconds()
                self.database.run_eventually(
                    partial(players.retire, player_id=request.player, outcome="abandoned", now=now)
                )
            raise

    async def stored_glance(self, code: str, player: str) -> Reply:
        rooms = await self.database.run(partial(stored.live_rooms, codes=[code]))
        if not rooms:
            raise RoomClosed
        table = eventlog.replay(rooms[0], self._games[rooms[0].kind])
        deadline, context = table.rules.deadline, self._venue.context(table.time)
        left = None if deadline is None else deadline - table.time
        view = Views(table, context, left, True, self._venue.chat)[table.people.get(player)]
        return Reply("\n".join(wording.glance(view, table.game)), {"room": code, "view": view})

    def send_drop(self, link: RemoteRoom, later: bool) -> None:
        # When a node stops, its players are about to come back through another.
        if link.owner and not self.stopping:
            drop = partial(self.bus.tell, link.owner, "drop", link.number)
            if later:
                self.clock.callLater(SUCCESSION_SECONDS, drop)
            else:
                drop()

    def _heard(self, node: str, number: int, news: str, *details: Any) -> None:
        link = self.links.get(number)
        if link and link.owner == node:
            link.heard(news, *details)
        elif news == "in":  # Its session left while it was on its way in.
            self.clock.callLater(0, self.bus.tell, node, "drop", number)

    # Losing touch, and finding it again.

    def _reset(self, node: str) -> None:
        for link in list(self.links.values()):
            if link.owner == node:
                link.lose_touch()

    def is_hopeless(self, link: RemoteRoom) -> bool:
        """Whether more is wrong than a takeover would soon mend."""
        far = self.bus.is_cut_off and link.owner != self.bus.node
        return far or self.stopping or (self._store_is_away and self.database.is_failing)

    def look_for(self, link: RemoteRoom) -> None:
        if link.adrift_since is None:
            link.adrift_since = self.clock.seconds()
        self._adrift.add(link)
        if not self._searching:
            self._searching = True
            self.clock.callLater(SEARCH_SECONDS, lambda: Deferred.fromCoroutine(self._search()))

    def found(self, link: RemoteRoom) -> None:
        link.adrift_since = None
        self._adrift.discard(link)
        _wake(link)

    def forget(self, link: RemoteRoom) -> None:
        self.links.pop(link.number, None)
        self.found(link)

    async def _search(self) -> None:
        links = iter(self._adrift - self._attaching)
        try:
            while not self.stopping and (some := list(islice(links, SEARCH_LINKS))):
                await self._locate(some)
            self._store_is_away = False
        except Refusal:
            self._store_is_away = True
        self._searching = False
        for link in list(self._adrift):
            if link.adrift_since is not None:
                if self.clock.seconds() > link.adrift_since + QUIET_SECONDS:
                    link.tell_of_trouble()
                if not self.stopping:
                    self.look_for(link)
            _wake(link)

    async def _locate(self, links: list[RemoteRoom]) -> None:
        codes = list({link.code for link in links})
        people = [link.request.player if link.request else "" for link in links]
        addresses, whereabouts = await self.database.run(
            lambda cursor: (listings.locate(cursor, codes), players.whereabouts(cursor, people))
        )
        for link, player in zip(links, people, strict=True):
            if link not in self._adrift:
                continue
            if player in whereabouts and whereabouts[player].node != self.bus.node:
                # It must not take the seat back from the connection that has resumed elsewhere.
                self.bus.tell(self.bus.node, "superseded", player)
            elif link.code not in addresses:
                link.give_up("That room has closed.")
            elif (owner := addresses[link.code].owner) and self.bus.can_reach(owner):
                self._attaching.add(link)
                attempt = Deferred.fromCoroutine(link.reattach(owner))
                attempt.addCallback(lambda _, link: self._attaching.discard(link), link)


def _wake(link: RemoteRoom) -> None:
    waiting, link.waiting = link.waiting, []
    for command in waiting:
        command.callback(None)
