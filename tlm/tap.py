"""`twistd tlm` and `twistd tlm-stats`: builds each server from its flags.

Everything that can fail is done here, before twistd daemonizes, so that an error appears on the
terminal as one line.
"""

import os
import pwd
import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from twisted.application.service import IService, MultiService
from twisted.internet.error import ReactorNotRunning
from twisted.internet.selectreactor import SelectReactor
from twisted.internet.threads import deferToThread
from twisted.logger import Logger
from twisted.python.util import switchUID

from tlm.addresses import Networks
from tlm.application import Application, Settings, StatsApplication
from tlm.background import every
from tlm.commands.table import VerbConflict
from tlm.dictionary.load import load_dictionary
from tlm.dictionary.wordfile import WordFileError
from tlm.extras import MissingExtra, requiring
from tlm.net import endpoints, sockopts
from tlm.net.limits import Limits
from tlm.notifications import stats_file
from tlm.notifications.outbox import outbox_job
from tlm.notifications.subscriptions import Subscriptions
from tlm.options import Options, StatsOptions
from tlm.reactor import install_reactor
from tlm.rooms.botpool import BotWorkerPool
from tlm.rooms.context import RoomContext
from tlm.server import GameFactory
from tlm.services import ClientsService, PortService, ServerService, StoreService, ThreadService
from tlm.session.admin_token import AdminTokenFile, TokenFileError
from tlm.session.passwords import Passwords
from tlm.store import notices
from tlm.store.backend import Unavailable, Unusable, is_url, migrations
from tlm.store.opening import for_reading, for_serving
from tlm.traced import traced_protocol
from tlm.web.http import MAX_FETCHING, MAX_SCRAPING, Health, Site

__all__ = ["Options", "makeService"]

log = Logger(namespace="tlm")

SPARE_FILES = 256  # For listeners, logs and connections that are closing.
MAX_CALLERS = 2000  # Connections to the gRPC port.
FILES_PER_CALLER = 3  # Its socket, and both ends of the relay's connection.
MAX_FILES, MAX_FILES_FOR_SELECT = 2**20, 1024
POLL_NOTICES_SECONDS, POLL_BANS_SECONDS = 0.25, 5


def makeService(options: Options) -> MultiService:
    with _errors_in_one_line():
        return _game_server(install_reactor(), options)


def makeStatsService(options: StatsOptions) -> MultiService:
    with _errors_in_one_line():
        return _stats_server(install_reactor(), options)


