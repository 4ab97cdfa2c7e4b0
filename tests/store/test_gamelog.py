"""Every reader sees a game's whole log, wherever the fold has got to."""

import re
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

import tlm
from tests.harness import PASSWORD, Server
from tlm.store import gamelog, results, sqlite


def fold(server):
    with server.store.transaction() as cursor:
        return gamelog.fold(cursor)


def count_recent(server):
    with server.store.transaction() as cursor:
        return cursor.execute("SELECT COUNT(*) FROM recent_events").fetchone()[0]


class FoldTests(SynchronousTestCase):
    def setUp(self):
        self.patch(gamelog, "MAX_RECENT", 1000)

    def what_is_read(self, fold_after):
        """Play, folding after one of the steps, and then read in every way that there is."""
        server = Server(admin_token="secret")
        ann, bob = server.room("NEW CHAIN", "Ann", "Bob", registered=True)
        cy = server.player("Cy")
        steps = [(cy, "SET ate"), (ann, "SUBMIT cat"), (cy, "SUBMIT late"), (bob, "SUBMIT tzz")]
        steps += [(cy, "SUBMIT date"), (cy, "AGAIN"), (cy, "SET ing"), (cy, "SUBMIT ring")]
        for number, (player, line) in enumerate(steps):
            self.assertTrue(player.ask(line)["ok"])
            if number == fold_after:
                self.assertGreater(fold(server), 0)
        with server.store.transaction() as cursor:
            played = list(results.played(cursor, results.Selection()))
            scores = [[seat.score for seat in game.seats] for game in played]
            logs = [[row[:3] for row in results.log(cursor, game.number)] for game in played]
        server.crash()
        (ann := server.guest()).ask(f"LOGIN Ann {PASSWORD}")
        history = (cy := server.resume(cy)).ask("HISTORY")["history"]
        return scores, logs, ann.view, cy.view, [game["score"] for game in history]

    def test_a_fold_at_any_moment_changes_nothing_that_is_read(self):
        never = self.what_is_read(fold_after=None)
        self.assertEqual((never[2]["chain"], never[3]["players"][0]["score"]), (["cat"], 1))
        self.assertEqual(never[4], [2])
        for step in range(8):
            self.assertEqual(self.what_is_read(step), never)

    def test_a_fold_takes_the_oldest_games_whole(self):
        self.patch(gamelog, "FOLD_GAMES", 1)
        server = Server()
        ann, bob = server.player("Ann"), server.player("Bob")
        for line in ("SET ate", "SUBMIT late", "SUBMIT date"):
            ann.ask(line)
            bob.ask(line)
        self.assertEqual(fold(server), 3)
        self.assertEqual(server.query("SELECT DISTINCT game FROM recent_events"), [(2,)])
        self.assertEqual((fold(server), fold(server)), (3, 0))

    def test_the_recent_events_are_bounded(self):
        self.patch(gamelog, "MAX_RECENT", 20)
        server, most = Server(), 0
        (ann := server.player("Ann")).ask("SET ate")
        for _ in range(100):
            ann.ask("SUBMIT zzz")
            most = max(most, count_recent(server))
        self.assertTrue(20 <= most <= 20 + sqlite.COUNT_EVERY, most)
        self.assertEqual(server.resume(ann).scores, [-100])

    def test_fewer_long_events_are_kept(self):
        self.patch(gamelog, "MAX_RECENT", 20)
        self.patch(sqlite, "COUNT_EVERY", 1)
        server, most = Server(), 0
        (ann := server.player("Ann")).ask("SET ate")
        for _ in range(20):
            ann.ask(f"SUBMIT {'z' * 500}")
            most = max(most, count_recent(server))
        self.assertEqual(most, 4)

    def test_an_erased_name_is_in_neither_table(self):
        server = Server(admin_token="secret")
        annabel, _ = server.room("NEW CHAIN", "Annabel", "Bob")
        annabel.ask("SUBMIT cat")
        self.assertIn("Annabel", str(server.query("SELECT data FROM recent_events")))
        self.assertTrue(server.operator().ask("ERASE Annabel")["ok"])
        self.assertNotIn("Annabel", server.dump())

    def test_no_query_forgets_the_recent_events(self):
        """Retention folds before it edits, and `migrate` has its own fold."""
        root = Path(tlm.__file__).parent
        naming = re.compile(r"(FROM|JOIN|INTO|UPDATE) events\b")
        files = {path.name for path in root.rglob("*.py") if naming.search(path.read_text())}
        self.assertEqual(files, {"gamelog.py", "retention.py", "migrate.py"})
