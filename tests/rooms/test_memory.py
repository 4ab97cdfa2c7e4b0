"""A closed room is freed at once. The server's full garbage collections are minutes apart."""

import gc
import weakref

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server


class ClosedRoomTests(SynchronousTestCase):
    def test_it_is_freed_without_the_garbage_collector(self):
        server = Server()
        ann = server.player("Ann")
        gc.disable()
        self.addCleanup(gc.enable)
        for game in ("CHAIN", "TLM", "HEARTS"):
            code = ann.ask(f"NEW {game}")["room"]
            state = weakref.ref(server.registry.rooms[code].state)
            for line in ("BOT", "START"):
                self.assertIsNone(ann.error(line))
            server.advance(5)
            self.assertIsNone(ann.error("LEAVE"))
            self.assertIsNone(state(), game)