def _game_server(reactor: Any, options: Options) -> MultiService:
    db, shared = _in_rundir(options, options["db"]), bool(options["amqp"])
    store = StoreService(reactor, for_serving(db, shared))
    hashing, database = ThreadService(reactor, "passwords"), store.database
    dictionary = load_dictionary(
        options["words"],
        options["add-words"],
        options["block-words"],
        report=lambda line: log.info("{line}", line=line),
        keep_names=bool(options["keep-names"]),
        family=bool(options["family"]),
    )
    context = RoomContext(
        reactor,
        database,
        dictionary,
        bot_pool=BotWorkerPool(reactor),
        outbox=shared,
        chat=not options["no-chat"],
        daily_megabytes=options["max-daily-mb"],
        zone=options["timezone"],
        node=secrets.token_hex(6) if is_url(db) else None,
    )
    token_file = _admin_token_file(options)
    settings = Settings(
        _limits(reactor, options),
        options["password"],
        token_file.token if token_file else options.admin_token,
        options["keep-days"],
        options["max-rooms"],
        metrics=options["metrics"] is not None,
        public_url=options["public-url"],
        max_rooms_per_address=options["max-rooms-per-address"],
    )

    def shut_down() -> None:
        with suppress(ReactorNotRunning):  # It is stopping already.
            reactor.stop()

    app = Application(context, Passwords(hashing.run), settings, shut_down=shut_down)
    brokers, jobs, clients, ports = _group(), _group(), _group(), _group()
    if shared:
        with requiring("amqp", "--amqp"):
            from tlm.cluster.rabbit import RabbitTransport
            from tlm.notifications.amqp import Broker
        brokers.addService(broker := Broker(reactor, options["amqp"]))
        jobs.addService(outbox := outbox_job(reactor, database, broker.publish, app.node.is_first))
        context.on_notice.append(outbox.trigger)
        if context.node:
            app.node.bus.transport = RabbitTransport(broker, app.node)

    def listen(label: str, port: int, factory: Any, interface: str | None) -> Any:
        opened = endpoints.listen_on_port(reactor, port, interface, factory)
        ports.addService(PortService(label, opened))
        return opened.getHost()

    game, interface = GameFactory(reactor, app.access, app.new_session), options["interface"]
    if options["trace"]:
        game.protocol = traced_protocol([settings.password, settings.admin_token])
    clients.addService(ClientsService(game))
    ports.addService(_line_ports(reactor, options, game))
    health, proxies = {"/healthz": Health(reactor, database)}, Networks(options["trusted-proxy"])
    max_fetching, max_callers = _port_caps(reactor, options)
    if options["web"] is not None:
        with requiring("web", "--web"):
            from tlm.web.address import local_network_url
            from tlm.web.site import routes
        site = Site(reactor, routes(game, proxies) | health, proxies, max_fetching)
        bound = listen("Web", options["web"], site, interface)
        app.local_network_url = partial(local_network_url, bound.port, bound.host)
    if settings.metrics:
        with requiring("metrics", "--metrics"):
            from tlm.web.metrics import Metrics
        jobs.addService((metrics := Metrics(app)).timers)
        site = Site(reactor, {"/": metrics, "/metrics": metrics, **health}, proxies, MAX_SCRAPING)
        listen("Metrics", options["metrics"], site, options["metrics-interface"])
    if options["stats-port"] is not None:
        statistics = GameFactory(reactor, app.access, app.new_stats_session)
        clients.addService(ClientsService(statistics))
        listen("Statistics", options["stats-port"], statistics, interface)
    if options["grpc"] is not None:
        with requiring("grpc", "--grpc"):
            from tlm.rpc.relay import Relay
            from tlm.rpc.server import RpcService
            from tlm.rpc.tls import read_key_and_chain
        tls = options["grpc-cert"] and read_key_and_chain(options["grpc-key"], options["grpc-cert"])
        relay = Relay(reactor, app.access, proxies, max_callers)
        clients.addService(RpcService(app, relay, tls))
        listen("gRPC", options["grpc"], relay, interface)

    # The store comes last, so that a start that fails leaves no new file behind.
    stats_json = options["stats-json"] and Path(_in_rundir(options, options["stats-json"]))
    with _as_server_user(options):
        figures = stats_file.read_file(stats_json) if stats_json else None
        if token_file:
            token_file.save()
        database.backend.open()
        if figures:
            with database.backend.transaction() as cursor:
                stats_file.take_over(cursor, stats_json, figures)
        app.read_store()
        database.backend.disconnect()
    if token_file:
        token_file.announce()
    if stats_json:
        jobs.addService(
            writer := stats_file.writer_job(reactor, database, stats_json, deferToThread)
        )
        context.on_tally[stats_file.KIND] = writer.trigger
    return _in_order(reactor, store, hashing, brokers, jobs, clients, app, ports)


def _admin_token_file(options: Options) -> AdminTokenFile | None:
    if options.admin_token or not options["admin-token-file"]:
        return None
    path = Path(_in_rundir(options, options["admin-token-file"]))
    with _as_server_user(options):
        return AdminTokenFile(path)


def _stats_server(reactor: Any, options: StatsOptions) -> MultiService:
    """Build the statistics server.

    It polls the database for notices, and also listens to the broker if there is one, which is
    faster.

    No notice is missed while one source is down, and duplicates are dropped by id.
    """
    store, sources = (
        StoreService(reactor, for_reading(_in_rundir(options, options["db"]))),
        _group(),
    )
    remember = notices.KEPT if options["amqp"] else 0
    subscriptions = Subscriptions(reactor, time.time, store.database, remember)
    settings = Settings(_limits(reactor, options), options["password"])
    app = StatsApplication(reactor, store.database, subscriptions, settings)
    app.addService(every(reactor, POLL_NOTICES_SECONDS, subscriptions.reader.trigger))
    app.addService(every(reactor, POLL_BANS_SECONDS, app.access.ban_reader.trigger))
    if options["amqp"]:
        with requiring("amqp", "--amqp"):
            from tlm.notifications.amqp import Broker
        sources.addService(broker := Broker(reactor, options["amqp"]))
        broker.consume(subscriptions.publish)
    factory = GameFactory(reactor, app.access, app.new_stats_session)
    ports = _line_ports(reactor, options, factory)
    with _as_server_user(options):
        store.database.backend.open()
        store.database.backend.disconnect()
    return _in_order(reactor, store, sources, ClientsService(factory), app, ports)


