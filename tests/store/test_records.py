"""What is stored, and how jobs share a commit."""

import sqlite3

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import EPOCH, Server
from tlm.store.games import live_rooms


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
                "SELECT e.game, p.name, e.at, e.response, e.points"
                " FROM events e JOIN players p ON p.id = e.player ORDER BY seq"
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

    def test_a_start_does_no_more_work_for_more_history(self):
        def steps():
            count = []
            with self.server.store.transaction() as cursor:
                cursor.connection.set_progress_handler(lambda: count.append(1), 1)
                self.assertEqual(len(live_rooms(cursor)), 1)
                cursor.connection.set_progress_handler(None, 1)
            return len(count)

        def add_history(games):
            for _ in range(games):
                for line in ("NEW TLM", "START", "LEAVE"):
                    ann.ask(line)

        ann = self.server.player("Ann")
        self.server.room("NEW TLM", "Bob")
        add_history(1)
        before = steps()
        add_history(30)
        self.assertLessEqual(steps(), before)


class GroupCommitTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()
        self.server.query("CREATE TABLE t (x INTEGER PRIMARY KEY)")

    def insert(self, x):
        database = self.server.world.venue.database
        return database.run(
            lambda cursor: cursor.execute("INSERT INTO t VALUES (?)", (x,)).rowcount
        )

    def test_jobs_that_queue_together_share_one_commit(self):
        statements = []
        with self.server.store.transaction() as cursor:
            connection = cursor.connection
        connection.set_trace_callback(statements.append)
        done = [self.insert(x) for x in range(50)]
        self.assertNoResult(done[0])
        self.server.settle()
        self.assertEqual([self.successResultOf(d) for d in done], [1] * 50)
        self.assertEqual(statements.count("COMMIT"), 1)

    def test_one_jobs_fault_is_its_own(self):
        first, twin, last = self.insert(1), self.insert(1), self.insert(2)
        self.server.settle()
        self.failureResultOf(twin, sqlite3.IntegrityError)
        self.assertEqual((self.successResultOf(first), self.successResultOf(last)), (1, 1))
        self.assertEqual(self.server.query("SELECT x FROM t"), [(1,), (2,)])
