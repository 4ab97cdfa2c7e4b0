"""What is stored, and how jobs share a commit."""

from functools import partial

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import EPOCH, Server
from tlm.store import statistics


class RecordTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server(["apple", "elephant", "late"])

    def test_each_move_has_its_player_time_and_response_time(self):
        ann, bob = self.server.room("NEW CHAIN", "Ann", "Bob")
        self.server.advance(1.5)
        ann.ask("SUBMIT apple")
        self.server.advance(7)
        bob.ask("SUBMIT ezz")
        self.assertEqual(
            self.server.query(
                "SELECT game, p.name, at, response, points"
                " FROM events JOIN players p ON p.id = player ORDER BY seq"
            ),
            [(1, "Ann", EPOCH + 1.5, 1.5, 7), (1, "Bob", EPOCH + 8.5, 7, -1)],
        )

    def test_each_game_has_its_own_id_number_and_results(self):
        ann, bob, _ = self.server.room("NEW CHAIN target=7", "Ann", "Bob", "Cy")
        bob.ask("QUIT")
        ann.ask("SUBMIT apple")
        ann.ask("AGAIN")
        (first, *rest), (second, *_) = self.server.query(
            "SELECT id, number, kind, room, outcome FROM games ORDER BY number"
        )
        self.assertEqual(rest, [1, "chain", self.server.code, "finished"])
        self.assertNotEqual(first, second)
        self.assertEqual(
            self.server.query("SELECT name, score, place, left_early FROM seats WHERE game = 1"),
            [("Ann", 7, 1, 0), ("Bob", 0, 3, 1), ("Cy", 0, 2, 0)],
        )

    def test_a_solo_result_counts_what_was_played_before_the_name(self):
        client = self.server.connect()
        for line in ("SET ate", "SUBMIT late", "NAME Ann", "SUBMIT cat", "SUBMIT cat", "QUIT"):
            client.send(line)
        self.assertEqual(self.server.query("SELECT name, score FROM seats"), [("Ann", -1)])

    def test_nameless_play_stores_nothing(self):
        client = self.server.connect()
        for line in ("SET ate", "SUBMIT late", "AGAIN", "QUIT"):
            client.send(line)
        self.assertEqual(self.server.query("SELECT * FROM games"), [])


class GroupCommitTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()
        self.server.query("CREATE TABLE t (x INTEGER PRIMARY KEY)")

    def insert(self, x):
        database = self.server.app.context.database
        return database.run(
            lambda cursor: cursor.execute("INSERT INTO t VALUES (?)", (x,)).rowcount
        )

    def test_jobs_that_queue_together_share_one_commit(self):
        commits = self.server.app.context.database.commits.counts
        before = sum(commits)
        done = [self.insert(x) for x in range(50)]
        self.assertNoResult(done[0])
        self.server.settle()
        self.assertEqual([self.successResultOf(d) for d in done], [1] * 50)
        self.assertEqual(sum(commits) - before, 1)

    def test_one_jobs_fault_is_its_own(self):
        first, twin, last = self.insert(1), self.insert(1), self.insert(2)
        self.server.settle()
        self.assertIn("unique", self.failureResultOf(twin).getErrorMessage().lower())
        self.assertEqual((self.successResultOf(first), self.successResultOf(last)), (1, 1))
        self.assertEqual(self.server.query("SELECT x FROM t"), [(1,), (2,)])

    def test_a_read_sees_the_figures_of_the_jobs_before_it(self):
        database = self.server.app.context.database
        for score in (5, 9, 7):
            database.run(partial(statistics.add, kind="toy", tally={"moves": 1, "highest": score}))
        figures = database.run(partial(statistics.read, kind="toy"))
        self.server.settle()
        self.assertEqual(self.successResultOf(figures), {"moves": 3, "highest": 9})