def _group(*services: IService, parent: MultiService | None = None) -> MultiService:
    group = parent or MultiService()
    for service in services:
        group.addService(service)
    return group


def _in_order(reactor: Any, *services: IService) -> MultiService:
    return _group(*services, parent=ServerService(reactor))


def _line_ports(reactor: Any, options: Any, factory: GameFactory) -> MultiService:
    where = options["interface"], factory
    ports = [endpoints.listen_on_port(reactor, options["port"], *where)]
    ports += [endpoints.listen_on_endpoint(reactor, more, *where) for more in options["listen"]]
    return _group(*(PortService("Listening", port) for port in ports))


def _file_limit(reactor: Any) -> int:
    selects = isinstance(reactor, SelectReactor)
    return sockopts.set_file_limit(MAX_FILES_FOR_SELECT if selects else MAX_FILES)


def _port_caps(reactor: Any, options: Any) -> tuple[int, int]:
    """The connection caps of the web and gRPC ports. Each may use a quarter of the file limit."""
    quarter = _file_limit(reactor) // 4
    return (
        0 if options.get("web") is None else min(MAX_FETCHING, quarter),
        0 if options.get("grpc") is None else min(MAX_CALLERS, quarter // FILES_PER_CALLER),
    )


def _limits(reactor: Any, options: Any) -> Limits:
    selects, files = isinstance(reactor, SelectReactor), _file_limit(reactor)
    max_fetching, max_callers = _port_caps(reactor, options)
    spare = SPARE_FILES * (2 if selects else 1) + max_fetching
    spare += 0 if options.get("metrics") is None else MAX_SCRAPING
    wanted = options["max-clients"] or Limits.max_clients
    allowed = files - min(spare, files // 2) - max_callers * FILES_PER_CALLER
    if allowed < wanted:
        limit = "the select reactor's limit" if selects else "the open-file limit (ulimit -Hn)"
        text = "Serving at most {allowed} clients: {limit} is {files}."
        log.warn(text, allowed=allowed, limit=limit, files=files)
    return Limits(min(wanted, allowed), options["max-per-address"], options["rate"])


@contextmanager
def _errors_in_one_line() -> Iterator[None]:
    try:
        yield
    except (
        WordFileError,
        endpoints.ListenError,
        Unusable,
        MissingExtra,
        VerbConflict,
        TokenFileError,
    ) as error:
        sys.exit(f"tlm: {error}")
    except Unavailable as error:
        sys.exit(f"tlm: Cannot read the database: {error}. Restore it, or choose another --db.")


# twistd applies --rundir and --uid only after it has built the service. These two functions apply
# them early, so that files opened here get the right folder and owner.


def _in_rundir(options: Any, name: str | Path) -> str:
    if name == ":memory:" or is_url(str(name)):
        return str(name)
    rundir = Path((options.parent or {}).get("rundir", "."))
    if not os.path.isdir(rundir):  # noqa: PTH112 - Path.is_dir raises for some names.
        raise Unusable(f"There is no folder {rundir}. Check --rundir.")
    if os.path.exists(name) and not os.path.exists(rundir / name):  # noqa: PTH110
        # Starting afresh in --rundir would look like the loss of every game.
        log.warn("Using {name} from this folder. Move it into --rundir.", name=str(name))
        return str(Path(name).resolve())
    return str((rundir / name).resolve())


@contextmanager
def _as_server_user(options: Any) -> Iterator[None]:
    uid, gid = ((options.parent or {}).get(key) for key in ("uid", "gid"))
    migrations()  # Load them now, in case that user cannot read the package.
    with ExitStack() as undo:
        if os.geteuid() == 0 and (uid, gid) != (None, None):
            try:
                gid = pwd.getpwuid(uid or 0).pw_gid if gid is None else gid
            except KeyError:
                raise Unusable(f"No user has the id {uid}. Give --gid too.") from None
            undo.callback(os.setgroups, os.getgroups())
            undo.callback(os.setegid, os.getegid())
            undo.callback(os.seteuid, 0)
            switchUID(uid, gid, euid=True)
        yield
