"""All that sessions share, and the few things that they do on every node at once."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from twisted.internet import defer
from twisted.internet.defer import Deferred

from tlm.background import BackgroundJob
from tlm.cluster.bus import NodeBus
from tlm.notifications.subscriptions import Subscriptions
from tlm.rooms.registry import RoomRegistry
from tlm.session.accounts import Accounts
from tlm.session.commands import command_table
from tlm.session.conversation import Link
from tlm.session.door import Door
from tlm.session.doorman import Doorman
from tlm.session.hasher import Hasher
from tlm.session.operator import Operator
from tlm.session.roster import Roster
from tlm.session.session import Session
from tlm.session.statistics import Statistics
from tlm.session.sweeper import KEEP_DAYS, Sweeper
from tlm.store import bans
from tlm.store.games import LiveRoom

FETCH_SECONDS = 1  # A node that takes longer to let a player go may be dead, and is fenced anyway.


@dataclass(frozen=True, repr=False)
class Policy:
    password: str | None = None
    admin_token: str | None = None
    keep_days: int = KEEP_DAYS


class World:
    def __init__(
        self,
        hall: RoomRegistry,
        bus: NodeBus,
        policy: Policy,
        hasher: Hasher,
        shut_down: Callable[[], object],
    ) -> None:
        self.hall = hall
        self.venue = venue = hall.venue
        self.door = Door(venue.clock, policy.password)
        self.roster = Roster(hall, self._fetch)
        self.doorman = Doorman(hall)
        self.accounts = Accounts(venue, hasher)
        self.operator = Operator(self, policy.admin_token, shut_down)
        self.relay = Subscriptions(venue.clock, venue.database)
        self.statistics = Statistics(venue.database, hall.games, self.relay, self.door)
        self.commands = command_table(self)
        self._sweeper = Sweeper(venue, self.roster, policy.keep_days)
        self._catching_up = BackgroundJob(
            venue.clock, "Catching up with other nodes", self._catch_up
        )
        self._bus = bus
        venue.on_notice.append(self.relay.pump.trigger)
        bus.on_contact.append(self._catching_up.trigger)
        bus.handlers |= {
            "announce": lambda _, message: self.door.announce(message),
            "read_bans": lambda _: self._read_bans(),
            "shut_out": lambda _, player, reason: self._shut_out(player, reason),
            "superseded": lambda _, player: self._catching_up.trigger(),
        }

    def new_session(self, link: Link) -> Session:
        return Session(link, self)

    async def everywhere(self, topic: str, *arguments: Any) -> list[Any]:
        """The results of the nodes that can be reached. The rest catch up when they are back."""
        own = await self._bus.ask(self._bus.node, topic, *arguments)
        asked = [
            Deferred.fromCoroutine(self._bus.ask(node, topic, *arguments))
            for node in self._bus.others
        ]
        outcomes = await defer.DeferredList(asked, consumeErrors=True)
        return [own, *(result for succeeded, result in outcomes if succeeded)]

    async def _fetch(self, node: str, player: str) -> None:
        if node not in self._bus.others:
            return
        done: Deferred[Any] = Deferred()
        asked = Deferred.fromCoroutine(self._bus.ask(node, "shut_out", player, "resumed"))
        asked.addErrback(lambda _: None).chainDeferred(done)
        with suppress(defer.TimeoutError):
            await done.addTimeout(FETCH_SECONDS, self.venue.clock)

    async def _shut_out(self, player: str, reason: str) -> str | None:
        """Returns the address that the player was connected from."""
        host = await self.roster.shut_out(player, reason)
        if reason == "erased":
            self.hall.erase(player)
        if reason in ("banned", "erased"):
            await self.hall.unseat(player)
        return host

    async def _read_bans(self) -> None:
        self.door.set_bans(await self.venue.database.run(bans.targets))

    async def _catch_up(self) -> None:
        await self._read_bans()
        async for player, reason in self.roster.audit():
            await self._shut_out(player, reason)

    def start(self, live_rooms: Iterable[LiveRoom], banned: Iterable[str]) -> None:
        self.door.set_bans(banned)
        self.relay.pump.trigger()
        self.hall.recover(live_rooms)
        self._sweeper.start()

    def stop(self) -> None:
        self.relay.pump.stopService()
        self._catching_up.stopService()
        self._sweeper.stop()
        self.hall.suspend()
