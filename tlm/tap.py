"""`twistd tlm`: builds the game server from its flags."""

import secrets
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from twisted.internet import threads
from twisted.internet.defer import Deferred
from twisted.internet.error import ReactorNotRunning

from tlm import extras
from tlm.addresses import Networks
from tlm.cluster.node import Node
from tlm.dictionary.load import load_dictionary
from tlm.games.catalogue import GAMES
from tlm.hosting import GOODBYE_SECONDS, Host, build, log
from tlm.messages import plural
from tlm.net import endpoints
from tlm.notifications import stats_file
from tlm.notifications.outbox import outbox
from tlm.options import Options
from tlm.rooms.botpool import BotWorkerPool
from tlm.rooms.context import RoomContext
from tlm.session.hasher import Hasher
from tlm.session.world import Policy, World
from tlm.store import bans
from tlm.store.backend import is_url
from tlm.store.games import live_rooms
from tlm.store.opening import for_serving
from tlm.web.http import Health, Site

if TYPE_CHECKING:
    from tlm.cluster.rabbit import RabbitWire
    from tlm.rpc import RpcServer

__all__ = ["Options", "makeService"]


def makeService(options: Options) -> "GameService":
    return build(GameService, options)


class GameService(Host):
    def __init__(self, reactor: Any, options: Options) -> None:
        super().__init__(reactor, options, for_serving(options["db"], shared=bool(options["amqp"])))
        dictionary = load_dictionary(
            options["words"],
            options["add-words"],
            options["block-words"],
            report=lambda line: log.info("{line}", line=line),
        )
        self._thinkers = BotWorkerPool(reactor)
        venue = RoomContext(
            reactor,
            self.database,
            dictionary,
            bot_pool=self._thinkers,
            outbox=bool(self.broker),
            chat=not options["no-chat"],
            node=secrets.token_hex(6) if is_url(options["db"]) else None,
        )
        self._wire: RabbitWire | None = None
        if venue.node and self.broker:
            wire = extras.require("tlm.cluster.rabbit", "amqp", "--amqp")
            self._wire = wire.RabbitWire(reactor, self.broker)
        self._node = node = Node(venue, GAMES, options["max-rooms"], self._wire)
        self._world = World(
            node.hall,
            node.bus,
            Policy(options["password"], options.admin_token, options["keep-days"]),
            Hasher(self.new_thread("passwords")),
            self._shut_down,
        )
        if self.broker:
            self.pumps.append(outbox(reactor, self.database, self.broker.publish, node.is_first))
            venue.on_notice.append(self.pumps[-1].trigger)
        self._open_ports(options)
        self._open_store(options["stats-json"])  # Last, so that a failed start leaves no new file.

    def _open_ports(self, options: Options) -> None:
        world, health = self._world, {"/healthz": Health(self.reactor, self.database)}
        game = self.listen("Listening", options["port"], options["listen"], world.new_session)
        if options["web"] is not None:
            web = extras.require("tlm.web.site", "web", "--web")
            site = Site(self.reactor, web.routes(game, Networks(options["trusted-proxy"])) | health)
            self.serve_http("Web", options["web"], options["interface"], site)
        if options["metrics"] is not None:
            metrics = extras.require("tlm.web.metrics", "metrics", "--metrics").Metrics(world)
            site = Site(self.reactor, {"/": metrics, "/metrics": metrics, **health})
            self.serve_http("Metrics", options["metrics"], options["metrics-interface"], site)
            self.reactor.callWhenRunning(metrics.start)
        if options["stats-port"] is not None:
            self.listen("Statistics", options["stats-port"], [], world.statistics.new_session)
        self._rpc: RpcServer | None = None
        self._rpc_address = None
        if options["grpc"] is not None:
            self._rpc_module = extras.require("tlm.rpc", "grpc", "--grpc")
            self._rpc_address = endpoints.free_address(options["grpc"], options["interface"])

    def _open_store(self, stats_json: Path | None) -> None:
        figures = stats_file.read_file(stats_json) if stats_json else None
        self.store.open()
        with self.store.transaction() as cursor:
            self._live_rooms = [] if self._node.lease else live_rooms(cursor)
            self._bans = bans.targets(cursor)
            if stats_json and figures:
                stats_file.take_over(cursor, stats_json, figures)
        self.store.disconnect()
        if stats_json:
            path = stats_json.resolve()
            keeper = stats_file.keeper(self.reactor, self.database, path, threads.deferToThread)
            self.pumps.append(keeper)
            self._world.venue.on_tally[stats_file.KIND] = keeper.trigger

    def begin(self) -> None:
        self._world.start(self._live_rooms, self._bans)
        self._live_rooms = []
        node, rooms = self._node, plural(len(self._world.hall.rooms), "room")
        detail = f"this is node {node.bus.node}" if node.lease else f"{rooms} carried on"
        log.info("Saving to {where}; {detail}.", where=self.store.where, detail=detail)
        node.start()
        if self._wire:
            self._wire.start(node.bus.node, node.bus.receive, node.greet)
        if self._rpc_address:
            self._rpc = self._rpc_module.RpcServer(self.reactor, self._world, self._rpc_address)
            log.info("gRPC on port {port}.", port=self._rpc.port)

    def _shut_down(self) -> None:
        with suppress(ReactorNotRunning):  # It is stopping already.
            self.reactor.stop()

    async def wind_down(self) -> None:
        self._world.stop()
        self._thinkers.stop()
        await self._briefly([Deferred.fromCoroutine(self._node.stop())])
        if self._rpc:
            await self._rpc.stop(GOODBYE_SECONDS)
