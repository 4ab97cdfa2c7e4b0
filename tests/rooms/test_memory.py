"""A closed room is freed at once. The server's full garbage collections are minutes apart."""

import gc
import weakref

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server


class ClosedRoomTests(SynchronousTestCase):
    def setUp(self):
        gc.disable()
        self.addCleanup(gc.enable)

    def test_one_that_its_timer_closes(self):
        server = Server()
        players = server.room("NEW CHAIN", "Ann", "Bob")
        (state,) = (weakref.ref(room.state) for room in server.registry.rooms.values())
        for player in players:
            player.drop()
        server.advance(601)
        self.assertEqual((server.registry.rooms, state()), ({}, None))

    def test_one_that_its_last_player_leaves(self):
        server = Server()
        ann = server.player("Ann")
        for game in ("CHAIN", "TLM", "HEARTS"):
            code = ann.ask(f"NEW {game}")["room"]
            state = weakref.ref(server.registry.rooms[code].state)
            for line in ("BOT", "START"):
                self.assertIsNone(ann.error(line))
            server.advance(5)
            self.assertIsNone(ann.error("LEAVE"))
            self.assertIsNone(state(), game)
