"""Keeps the database from growing for ever."""

from functools import partial

from twisted.internet.task import LoopingCall

from tlm.events.pump import Pump
from tlm.rooms.venue import Venue
from tlm.session.roster import NAME_DAYS, Roster
from tlm.store import forgetting, players
from tlm.store.backend import Job

DAY = 24 * 3600
KEEP_DAYS = 365
LEAST_ACCOUNT_DAYS = 730
SWEEP_SECONDS = 10 * 60


class Sweeper:
    def __init__(self, venue: Venue, roster: Roster, keep_days: int) -> None:
        self._venue = venue
        self._roster = roster
        self._keep_days = keep_days
        self._pump = Pump(venue.clock, "Clearing out old data", self._sweep)
        self._timer = LoopingCall(self._pump.nudge)
        self._timer.clock = venue.clock

    def start(self) -> None:
        self._timer.start(SWEEP_SECONDS)

    def stop(self) -> None:
        self._timer.stop()
        self._pump.stop()

    async def _sweep(self) -> None:
        now, run = self._venue.clock.seconds(), self._venue.database.run
        await run(partial(players.touch, player_ids=self._roster.in_use(), now=now))
        retire = partial(players.retire_unused, now=now, limit=forgetting.PLAYERS_AT_ONCE)
        jobs: list[Job[int]] = [partial(retire, since=now - NAME_DAYS * DAY, registered=False)]
        if days := self._keep_days:
            jobs += [
                partial(retire, since=now - max(days, LEAST_ACCOUNT_DAYS) * DAY, registered=True),
                partial(forgetting.prune_games, before=now - days * DAY),
                partial(forgetting.prune_players, before=now - days * DAY),
            ]
        for job in jobs:
            more = 1
            while more and self._timer.running:
                more = await run(job)
