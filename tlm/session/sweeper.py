"""Keeps the database from growing for ever."""

from functools import partial

from twisted.internet.task import LoopingCall

from tlm.background import BackgroundJob
from tlm.rooms.context import RoomContext
from tlm.session.roster import NAME_DAYS, Roster
from tlm.store import players, retention
from tlm.store.backend import Job

DAY = 24 * 3600
KEEP_DAYS = 365
LEAST_ACCOUNT_DAYS = 730
SWEEP_SECONDS = 10 * 60


class Sweeper:
    def __init__(self, venue: RoomContext, roster: Roster, keep_days: int) -> None:
        self._venue = venue
        self._roster = roster
        self._keep_days = keep_days
        self._pump = BackgroundJob(venue.clock, "Clearing out old data", self._sweep)
        self._timer = LoopingCall(self._pump.trigger)
        self._timer.clock = venue.clock

    def start(self) -> None:
        self._timer.start(SWEEP_SECONDS)

    def stop(self) -> None:
        self._timer.stop()
        self._pump.stopService()

    async def _sweep(self) -> None:
        now, run = self._venue.clock.seconds(), self._venue.database.run
        await run(partial(players.touch, player_ids=self._roster.in_use(), now=now))
        retire = partial(players.retire_unused, now=now, limit=retention.PLAYERS_AT_ONCE)
        jobs: list[Job[int]] = [partial(retire, since=now - NAME_DAYS * DAY, registered=False)]
        if days := self._keep_days:
            jobs += [
                partial(retire, since=now - max(days, LEAST_ACCOUNT_DAYS) * DAY, registered=True),
                partial(retention.prune_games, before=now - days * DAY),
                partial(retention.prune_players, before=now - days * DAY),
            ]
        for job in jobs:
            more = 1
            while more and self._timer.running:
                more = await run(job)
