"""A real PostgreSQL of the tests' own, in a scratch folder and on a private loopback port."""

import os
import shutil
import signal
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import psycopg

from tests.live.processes import wait_until
from tests.live.rabbit import free_ports

# Debian keeps the server's programs off the PATH.
_FOLDERS = [*sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin"))), os.environ["PATH"]]
SERVER = shutil.which("postgres", path=os.pathsep.join(_FOLDERS))
PASSWORD = "hunter2"


class PostgreSQL:
    def __init__(self, fsync=True):
        (self.port,) = free_ports(1)
        self._fsync = fsync
        self._folder = Path(tempfile.mkdtemp(prefix="tlm-postgres-"))
        self._as_user = {"user": "nobody"} if os.getuid() == 0 else {}  # It refuses to be root.
        self._names = (f"test{number}" for number in count())
        self._process = None
        (self._folder / "password").write_text(PASSWORD)
        if self._as_user:
            shutil.chown(self._folder, **self._as_user)
        flags = "-D data -U tlm -A password --pwfile password -E UTF8 --no-locale --no-sync"
        assert self._spawn(Path(SERVER).with_name("initdb"), *flags.split()).wait() == 0, (
            self._output
        )

    @property
    def _output(self):
        return (self._folder / "output").read_text()

    def _spawn(self, *command):
        with (self._folder / "output").open("a") as output:
            return subprocess.Popen(
                command, cwd=self._folder, stdout=output, stderr=output, **self._as_user
            )

    def start(self):
        flags = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        flags += ["-c", f"fsync={self._fsync}"]
        self._process = self._spawn(SERVER, *flags)

        def answers():
            assert self._process.poll() is None, self._output
            try:
                return self.query("SELECT 1")
            except psycopg.OperationalError:
                return False

        wait_until(answers)

    def url(self, schema="public"):
        options = f"options=-csearch_path%3D{schema}"
        return f"postgresql://tlm:{PASSWORD}@127.0.0.1:{self.port}/postgres?{options}"

    def new_database(self):
        """The URL of an empty schema, which is far quicker to make than a database."""
        name = next(self._names)
        self.query(f"CREATE SCHEMA {name}")
        return self.url(name)

    def query(self, sql, url=None):
        with psycopg.connect(url or self.url(), autocommit=True) as connection:
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description else []

    @property
    def is_running(self):
        return self._process is not None

    def crash(self):
        """Stop at once, as in a power cut: the next start has to recover."""
        if self._process:
            self._process.send_signal(signal.SIGQUIT)
            self._process.wait()
            self._process = None

    def close(self):
        self.crash()
        shutil.rmtree(self._folder)
