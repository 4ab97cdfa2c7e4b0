"""Opening a file, and refusing to."""

import os
import sqlite3
from contextlib import closing

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server
from tests.store.scratch import FolderCase
from tlm.store import sqlite
from tlm.store.backend import Unusable, migrations
from tlm.store.games import live_rooms
from tlm.store.sqlite import SQLite

NOBODY = 65534


class OpeningTests(FolderCase):
    def open(self, path=None):
        store = SQLite(path or self.path)
        self.addCleanup(store.close)
        store.open()
        return store

    def sql(self, statement, path=None):
        with closing(sqlite3.connect(path or self.path, isolation_level=None)) as connection:
            return connection.execute(statement).fetchall()

    def assertRefusedUntouched(self, cause):
        before = {file: file.read_bytes() for file in self.folder.iterdir()}
        self.assertIn(cause, str(self.assertRaises(Unusable, self.open)))
        self.assertEqual({file: file.read_bytes() for file in self.folder.iterdir()}, before)

    def test_commits_wait_for_the_disk(self):
        with self.open().transaction() as cursor:
            self.assertEqual(cursor.execute("PRAGMA journal_mode").fetchone(), ("wal",))
            self.assertEqual(cursor.execute("PRAGMA synchronous").fetchone(), (2,))
            self.assertEqual(cursor.execute("PRAGMA fullfsync").fetchone(), (1,))

    def test_a_new_file_is_private(self):
        self.open()
        self.assertEqual(self.path.stat().st_mode & 0o777, 0o600)

    def test_an_empty_file_becomes_a_database(self):
        self.path.touch()
        self.open()
        self.assertEqual(self.sql("SELECT * FROM games"), [])

    def test_an_empty_or_missing_file_beside_a_log(self):
        store, wal = self.open(), self.folder / "tlm.sqlite-wal"
        with store.transaction() as cursor:
            cursor.execute("INSERT INTO facts VALUES ('a', 'b')")
        left_by_a_kill = wal.read_bytes()
        store.close()
        wal.write_bytes(left_by_a_kill)
        self.path.write_bytes(b"")
        self.assertRefusedUntouched("tlm.sqlite-wal beside it holds its latest moves")
        self.path.unlink()
        self.assertRefusedUntouched("tlm.sqlite-wal beside it holds its latest moves")

    def test_a_second_server_is_refused_and_a_reader_is_not(self):
        first = self.open()
        (self.folder / "link").symlink_to(self.path)
        for path in (self.path, self.folder / "link"):
            self.assertIn("in use by another", str(self.assertRaises(Unusable, self.open, path)))
        self.assertEqual(self.sql("SELECT * FROM games"), [])
        first.close()
        self.open()

    def test_a_file_of_another_kind(self):
        self.path.write_text("Dear diary")
        self.assertRefusedUntouched("not a tlm database")

    def test_another_programs_database(self):
        self.sql("CREATE TABLE recipes (name)")
        self.assertRefusedUntouched("not a tlm database")

    def test_a_newer_format(self):
        self.open().close()
        self.sql("PRAGMA user_version = 99")
        self.assertRefusedUntouched("newer version of tlm (format 99")

    def test_a_newer_format_that_is_still_in_the_log(self):
        self.open().close()
        with closing(sqlite3.connect(self.path, isolation_level=None)) as newer:
            newer.execute("PRAGMA user_version = 99")
            self.assertIn("newer version", str(self.assertRaises(Unusable, self.open)))

    def test_a_folder_or_a_missing_one(self):
        self.assertIn("not a file", str(self.assertRaises(Unusable, self.open, self.folder)))
        error = self.assertRaises(Unusable, self.open, self.folder / "absent/tlm.sqlite")
        self.assertIn("No such file or directory", str(error))

    def test_a_file_or_folder_that_the_effective_user_cannot_write(self):
        if os.geteuid() == 0:  # Root may write anything.
            migrations()  # The other user may be unable to read the source tree.
            os.chown(self.folder, NOBODY, -1)
            os.seteuid(NOBODY)
            self.addCleanup(os.seteuid, 0)
        self.open().close()
        for blocked in (self.path, self.folder, self.folder / "tlm.sqlite.lock"):
            blocked.chmod(0o500)
            self.assertRefusedUntouched(f"user {os.geteuid()} cannot write to {blocked}. ")
            blocked.chmod(0o700)
        self.open()

    def test_a_migration_backs_up_first(self):
        self.open().close()
        current = migrations()
        self.patch(sqlite, "migrations", lambda: [*current, "CREATE TABLE later (x TEXT);"])
        self.open().close()
        self.assertEqual(self.sql("SELECT * FROM later"), [])
        backup = f"{self.path}.v{len(current)}.bak"
        self.assertEqual(self.sql("PRAGMA user_version", backup), [(len(current),)])

    def test_a_migration_that_fails_changes_nothing(self):
        self.open().close()
        current = migrations()
        self.patch(sqlite, "migrations", lambda: [*current, "DROP TABLE rooms; NONSENSE;"])
        self.assertRaises(Unusable, self.open)
        self.assertEqual(self.sql("SELECT * FROM rooms"), [])
        self.assertEqual(self.sql("PRAGMA user_version"), [(len(current),)])


class SearchTests(SynchronousTestCase):
    def setUp(self):
        self.server = Server()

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
