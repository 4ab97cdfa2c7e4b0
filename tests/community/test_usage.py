"""The operator can see who holds the rooms, and free them."""

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server
from tests.rooms.test_shares import GREEDY, OTHER, open_and_drop
from tests.rooms.test_sleeping import asleep


class OperatorTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server(admin_token="token")
        self.operator = self.server.operator()
        self.ann = self.server.player("Ann", host=GREEDY)
        self.code = self.ann.ask("NEW CHAIN private")["view"]["room"]

    def test_usage_shows_who_holds_what(self):
        open_and_drop(self.server, GREEDY)
        open_and_drop(self.server, OTHER)
        first, *others = self.operator.ask("USAGE")["addresses"]
        self.assertEqual(
            first, {"address": GREEDY, "rooms": 2, "connections": 1, "quota_percent": 0}
        )
        self.assertEqual([row["address"] for row in others], [OTHER, "loopback"])
        room = {"room": self.code, "game": "chain", "phase": "lobby", "host": "Ann"}
        self.assertIn(room, self.operator.ask(f"USAGE {GREEDY}")["rooms"])

    def test_usage_takes_an_address_as_it_shows_one(self):
        open_and_drop(self.server, "2001:db8::1")
        for typed in ("2001:db8::/64", "2001:db8::2"):
            self.assertEqual(len(self.operator.ask(f"USAGE {typed}")["rooms"]), 1)
        self.assertEqual(self.operator.error("USAGE Ann"), "bad_arguments")

    def test_only_the_operator_may(self):
        for line in ("USAGE", f"CLOSE {self.code}"):
            self.assertEqual(self.ann.error(line), "not_operator")

    def test_close_sends_everyone_out(self):
        self.assertEqual(self.operator.ask(f"CLOSE {self.code.lower()}")["room"], self.code)
        self.assertEqual(self.ann.pushes()[-1]["event"], "room_closed")
        self.assertEqual(self.operator.error(f"CLOSE {self.code}"), "no_such_room")

    def test_close_finds_a_room_that_is_asleep(self):
        for line in ("BOT", "START", "SUBMIT cat"):
            self.ann.ask(line)
        self.ann.drop()
        self.server.advance(3)
        self.assertEqual(asleep(self.server), [self.code])
        self.assertIsNone(self.operator.error(f"CLOSE {self.code}"))
        self.assertEqual(self.server.query("SELECT code FROM rooms"), [])

    def test_a_ban_frees_the_rooms_that_nobody_else_is_in(self):
        shared = open_and_drop(self.server, GREEDY)["view"]["room"]
        self.server.guest(OTHER).ask(f"JOIN {shared}")
        self.operator.ask(f"BAN {GREEDY}")
        self.ann.drop()
        self.server.advance(3)
        self.assertEqual(self.server.query("SELECT code FROM rooms"), [(shared,)])
