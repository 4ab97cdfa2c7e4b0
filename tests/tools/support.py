"""A server in memory on a real database, and the tools run in this process."""

import io
import json
from contextlib import redirect_stderr
from urllib.parse import quote, urlencode

from tests.harness import Server
from tests.store.scratch import FolderCase
from tlm.__main__ import parser
from tlm.store.backend import Unusable
from tlm.store.sqlite import SQLite
from tlm.tools.console import Failure


def pick(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def address(store):
    """What --db takes to reach this store."""
    if isinstance(store, SQLite):
        return store.path
    return f"postgresql://?{urlencode(store._parameters, quote_via=quote)}"


class ToolCase(FolderCase):
    def setUp(self):
        super().setUp()
        self.server = self.serve(self.path)
        self.out = self.folder / "out"
        self.out.mkdir()

    def serve(self, path):
        server = Server(path=path)
        self.addCleanup(server.store.close)
        return server

    def tool(self, name, output, *flags):
        """Run a tool on the server's database, and return its output's path."""
        path = self.out / output
        words = [name, "--db", address(self.server.store), "--output", path, *flags]
        with redirect_stderr(io.StringIO()) as self.stderr:
            arguments = parser().parse_args(map(str, words))
            arguments.run(arguments)
        return path

    def rows(self, *flags):
        return json.loads(self.tool("export", "rows.json", *flags).read_text())

    def refusal(self, *words):
        with self.assertRaises((Failure, Unusable)) as caught:
            self.tool(*words)
        return str(caught.exception)

    def solo(self, name, *words):
        player = self.server.player(name)
        player.send("SET ate")
        for word in words:
            player.send(f"SUBMIT {word}")
        return player

    def files(self):
        return sorted(path.name for path in self.out.iterdir())


def play_hearts(server, player, until):
    """Make the first legal move whenever there is one."""
    while not until(view := player.view):
        if view["to_pass"]:
            player.send("PASS " + " ".join(view["hand"][: view["to_pass"]]))
        elif view["legal"]:
            player.send(f"PLAY {view['legal'][0]}")
        else:
            server.advance(3)
    return view
