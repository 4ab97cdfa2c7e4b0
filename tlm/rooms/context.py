"""What every room shares."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random, SystemRandom
from typing import TYPE_CHECKING, NamedTuple, Protocol

from twisted.internet.interfaces import IReactorTime

from tlm.dictionary.lexicon import Dictionary
from tlm.games.rules import Context
from tlm.messages import Push
from tlm.rooms.botpool import BotWorkerPool
from tlm.store.backend import Job
from tlm.store.database import Database

if TYPE_CHECKING:
    from tlm.rooms.interfaces import RoomHandle


@dataclass(frozen=True)
class RoomContext:
    clock: IReactorTime
    database: Database
    dictionary: Dictionary
    random: Random = field(default_factory=SystemRandom)
    bot_pool: BotWorkerPool | None = None
    outbox: bool = False  # Whether notices are to be published to a broker.
    chat: bool = True
    node: str | None = None  # This one's id, if the store may have others.
    on_lost: list[Callable[[str], None]] = field(default_factory=list)  # With a room's code.
    # Called once a notice, or a change to one game's statistics, is in the store.
    on_notice: list[Callable[[], None]] = field(default_factory=list)
    on_tally: dict[str, Callable[[], None]] = field(default_factory=dict)

    def context(self, game_time: float) -> Context:
        return Context(game_time, self.random, self.dictionary, self.clock.seconds())


class Listener(Protocol):
    """A player's connection, as a room sees it."""

    origin: str | None

    def push(self, push: Push) -> None: ...

    def hold_pushes(self) -> None:
        """What comes next was caused by your command, so keep it until your reply has gone."""

    def show_in(self, room: "RoomHandle") -> None: ...

    def show_out(self) -> None: ...


class JoinRequest(NamedTuple):
    player: str
    name: str
    listener: Listener | None  # None for a caller who keeps no connection.
    # Stores a player who is new. It shares the entry's transaction, so a refusal leaves no name.
    create_player: Job[None] | None = None

    @property
    def origin(self) -> str | None:
        return self.listener.origin if self.listener else None
