"""Caps, the rate, and peers that flood, idle or never read."""

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server
from tlm.dictionary.lexicon import Dictionary
from tlm.net.connection import FLUSH_SECONDS, MAX_UNREAD_PUSH_BYTES
from tlm.services import ClientsService


class CapTests(SynchronousTestCase):
    def test_a_newcomer_is_turned_away_until_someone_leaves(self):
        server = Server(max_clients=2)
        first, second, third = server.connect(), server.connect(), server.connect()
        (line,) = third.read()
        self.assertRegex(line, r"^Error: .*the server is full \(2 clients, --max-clients\)")
        self.assertTrue(third.closed)
        self.assertEqual(third.send("PING"), "")
        third.drop()
        self.assertTrue(server.connect().closed)
        first.drop()
        self.assertEqual(server.connect().send("PING"), "PONG")
        second.send("QUIT")
        self.assertEqual(server.connect().send("PING"), "PONG")

    def test_the_cap_per_address(self):
        server = Server(max_per_address=1)
        first = server.connect("203.0.113.9")
        self.assertIn("--max-per-address", server.connect("203.0.113.9").read()[0])
        self.assertFalse(server.connect("203.0.113.10").closed)
        first.drop()
        self.assertFalse(server.connect("203.0.113.9").closed)

    def test_what_counts_as_one_address(self):
        for one, other, same in [
            ("203.0.113.9", "::ffff:203.0.113.9", True),
            ("::ffff:203.0.113.8", "::ffff:203.0.113.9", False),
            ("2001:db8::1", "2001:db8::2", True),
            ("2001:db8::1", "2001:db8:0:1::1", False),
            ("fe80::1%eth0", "fe80::2%eth0", True),
        ]:
            server = Server(max_per_address=1)
            server.connect(one)
            self.assertEqual(server.connect(other).closed, same, (one, other))

    def test_loopback_is_exempt(self):
        server = Server(max_per_address=1)
        for host in ["127.0.0.1", "::1", "::ffff:127.0.0.1"] * 2:
            self.assertFalse(server.connect(host).closed)


class RateTests(SynchronousTestCase):
    def test_the_excess_waits_and_nothing_is_dropped(self):
        server = Server(rate=200)
        client = server.connect()
        client.write(b"PING\n" * 1300)
        self.assertEqual(len(client.read()), 1000)
        self.assertEqual(client.transport.producerState, "paused")
        server.clock.advance(1)
        self.assertEqual(len(client.read()), 200)
        server.clock.advance(1)
        self.assertEqual(len(client.read()), 100)
        self.assertEqual(client.transport.producerState, "producing")

    def test_long_lines_count(self):
        client = Server().connect()
        client.write((b"x" * 513 + b"\n") * 1001)
        self.assertEqual(len(client.read()), 1000)

    def test_zero_is_no_limit(self):
        client = Server(rate=0).connect()
        client.write(b"PING\n" * 3000)
        self.assertEqual(len(client.read()), 3000)

    def test_a_long_batch_gives_way_after_each_slice(self):
        server = Server(rate=0)
        order = []

        class SlowDictionary(Dictionary):
            def __contains__(self, word):
                server.clock.rightNow += 0.005
                order.append(word)
                return False

        server.dictionary.__class__ = SlowDictionary
        server.connect().write(b"SET aaa\nSUBMIT aaaa\nSUBMIT aaab\nSUBMIT aaac\n")
        server.connect().write(b"SET bbb\nSUBMIT bbba\nSUBMIT bbbb\n")
        quiet = server.connect()
        quiet.write(b"PING\n")
        self.assertEqual((quiet.read(), order), (["PONG"], ["aaaa"]))
        server.settle()
        self.assertEqual(order, ["aaaa", "aaab"])  # A rest follows so long a slice.
        server.advance(0.1)
        self.assertEqual(order, ["aaaa", "aaab", "bbba", "aaac", "bbbb"])

    def test_after_a_commit_lines_that_were_sent_ahead_wait_their_turn(self):
        server = Server()
        hasty, patient = server.player("Hasty", "TEXT"), server.player("Patient", "TEXT")
        order = []
        for client in (hasty, patient):
            client.transport.write = lambda data: order.append(data.decode().strip())
        hasty.write(b"SET ate\nPING\n")
        patient.write(b"SET ing\n")
        server.settle()
        self.assertEqual(order, ['Substring set to "ate"', 'Substring set to "ing"', "PONG"])

    def test_lists_queue_while_other_commands_go_ahead(self):
        server = Server()
        *listers, quiet = clients = [server.connect() for _ in range(3)]
        for client in clients:
            client.send("SET ing")
        for lister in listers:
            lister.write(b"LIST\n")
        quiet.write(b"PING\n")
        self.assertEqual([client.read() for client in clients], [[], [], ["PONG"]])
        server.settle()
        self.assertEqual(listers[1].read(), ['Words containing "ing": ring, sing'])


class SlowReaderTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()
        self.client = self.server.connect()
        self.client.stop_reading()

    def test_its_commands_wait_and_its_socket_is_left_unread(self):
        self.client.write(b"PING\n" * 3)
        self.assertEqual(self.client.read(), [])
        self.assertEqual(self.client.transport.producerState, "paused")
        self.client.read_again()
        self.assertEqual(self.client.read(), ["PONG"] * 3)

    def test_it_is_dropped_when_pushes_pile_up(self):
        self.client.protocol.connection.send_push(b"x" * MAX_UNREAD_PUSH_BYTES)
        self.assertFalse(self.client.closed)
        self.client.protocol.connection.send_push(b"x")
        self.assertTrue(self.client.transport.disconnected)

    def test_a_close_does_not_wait_for_it_for_ever(self):
        self.client.protocol.session.dismiss("idle", "Bye.")
        self.assertFalse(self.client.transport.disconnected)
        self.server.clock.advance(FLUSH_SECONDS)
        self.assertTrue(self.client.transport.disconnected)


class LifetimeTests(SynchronousTestCase):
    def test_thirty_idle_minutes_close_a_connection(self):
        server = Server()
        idle, active = server.connect(), server.connect()
        server.clock.pump([60] * 29)
        active.send("PING")
        idle.write(b"PIN")
        self.assertFalse(idle.closed)
        server.clock.advance(60)
        self.assertEqual(idle.read(), ["* Closing the connection: idle for 30 minutes."])
        self.assertEqual((idle.closed, active.closed), (True, False))

    def test_a_stop_tells_everyone_in_their_own_mode(self):
        server = Server()
        person, program = server.connect(), server.connect()
        program.send("MODE JSON")
        text = "The server is shutting down. Goodbye!"
        gone = ClientsService(server.factory).stopService()
        self.assertEqual(person.read(), [f"* {text}"])
        self.assertEqual(
            program.pushes(), [{"event": "closing", "text": text, "reason": "shutdown"}]
        )
        person.drop()
        self.assertNoResult(gone)
        program.drop()
        self.successResultOf(gone)

    def test_nothing_is_left_behind(self):
        server = Server()
        flooder, quitter = server.connect(), server.connect()
        flooder.write(b"PING\n" * 1100)
        quitter.send("QUIT")
        flooder.drop()
        quitter.drop()
        server.factory.doStop()
        server.app.stopService()
        self.assertEqual(server.clock.getDelayedCalls(), [])
        self.assertEqual((server.factory.sessions, server.factory.connections.live), ({}, set()))
