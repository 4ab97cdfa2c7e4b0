"""Each port's cap and its share for an address, from the moment that a connection is accepted."""

import asyncio
import ipaddress
from contextlib import closing
from types import SimpleNamespace

from twisted.internet.address import IPv4Address
from twisted.internet.endpoints import TCP4ServerEndpoint
from twisted.internet.error import ConnectionDone
from twisted.internet.task import Clock
from twisted.internet.testing import MemoryReactor, StringTransport
from twisted.python.failure import Failure
from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server, bundled_words
from tlm.addresses import Networks
from tlm.net.connection import MAX_LINGERING
from tlm.net.flowcontrol import BURST
from tlm.net.proxy import HEADER_SECONDS, MAX_WITHOUT_HEADER, behind_proxy
from tlm.proto import bee_pb2 as pb
from tlm.ratelimit import LONGEST_WAIT
from tlm.rooms.room import Room
from tlm.rpc.bee import CALLER_HOST, BeeService
from tlm.rpc.relay import Relay
from tlm.rpc.server import CallLimits
from tlm.web.http import FETCH_SECONDS, MAX_FETCHING, Site

ONE, OTHER, PROXY = "203.0.113.9", "198.51.100.7", "10.0.0.1"
PROXIES = Networks([ipaddress.ip_network(PROXY)])


class Accepted(StringTransport):
    """A connection that a factory has just been given."""

    def __init__(self, factory, host, port=40000):
        address = IPv4Address("TCP", host, port)
        super().__init__(address, address)
        self.protocol = factory.buildProtocol(address)
        self.protocol.makeConnection(self)

    def setTcpNoDelay(self, enabled):
        pass

    def send(self, data):
        self.protocol.dataReceived(data)
        return self.value()

    def lose(self):
        self.protocol.connectionLost(Failure(ConnectionDone()))


def aborted(connections):
    return [number for number, each in enumerate(connections) if each.disconnected]


class WebTests(SynchronousTestCase):
    def setUp(self):
        self.clock = Clock()
        self.site = Site(self.clock, {}, PROXIES, MAX_FETCHING)

    def begin(self, host, count):
        connections = [Accepted(self.site, host) for _ in range(count)]
        for connection in connections:
            connection.send(b"GET / HTTP/1.1\r\n")
        return connections

    def assertServed(self, connection):
        self.assertFalse(connection.disconnected)
        self.assertIn(b"Nothing is here", connection.send(b"\r\n"))

    def test_slow_requests_cost_only_their_own_address_its_oldest(self):
        (early,), slow = self.begin(OTHER, 1), self.begin(ONE, 3010)
        self.assertEqual(aborted(slow), list(range(10)))
        for connection in (early, *self.begin(OTHER, 1), *self.begin(ONE, 1)):
            self.assertServed(connection)

    def test_a_school_of_500_can_open_six_connections_each(self):
        self.assertEqual(aborted(self.begin(ONE, 500 * 6)), [])

    def test_at_the_cap_the_address_with_most_gives_way(self):
        few, most = self.begin("192.0.2.1", 1), self.begin(ONE, 2000)
        many, (newcomer,) = self.begin(OTHER, 1999), self.begin("192.0.2.2", 1)
        self.assertEqual((aborted(few), aborted(most), aborted(many)), ([], [0], []))
        self.assertServed(newcomer)

    def test_a_trusted_proxy_may_fill_the_port_but_not_shut_it(self):
        proxied = self.begin(PROXY, MAX_FETCHING)
        self.assertEqual(aborted(proxied), [])
        self.assertServed(*self.begin(ONE, 1))
        self.assertEqual(aborted(proxied), [0])

    def test_a_connection_that_has_gone_frees_its_place(self):
        kept = self.begin(ONE, 2999)
        for _ in range(3):
            self.begin(ONE, 1)[0].lose()
        self.assertEqual(aborted(kept), [])
        self.clock.advance(FETCH_SECONDS)
        self.assertEqual(len(aborted(kept)), 2999)


