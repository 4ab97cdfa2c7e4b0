"""The statistics file: whatever the server writes, it can read at its next start."""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from twisted.internet.defer import execute
from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server, bundled_words
from tlm.notifications import stats_file
from tlm.store.backend import Unusable


class StatsFileTests(SynchronousTestCase):
    def setUp(self):
        folder = TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name, "stats.json")

    def write(self, figure):
        self.path.write_text(json.dumps(dict.fromkeys(stats_file.KEYS, figure)))

    def take_over(self, server):
        with server.store.transaction() as cursor:
            stats_file.take_over(cursor, self.path, stats_file.read_file(self.path))

    def test_the_largest_figure_is_still_accepted_after_a_game(self):
        self.write(2**53)
        self.take_over(server := Server(bundled_words()))
        server.room("NEW BEE", "Ann")
        self.assertEqual(server.guest().ask("STATS")["games"], 2**53 + 1)
        self.path.unlink()
        database = server.app.context.database
        stats_file.writer_job(server.clock, database, self.path, execute).startService()
        server.advance(1)
        self.assertEqual(stats_file.read_file(self.path)["games"], 2**53)

    def test_a_larger_one_is_refused_with_the_range(self):
        self.write(2**53 + 1)
        error = self.assertRaises(Unusable, stats_file.read_file, self.path)
        self.assertIn("from 0 to 9,007,199,254,740,992", str(error))

    def test_a_named_pipe_is_refused(self):
        os.mkfifo(self.path)
        error = self.assertRaises(Unusable, stats_file.read_file, self.path)
        self.assertIn("not an ordinary file", str(error))

    def test_so_is_one_where_the_copy_goes(self):
        (server := Server(bundled_words())).room("NEW BEE", "Ann")
        self.write(7)
        os.mkfifo(f"{self.path}.bak")
        self.assertIn(".bak", str(self.assertRaises(Unusable, self.take_over, server)))
