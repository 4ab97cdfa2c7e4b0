"""What every room shares."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from functools import cached_property
from random import Random, SystemRandom

from twisted.internet.interfaces import IReactorTime

from tlm.dictionary.lexicon import Dictionary
from tlm.games.rules import Context
from tlm.messages import Fields
from tlm.rooms.botpool import BotWorkerPool
from tlm.rooms.timeshare import TimeShare
from tlm.store.database import Database
from tlm.store.quota import DAILY_MEGABYTES, StorageQuota


@dataclass(frozen=True)
class RoomContext:
    """The clocks, store, dictionary and settings that games are played with."""

    clock: IReactorTime  # Monotonic: for timers and durations.
    database: Database
    dictionary: Dictionary
    wall: Callable[[], float] = time.time  # For dates. It can jump.
    random: Random = field(default_factory=SystemRandom)
    bot_pool: BotWorkerPool | None = None
    outbox: bool = False  # Whether notices are to be published to a broker.
    chat: bool = True
    daily_megabytes: float = DAILY_MEGABYTES
    zone: tzinfo = UTC  # Its midnight is when the daily puzzle changes.
    node: str | None = None  # This node's id, if the store may have others.
    # Called with the code of a room that this node can no longer run.
    on_lost: list[Callable[[str], None]] = field(default_factory=list)
    # Called with a room's `arranged`, once the end of its game is in the store or on its way.
    on_end: list[Callable[[Fields], None]] = field(default_factory=list)
    # Called once a notice, or a change to one game's statistics, is in the store.
    on_notice: list[Callable[[], None]] = field(default_factory=list)
    on_tally: dict[str, Callable[[], None]] = field(default_factory=dict)
    # Each returns the puzzles of some running tournament tables.
    served_by: list[Callable[[], Iterable[Fields]]] = field(default_factory=list)

    @cached_property
    def quota(self) -> StorageQuota:
        return StorageQuota(self.clock, self.daily_megabytes)

    @cached_property
    def time_share(self) -> TimeShare:
        return TimeShare(self.clock)

    def for_rules(self, game_time: float = 0) -> Context:
        return Context(
            game_time, self.random, self.dictionary, self.wall(), self.zone, self._served_now
        )

    def _served_now(self) -> Iterable[Fields]:
        return (served for tables in self.served_by for served in tables())
