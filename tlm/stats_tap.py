"""`twistd tlm-stats`: a server that only reads the game server's database."""

from typing import Any

from twisted.internet.task import LoopingCall

from tlm.background import BackgroundJob
from tlm.games.catalogue import GAMES
from tlm.hosting import Host, build
from tlm.notifications.subscriptions import Subscriptions
from tlm.options import StatsOptions as Options
from tlm.session.door import Door
from tlm.session.statistics import Statistics
from tlm.store import bans, notices
from tlm.store.opening import for_reading

__all__ = ["Options", "makeService"]

POLL_SECONDS = 0.25
BAN_SECONDS = 5


def makeService(options: Options) -> "StatsService":
    return build(StatsService, options)


class StatsService(Host):
    """Notices come from the database, and sooner from the broker if there is one.

    So nothing is missed while either is away, and the relay knows the second copy by its id.
    """

    def __init__(self, reactor: Any, options: Options) -> None:
        super().__init__(reactor, options, for_reading(options["db"]))
        self._relay = Subscriptions(reactor, self.database, notices.KEPT if self.broker else 0)
        self.pumps.append(self._relay.pump)
        self._door = Door(reactor, options["password"])
        self._bans = BackgroundJob(reactor, "Reading the bans", self._read_bans)
        self.pumps.append(self._bans)
        self._polls = {
            LoopingCall(self._relay.pump.trigger): POLL_SECONDS,
            LoopingCall(self._bans.trigger): BAN_SECONDS,
        }
        statistics = Statistics(self.database, GAMES, self._relay, self._door)
        self.listen("Listening", options["port"], options["listen"], statistics.new_session)
        self.store.open()
        self.store.disconnect()

    async def _read_bans(self) -> None:
        self._door.set_bans(await self.database.run(bans.targets))

    def begin(self) -> None:
        for poll, seconds in self._polls.items():
            poll.start(seconds)
        if self.broker:
            self.broker.consume(self._relay.relay)

    async def wind_down(self) -> None:
        for poll in self._polls:
            poll.stop()
