"""What the tools refuse, what they leave behind, and backups."""

import sqlite3
import stat
from contextlib import closing

from tests.tools.support import ToolCase
from tlm.tools import backup, console


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


class GuardTests(ToolCase):
    def test_the_database_is_never_the_output(self):
        self.solo("Ann")
        (self.out / "soft").symlink_to(self.path)
        (self.out / "hard").hardlink_to(self.path)
        beside = [f"../tlm.sqlite{end}" for end in ("", "-wal", "-shm", "-journal", ".lock")]
        for name in ["soft", "hard", *beside]:
            self.assertIn("own file", self.refusal("export", name, "--format", "csv"))
            self.assertIn("own file", self.refusal("backup", name))
        self.assertEqual(len(self.rows()), 1)

    def test_an_export_does_not_replace_a_backup(self):
        self.tool("backup", "copy")
        self.assertIn("is a database", self.refusal("export", "copy", "--format", "csv"))

    def test_a_failure_keeps_the_earlier_output(self):
        self.solo("Ann")
        self.server.query("UPDATE events SET data = '{'")
        earlier = self.out / "a.csv"
        earlier.write_text("earlier")
        self.assertIn("cannot be read", self.refusal("export", "a.csv", "--moves"))
        self.assertEqual((earlier.read_text(), self.files()), ("earlier", ["a.csv"]))

    def test_a_replaced_file_keeps_its_mode_and_its_link(self):
        real = self.out / "real"
        real.touch()
        real.chmod(0o640)
        (self.out / "a.csv").symlink_to(real)
        self.tool("export", "a.csv")
        self.assertEqual((real.read_text()[:4], mode(real)), ("when", 0o640))

    def test_bad_databases(self):
        (self.folder / "text").write_text("not a database")
        with closing(sqlite3.connect(self.folder / "other")) as other:
            other.execute("CREATE TABLE games (a)")
        for tool in ("export", "backup"):
            for name in ("text", "other", "absent", "out", "x" * 300):
                self.assertIn(name, self.refusal(tool, "a.csv", "--db", self.folder / name))
            self.assertNotIn("secret", self.refusal(tool, "a.csv", "--db", "x://u:secret@/db"))
        self.assertEqual(self.files(), [])
        self.assertFalse((self.folder / "absent").exists())

    def test_bad_outputs(self):
        (self.out / "folder.csv").mkdir()
        for tool in ("export", "backup"):
            for name in ("absent/a.csv", "folder.csv", "x" * 300 + ".csv"):
                self.assertIn(name, self.refusal(tool, name))
        self.assertIn("--format", self.refusal("export", "a.txt"))
        self.assertEqual(self.files(), ["folder.csv"])

    def test_bad_flags_get_one_line(self):
        for flag, value in [
            ("--game", "chess"),
            ("--room", "a b"),
            ("--from", "15/1/2027"),
            ("--to", "2027-02-30"),
            ("--format", "pdf"),
        ]:
            self.assertRaises(SystemExit, self.tool, "export", "a.csv", flag, value)
            (line,) = self.stderr.getvalue().splitlines()
            self.assertIn(value, line)
        backwards = "--from", "2027-01-16", "--to", "2027-01-15"
        self.assertIn("--from", self.refusal("export", "a.csv", *backwards))

    def test_progress_is_shown_once_a_run_is_long(self):
        self.solo("Ann")
        self.patch(console, "QUIET_SECONDS", 0)
        self.rows()
        self.assertIn("1/1", self.stderr.getvalue())
        self.tool("backup", "copy")
        self.assertIn("Copying: 100%", self.stderr.getvalue())


class BackupTests(ToolCase):
    def test_one_private_file_that_a_server_starts_from(self):
        ann = self.solo("Ann", "late", "date")
        (self.out / "copy").write_text("last week's")
        copy = self.tool("backup", "copy")
        with closing(sqlite3.connect(copy)) as connection:
            self.assertEqual(connection.execute("PRAGMA journal_mode").fetchone(), ("delete",))
        self.assertEqual((self.files(), mode(copy)), (["copy"], 0o600))
        self.assertEqual(self.serve(copy).resume(ann).scores, [2])

    def test_commits_between_its_steps_are_not_in_it(self):
        ann = self.solo("Ann", "late")
        self.patch(backup, "STEP", 5)
        self.patch(console.tqdm, "update", lambda bar, pages: ann.send("SUBMIT cat"))
        copy = self.tool("backup", "copy")
        self.assertLess(ann.scores[0], 0)
        self.assertEqual(self.serve(copy).resume(ann).scores, [1])

    def test_any_format_can_be_copied(self):
        for version in (1, 999):
            self.server.query(f"PRAGMA user_version = {version}")
            with closing(sqlite3.connect(self.tool("backup", "copy"))) as copy:
                self.assertEqual(copy.execute("PRAGMA user_version").fetchone(), (version,))

    def test_a_damaged_database_does_not_replace_a_good_copy(self):
        self.solo("Ann")
        good = self.tool("backup", "copy").read_bytes()
        damaged = self.folder / "damaged"
        damaged.write_bytes(good.replace(b"ann", b"bob", 1))  # An index no longer agrees.
        self.assertIn("is damaged", self.refusal("backup", "copy", "--db", damaged))
        self.assertEqual(((self.out / "copy").read_bytes(), self.files()), (good, ["copy"]))

    def test_another_server_is_not_overwritten(self):
        self.serve(self.out / "live")
        self.assertIn("in use", self.refusal("backup", "live"))

    def test_a_stale_log_beside_the_output(self):
        (self.out / "copy-wal").write_text("left by a crash")
        self.assertIn("copy-wal", self.refusal("backup", "copy"))
