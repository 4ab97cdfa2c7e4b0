"""All that sessions share."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from tlm.events.relay import Relay
from tlm.rooms.hall import Hall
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
from tlm.store.games import LiveRoom


@dataclass(frozen=True, repr=False)
class Policy:
    password: str | None = None
    admin_token: str | None = None
    keep_days: int = KEEP_DAYS


class World:
    def __init__(
        self, hall: Hall, policy: Policy, hasher: Hasher, shut_down: Callable[[], object]
    ) -> None:
        self.hall = hall
        self.venue = venue = hall.venue
        self.door = Door(venue.clock, policy.password)
        self.roster = Roster(hall)
        self.doorman = Doorman(hall)
        self.accounts = Accounts(venue, hasher)
        self.operator = Operator(self, policy.admin_token, shut_down)
        self._sweeper = Sweeper(venue, self.roster, policy.keep_days)
        self._relay = Relay(venue.clock, venue.database)
        venue.on_notice.append(self._relay.pump.nudge)
        self.statistics = Statistics(venue.database, hall.games, self._relay, self.door)
        self.commands = command_table(self)

    def new_session(self, link: Link) -> Session:
        return Session(link, self)

    async def shut_out(self, player: str, reason: str) -> str | None:
        """Carry out a ban, a reset or an erasure. Returns the address that the player was at."""
        host = await self.roster.shut_out(player, reason)
        if reason != "reset":
            await self.hall.unseat(player)
        if reason == "erased":
            self.hall.erase(player)
        return host

    def start(self, live_rooms: Iterable[LiveRoom], bans: Iterable[str]) -> None:
        self.door.set_bans(bans)
        self._relay.pump.nudge()
        self.hall.recover(live_rooms)
        self._sweeper.start()

    def stop(self) -> None:
        self._relay.pump.stop()
        self._sweeper.stop()
        self.hall.suspend()
