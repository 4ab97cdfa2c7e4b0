"""What other programs can do to the files of a running server."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

from twisted.logger import capturedLogs, formatEvent

from tests.harness import Server
from tests.store.scratch import FolderCase
from tlm.store import sqlite, statistics
from tlm.store.backend import Unusable
from tlm.store.sqlite import SQLite, SQLiteReader


class ServedCase(FolderCase):
    def setUp(self):
        super().setUp()
        self.server = self.serve(self.path)
        self.ann = self.server.player("Ann")
        for line in ("SET ate", "SUBMIT late", "TOP TLM"):
            self.assertTrue(self.ann.ask(line)["ok"])

    def serve(self, path):
        server = Server(path=path)
        self.addCleanup(server.store.close)
        return server

    def file(self, suffix):
        return Path(f"{self.path}{suffix}")

    def best(self):
        return self.ann.ask("TOP TLM")["top"][0]["value"]


class LostFileTests(ServedCase):
    def score_after_a_kill(self):
        """From a copy of the files as they are now, so that a clean close cannot help."""
        copy = self.folder / f"copy{len(list(self.folder.iterdir()))}"
        for suffix in ("", "-wal"):
            shutil.copy(self.file(suffix), f"{copy}{suffix}")
        return self.serve(copy).resume(self.ann).scores[0]

    def test_whatever_is_deleted_is_written_back_before_the_next_move_is_answered(self):
        losses = [[""], ["-wal"], ["-shm"], ["", "-wal", "-shm", ".lock"]]
        words = ["date", "later", "plate", "ate"]
        for score, (suffixes, word) in enumerate(zip(losses, words, strict=True), 2):
            for suffix in suffixes:
                self.file(suffix).unlink()
            with capturedLogs() as events:
                self.assertEqual(self.ann.ask(f"SUBMIT {word}")["score"], score)
            self.assertIn(f"while in use: {self.file(suffixes[0])}", formatEvent(events[0]))
            self.assertEqual((self.best(), self.score_after_a_kill()), (score, score))
        self.assertEqual(self.path.stat().st_mode & 0o777, 0o600)

    def test_an_emptied_log_is_made_good_before_the_next_move_is_answered(self):
        self.file("-wal").write_bytes(b"")
        self.assertEqual(self.ann.ask("SUBMIT date")["score"], 2)
        self.assertEqual(self.score_after_a_kill(), 2)

    def test_a_move_that_was_refused_after_its_commit_is_never_stored_twice(self):
        self.file("-wal").write_bytes(b"")
        full_disk = self.patch(shutil, "disk_usage", lambda folder: SimpleNamespace(free=1000))
        self.assertRefused("free space")
        full_disk.restore()
        self.assertEqual(self.ann.error("SUBMIT date"), "internal")
        self.assertEqual(len(self.flushLoggedErrors(sqlite3.IntegrityError)), 1)
        self.assertEqual(self.score_after_a_kill(), 2)

    def test_a_checkpoint_by_another_program_is_no_loss(self):
        with closing(sqlite3.connect(self.path)) as other:
            other.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        with capturedLogs() as events:
            self.ann.ask("SUBMIT date")
        self.assertEqual((events, self.score_after_a_kill()), ([], 2))

    def test_a_deleted_lock_is_taken_again(self):
        self.file(".lock").unlink()
        self.ann.ask("SUBMIT date")
        self.assertIn("in use", str(self.assertRaises(Unusable, SQLite(self.path).open)))

    def test_a_file_that_took_its_place_is_kept(self):
        self.path.unlink()
        self.path.write_text("Dear diary")
        self.assertEqual(self.best(), 1)
        self.ann.ask("SUBMIT date")
        self.assertEqual([f.read_text() for f in self.folder.glob("*.found-*")], ["Dear diary"])
        self.assertEqual(self.score_after_a_kill(), 2)

    def assertRefused(self, cause):
        refusal = self.ann.ask("SUBMIT date")
        self.assertEqual(refusal["error"], "store_unavailable")
        self.assertIn(cause, refusal["text"])
        self.assertNotIn(str(self.folder), refusal["text"])
        self.assertTrue(self.server.app.context.database.is_failing)

    def test_without_its_folder_moves_are_refused_until_that_is_back(self):
        shutil.rmtree(self.folder)
        self.assertRefused("cannot be written back")
        self.assertEqual(self.best(), 1)
        self.folder.mkdir()
        self.ann.ask("SUBMIT date")
        self.assertEqual(self.score_after_a_kill(), 2)

    def test_no_copy_is_begun_that_would_not_fit(self):
        self.path.unlink()
        self.patch(shutil, "disk_usage", lambda folder: SimpleNamespace(free=1000))
        self.assertRefused("free space")

    def test_a_server_that_has_started_there_since_is_left_alone(self):
        for file in self.folder.iterdir():
            file.unlink()
        second = self.serve(self.path)
        self.assertRefused("another tlm server")
        self.assertTrue(second.player("Ann").token)

    def test_an_emptied_file_is_refused(self):
        self.path.write_bytes(b"")
        self.assertRefused("emptied")

    def test_another_reader_follows_to_the_new_files(self):
        def words():
            with reader.transaction() as cursor:
                return statistics.read(cursor, "tlm")["highest_score"]

        with closing(SQLiteReader(self.path)) as reader:
            self.assertEqual(words(), 1)
            self.path.unlink()
            self.ann.ask("SUBMIT date")
            self.assertEqual(words(), 2)

    def test_a_clean_stop_leaves_one_file_with_everything(self):
        self.server.store.close()
        self.assertEqual({f.name for f in self.folder.iterdir()}, {"tlm.sqlite", "tlm.sqlite.lock"})


class LockedTests(ServedCase):
    def setUp(self):
        self.patch(sqlite, "LOCK_SECONDS", 0.05)
        super().setUp()
        self.other = sqlite3.connect(self.path, isolation_level=None)
        self.addCleanup(self.other.close)

    def wait_for_locks(self):
        with self.server.store.transaction() as cursor:
            return cursor.execute("PRAGMA busy_timeout").fetchone()[0]

    def test_only_the_first_commit_waits_and_reads_go_on(self):
        self.other.execute("BEGIN IMMEDIATE")
        self.assertEqual(self.ann.error("SUBMIT date"), "store_unavailable")
        self.assertEqual(self.wait_for_locks(), 0)
        self.assertEqual((self.best(), self.ann.ask("IGNORE")["ignored"]), (1, []))
        self.other.execute("ROLLBACK")
        self.assertEqual(self.ann.ask("SUBMIT date")["score"], 2)
        self.assertEqual(self.wait_for_locks(), 50)
