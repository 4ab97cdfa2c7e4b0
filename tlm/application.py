"""Builds everything that sessions share. It opens no port, so the tests can use it directly."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial

from twisted.application.service import MultiService
from twisted.internet.interfaces import IReactorTime
from twisted.internet.threads import deferToThread

from tlm.cluster.node import Node
from tlm.commands import table, usage
from tlm.commands.statistics import StatsSession
from tlm.dictionary.load import load_dictionary
from tlm.games.catalogue import GAMES
from tlm.games.game import Game
from tlm.meters import Meters
from tlm.net.connection import Connection
from tlm.net.limits import Limits
from tlm.notifications.subscriptions import Subscriptions
from tlm.reactor import install_reactor
from tlm.rooms.caps import MAX_ROOMS, RoomCaps
from tlm.rooms.context import RoomContext
from tlm.session.access import AccessControl
from tlm.session.passwords import Passwords
from tlm.session.players import PlayerRegistry
from tlm.session.retention import KEEP_DAYS, RetentionService
from tlm.session.session import Session
from tlm.store import bans
from tlm.store.database import Database, InlineDatabase
from tlm.store.games import LiveRoom, live_rooms
from tlm.store.sqlite import SQLite
from tlm.tournaments.registry import TournamentRegistry

_bundled_dictionary = cache(load_dictionary)


@dataclass(frozen=True, repr=False)  # No repr, so that no log can show the secrets.
class Settings:
    limits: Limits = Limits()  # noqa: RUF009 - It is frozen.
    password: str | None = None
    admin_token: str | None = None
    keep_days: int = KEEP_DAYS
    max_rooms: int = MAX_ROOMS
    metrics: bool = False
    public_url: str | None = None
    max_rooms_per_address: int | None = None


class StatsApplication(MultiService):
    """What a statistics port needs. It only reads the store."""

    def __init__(
        self,
        clock: IReactorTime,
        database: Database,
        subscriptions: Subscriptions,
        settings: Settings,
        games: Mapping[str, Game] = GAMES,
    ) -> None:
        super().__init__()
        self.subscriptions = subscriptions
        self.meters = Meters(clock.seconds) if settings.metrics else None
        self.access = AccessControl(
            clock, database, settings.limits, settings.password, settings.admin_token
        )
        self._stats_commands = table.stats_port(database, games, self.access)
        self.addService(self.access)
        self.addService(subscriptions.reader)

    def new_stats_session(self, connection: Connection) -> Session:
        session = StatsSession(connection, self._stats_commands, self.meters)
        session.subscribe(self.subscriptions)
        return session


class Application(StatsApplication):
    """The game server without its ports: rooms, players, commands and their timers."""

    def __init__(
        self,
        context: RoomContext,
        passwords: Passwords,
        settings: Settings,
        games: Mapping[str, Game] = GAMES,
        shut_down: Callable[[], object] = lambda: None,
    ) -> None:
        clock, database = context.clock, context.database
        subscriptions = Subscriptions(clock, context.wall, database)
        super().__init__(clock, database, subscriptions, settings, games)
        self.context = context
        self.node = Node(
            context, games, RoomCaps(settings.max_rooms, settings.max_rooms_per_address)
        )
        self.rooms, bus, access = self.node.rooms, self.node.bus, self.access
        self.players = players = PlayerRegistry(context, self.rooms, bus)
        self.tournaments = TournamentRegistry(self.node)
        stop_soon = partial(clock.callLater, 0, shut_down)  # After the reply to SHUTDOWN.
        self.commands = table.game_port(
            self.rooms,
            self.tournaments,
            players,
            access,
            passwords,
            subscriptions,
            bus,
            stop_soon,
            self._web_url,
        )
        self.local_network_url: Callable[[], str | None] = lambda: None  # Set with a web port.
        self._public_url = settings.public_url
        self._session_callbacks = players.reload, players.detach
        self._stored_rooms: list[LiveRoom] = []
        context.on_notice.append(subscriptions.reader.trigger)
        bus.on_contact += [access.ban_reader.trigger, players.auditor.trigger]
        access.on_bans.append(self.rooms.release_rooms_of)
        bus.handlers |= {
            "close_room": lambda _, code, reason: self.rooms.close(code, reason),
            "announce": lambda _, message: access.announce(message),
            "read_bans": lambda _: access.read_bans(),
            "revoke_token": lambda _, player, reason: players.revoke_token(player, reason),
            "superseded": lambda _, player: players.auditor.trigger(),
            "usage": lambda _, target: usage.on_this_node(self.rooms, access, target),
        }
        retention = RetentionService(self.rooms, players.in_use, settings.keep_days)
        for service in (players.auditor, retention, self.node, self.tournaments, context.bot_pool):
            if service is not None:
                self.addService(service)

    @classmethod
    def in_memory(cls, clock: IReactorTime | None = None) -> "Application":
        """An application with the bundled dictionary and a synchronous in-memory store."""
        clock, store = clock or install_reactor(), SQLite(None)
        store.open()
        context = RoomContext(clock, InlineDatabase(store, clock), _bundled_dictionary())
        return cls(context, Passwords(deferToThread), Settings())

    def _web_url(self, on_this_machine: bool) -> str | None:
        """The public URL, if set. Otherwise only local clients are told the LAN address."""
        return self._public_url or (self.local_network_url() if on_this_machine else None)

    def read_store(self) -> None:
        """Load the bans and the live rooms. This blocks, so call it before `startService`."""
        with self.context.database.backend.transaction() as cursor:
            self.access.set_bans(bans.targets(cursor))
            # In a cluster, rooms are taken over under a lease instead.
            self._stored_rooms = [] if self.context.node else live_rooms(cursor, awake=True)

    def startService(self) -> None:
        self.rooms.recover(self._stored_rooms)
        self._stored_rooms = []
        super().startService()

    def new_session(self, connection: Connection) -> Session:
        return Session(connection, self.commands, self.meters, *self._session_callbacks)
