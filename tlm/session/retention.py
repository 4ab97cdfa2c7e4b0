"""Keeps the database from growing for ever."""

from collections.abc import Callable, Collection
from functools import partial

from twisted.application.service import MultiService
from twisted.logger import Logger

from tlm.background import BackgroundJob, every
from tlm.games.days import start_of, today
from tlm.rooms.registry import RoomRegistry
from tlm.session.players import NAME_DAYS
from tlm.store import players, retention, tournaments
from tlm.store.backend import Job

log = Logger(namespace="tlm")

DAY = 24 * 3600
KEEP_DAYS = 365
SLEEP_DAYS = 30
TOURNAMENT_DAYS = 14  # Long enough for a club to continue a tournament next week.
LEAST_ACCOUNT_DAYS = 730
SWEEP_SECONDS = 10 * 60
# A gap longer than this between two sweeps is treated as a jump of the system's date, so that it
# does not make everything look old enough to delete.
LEAP_DAYS = 20
LEAP_DAYS_AT_START = LEAST_ACCOUNT_DAYS - 1  # The server may really have been off for a long time.


class RetentionService(MultiService):
    """Frees unused names, and clears out old games and sleeping rooms, a few at a time."""

    def __init__(
        self, rooms: RoomRegistry, in_use: Callable[[], Collection[str]], keep_days: int
    ) -> None:
        super().__init__()
        self._rooms, self._in_use, self._keep_days = rooms, in_use, keep_days
        self._context = context = rooms.context
        self._swept_at: float | None = None  # On the monotonic clock.
        job = BackgroundJob(context.clock, "Clearing out old data", self._sweep)
        self.addService(every(context.clock, SWEEP_SECONDS, job.trigger))
        self.addService(job)

    async def _sweep(self) -> None:
        context, run = self._context, self._context.database.run
        now, began = context.wall(), context.clock.seconds()
        if self._swept_at is None:
            most: float = LEAP_DAYS_AT_START * DAY
        else:
            most = LEAP_DAYS * DAY + began - self._swept_at
        leap, since_leap = await run(retention.note_date, now, most)
        self._swept_at = began
        if leap:
            text = "The date has jumped by {days} days. No game is deleted for {hold} days."
            log.warn(text, days=round(leap / DAY), hold=NAME_DAYS)
        await run(players.touch, self._in_use(), now)
        midnight = start_of(today(context.for_rules()), context.for_rules())
        while self.running and await self._rooms.close_asleep(now - SLEEP_DAYS * DAY, midnight):
            pass
        retire = partial(players.retire_unused, now=now, limit=retention.PLAYERS_AT_ONCE)
        jobs: list[Job[int]] = [partial(retire, since=now - NAME_DAYS * DAY, registered=False)]
        jobs.append(partial(tournaments.finish_unused, since=now - TOURNAMENT_DAYS * DAY, now=now))
        if (days := self._keep_days) and not 0 <= since_leap < NAME_DAYS * DAY:
            jobs += [
                partial(retire, since=now - max(days, LEAST_ACCOUNT_DAYS) * DAY, registered=True),
                partial(retention.prune_games, before=now - days * DAY),
                partial(tournaments.prune, before=now - days * DAY),
                partial(retention.prune_players, before=now - days * DAY),
            ]
        for job in jobs:
            while self.running and await run(job):
                pass