class ProxyProtocolTests(SynchronousTestCase):
    def setUp(self):
        self.server, reactor = Server(max_per_address=1), MemoryReactor()
        behind_proxy(self.server.clock, TCP4ServerEndpoint(reactor, 0)).listen(self.server.factory)
        self.factory = reactor.tcpServers[0][1]

    def arrive(self, host):
        connection = Accepted(self.factory, PROXY)
        connection.send(f"PROXY TCP4 {host} {PROXY} 40000 9000\r\n".encode())
        return connection

    def test_a_client_counts_from_its_header_though_it_says_nothing(self):
        first = self.arrive(ONE)
        self.assertIn(b"[address_full]", self.arrive(ONE).value())
        self.server.advance(HEADER_SECONDS)
        self.assertEqual(first.send(b"PING\n"), b"PONG\n")

    def test_a_ban_reaches_a_client_that_says_nothing(self):
        silent = self.arrive(ONE)
        self.server.app.access.set_bans([f"{ONE}/32"])
        self.assertIn(b"banned", silent.value())

    def test_connections_with_no_header_have_a_share_and_a_deadline(self):
        silent = [Accepted(self.factory, ONE) for _ in range(MAX_WITHOUT_HEADER)]
        self.assertEqual(aborted(silent), list(range(MAX_WITHOUT_HEADER // 2)))
        self.assertEqual(self.arrive(OTHER).send(b"PING\n"), b"PONG\n")
        self.server.advance(HEADER_SECONDS)
        self.assertEqual(len(aborted(silent)), MAX_WITHOUT_HEADER)


class ClosingTests(SynchronousTestCase):
    """Like a TLS or WebSocket peer that does not answer, these stay until they are aborted."""

    def test_refused_connections_of_one_address_cannot_pile_up(self):
        server = Server(max_per_address=1)
        flood = [server.connect(ONE).transport for _ in range(1000)]
        self.assertEqual(aborted(flood), list(range(1 + MAX_LINGERING, 1000)))
        other = server.connect(OTHER)
        self.assertEqual(other.send("QUIT"), "Final score: 0")
        self.assertFalse(other.transport.disconnected)

    def test_nor_can_those_of_many(self):
        server = Server(max_clients=10)
        flood = [server.connect(f"192.0.2.{number}").transport for number in range(250)]
        self.assertEqual(aborted(flood), list(range(10 + MAX_LINGERING, 250)))

    def test_a_whole_school_can_leave_at_once(self):
        server = Server()
        school = [server.connect(ONE) for _ in range(500)]
        self.assertEqual({pupil.send("QUIT") for pupil in school}, {"Final score: 0"})
        self.assertEqual(aborted(pupil.transport for pupil in school), [])


class RelayTests(SynchronousTestCase):
    def setUp(self):
        self.access, self.reactor = Server(max_per_address=2).app.access, MemoryReactor()
        self.relay = Relay(self.reactor, self.access, PROXIES, cap=4)

    def call(self, host):
        caller = Accepted(self.relay, host)
        port = len(self.reactor.tcpClients)
        caller.inner = Accepted(self.reactor.tcpClients[-1][2], "127.0.0.1", port)
        return caller

    def test_it_copies_both_ways_and_knows_whose_the_connection_is(self):
        caller = self.call(ONE)
        caller.send(b"ping")
        self.assertEqual((caller.inner.send(b"pong"), caller.value()), (b"ping", b"pong"))
        self.assertEqual(self.relay.hosts, {"ipv4:127.0.0.1:1": ONE})
        caller.producer.pauseProducing()
        self.assertEqual(caller.inner.producerState, "paused")
        caller.lose()
        self.assertTrue(caller.inner.disconnected)
        caller.inner.lose()
        self.assertEqual((self.relay.hosts, self.relay.callers), ({}, set()))

    def test_a_caller_who_has_gone_already_leaves_nothing_open(self):
        Accepted(self.relay, ONE).lose()
        self.assertTrue(Accepted(self.reactor.tcpClients[0][2], "127.0.0.1").disconnected)

    def test_the_longest_silent_of_an_address_makes_room(self):
        callers = [self.call(host) for host in (OTHER, ONE, ONE)]
        callers[1].send(b"busy")
        callers.append(self.call(ONE))
        self.assertEqual(aborted(callers), [2])

    def test_a_trusted_proxy_has_only_the_cap(self):
        self.assertEqual(aborted([self.call(PROXY) for _ in range(5)]), [0])

    def test_a_ban_closes_idle_connections(self):
        callers = [self.call(ONE), self.call(OTHER)]
        self.access.set_bans([f"{ONE}/32"])
        self.relay.close_banned()
        self.assertEqual(aborted(callers), [])
        self.relay.close_banned()
        self.assertEqual(aborted(callers), [0])


class CallTests(SynchronousTestCase):
    def test_the_rate_is_for_each_address_and_its_debt_is_bounded(self):
        server = Server(rate=10)
        limits = CallLimits(None, server.app.access, server.clock.seconds)
        waits = [round(limits.reserve(ONE), 3) for _ in range(3 * BURST)]
        self.assertEqual(waits[: BURST + 2], [0] * BURST + [0.1, 0.2])
        self.assertEqual(waits[-1], LONGEST_WAIT + 0.1)
        self.assertEqual(limits.reserve(OTHER), 0)
        server.clock.advance(LONGEST_WAIT + 0.1)
        self.assertEqual(limits.reserve(ONE), 0)

    def test_a_rate_of_zero_is_no_limit(self):
        limits = CallLimits(None, Server(rate=0).app.access)
        self.assertEqual({limits.reserve(ONE) for _ in range(2 * BURST)}, {0})

    def test_the_callers_address_is_the_origin_of_its_join_requests(self):
        server, origins, join = Server(bundled_words()), [], Room.join
        server.clock.callFromThread = lambda work, *given: (work(*given), server.settle())
        server.room("NEW BEE", "Ann", start=False)
        self.patch(
            Room, "join", lambda room, asked: (origins.append(asked.origin), join(room, asked))[1]
        )
        bee, context = BeeService(server.app), SimpleNamespace(invocation_metadata=list)

        async def play():
            CALLER_HOST.set(f"::ffff:{ONE}")
            await bee.StartGame(pb.StartGameRequest(), context)
            CALLER_HOST.set("2001:db8::7")
            await bee.SubmitWord(pb.SubmitWordRequest(game_id=server.code, word="what"), context)

        with closing(asyncio.new_event_loop()) as loop:
            loop.run_until_complete(play())
        self.assertEqual(origins, [ONE, "2001:db8::/64"])
