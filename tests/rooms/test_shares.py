"""No address can take all the rooms."""

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server, bundled_words

GREEDY, OTHER = "192.0.2.7", "198.51.100.1"


def open_and_drop(server, host, new="NEW CHAIN private"):
    client = server.guest(host)
    reply = client.ask(new)
    client.drop()
    return reply


class ShareTests(SynchronousTestCase):
    def test_an_address_gets_half_of_a_small_cap(self):
        server = Server(max_rooms=6)
        errors = [open_and_drop(server, GREEDY).get("error") for _ in range(4)]
        self.assertEqual(errors, [None, None, None, "too_many_rooms"])
        self.assertIn("--max-rooms-per-address", open_and_drop(server, GREEDY)["text"])
        self.assertEqual(server.guest(GREEDY).error("JOIN HEARTS"), "too_many_rooms")
        self.assertTrue(open_and_drop(server, OTHER)["ok"])

    def test_an_ipv6_network_has_one_share_and_loopback_none(self):
        server = Server(max_rooms_per_address=1)
        hosts = ("2001:db8::1", "2001:db8::2", "127.0.0.1", "127.0.0.1")
        opened = [open_and_drop(server, host)["ok"] for host in hosts]
        self.assertEqual(opened, [True, False, True, True])

    def test_a_restart_forgets_no_share_and_a_closed_room_frees_its_own(self):
        server = Server(max_rooms_per_address=1)
        open_and_drop(server, GREEDY)
        server.crash()
        self.assertFalse(open_and_drop(server, GREEDY)["ok"])
        server.advance(601)
        self.assertTrue(open_and_drop(server, GREEDY)["ok"])

    def test_a_rematch_stays_with_the_address_that_opened_the_room(self):
        server = Server(max_rooms_per_address=1)
        ann = server.player("Ann", host=GREEDY)
        for line in ("NEW CHAIN target=3", "BOT", "START", "SUBMIT cat", "AGAIN"):
            self.assertIsNone(ann.error(line))
        server.crash()
        self.assertFalse(open_and_drop(server, GREEDY)["ok"])

    def test_waking_is_no_way_past_the_share(self):
        server = Server(bundled_words(), max_rooms=2)
        sleepers = [server.player(f"Ann{n}", host=GREEDY) for n in range(3)]
        for sleeper in sleepers:
            sleeper.ask("NEW BEE")
            sleeper.drop()
            server.advance(2)
        awake = [server.resume(sleeper) for sleeper in sleepers]
        self.assertEqual([client.error("REVEAL") for client in awake], [None] * 3)
        self.assertTrue(open_and_drop(server, OTHER)["ok"])
        for client in awake:
            client.drop()
        server.advance(2)
        origins = [room.state.origin for room in server.registry.rooms.values()]
        self.assertEqual(sorted(origins), [GREEDY, OTHER])

    def test_nor_is_waking_before_a_restart(self):
        server = Server(bundled_words(), max_rooms=2)
        sleepers = [server.player(f"Ann{n}", host=GREEDY) for n in range(3)]
        for sleeper in sleepers:
            sleeper.ask("NEW BEE")
            sleeper.drop()
            server.advance(2)
        self.assertEqual([server.resume(s).view["game"] for s in sleepers], ["bee"] * 3)
        server.crash()
        self.assertTrue(open_and_drop(server, OTHER)["ok"])

    def test_a_school_of_500_fits_the_defaults(self):
        server = Server()
        pupils = [server.guest(GREEDY) for _ in range(500)]
        for line in ("NEW CHAIN", "BOT", "START", "SUBMIT cat"):
            self.assertEqual({pupil.error(line) for pupil in pupils}, {None})
