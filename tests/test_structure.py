"""What the tour of the code says of its shape, and the Python names that are public."""

import ast
import importlib
import inspect
import re
import traceback
from functools import partial
from pathlib import Path

from twisted.internet.testing import StringTransport
from twisted.protocols.basic import LineReceiver
from twisted.trial.unittest import SynchronousTestCase

import tlm
from tests.harness import Server
from tlm.dictionary.lexicon import Dictionary
from tlm.server import GameFactory, GameProtocol

PACKAGE = Path(tlm.__file__).parent
SOURCES = {
    str(path.relative_to(PACKAGE)): ast.parse(path.read_text())
    for path in PACKAGE.rglob("*.py")
    if "_pb2" not in path.name
}
PUBLIC = {
    "tlm.server": "GameFactory GameProtocol",
    "tlm.net.line": "GameFactory GameProtocol",
    "tlm.tap": "Options makeService",
    "tlm.cli": "serve",
    "tlm.games.game": "Bot Game SUBMIT Search Verb Wording",
    "tlm.games.rules": "Context Ended Event Move Rules Started View",
    "tlm.games.options": "EVERY_ROOM Option choice number read_options usage",
    "tlm.games.catalogue": "GAMES",
    "tlm.messages": "Fields Notice Push Refusal Reply TURNED_AWAY plural quoted",
    "tlm.dictionary.load": "load_dictionary",
    "tlm.dictionary.lexicon": "Dictionary WordList",
}


class PlainFactoryTests(SynchronousTestCase):
    def setUp(self):
        self.factory, self.transport = GameFactory(), StringTransport()
        self.protocol = self.factory.buildProtocol(None)
        self.protocol.makeConnection(self.transport)

    def test_the_test_in_the_manual_passes(self):
        tour = (PACKAGE.parent / "docs/tour.md").read_text()
        (example,) = re.findall(r"```python\n(from twisted.internet.testing.*?)```", tour, re.S)
        self.assertIn("assert", example)
        exec(example, {})

    def test_it_maps_each_protocol_to_its_session(self):
        self.protocol.dataReceived(b"SET ate\nSUBMIT late\n")
        self.assertIsInstance(self.protocol, LineReceiver)
        self.assertIn("lineReceived", vars(GameProtocol))
        self.assertEqual(self.factory.sessions[self.protocol].match.score, 1)
        self.protocol.connectionLost()
        self.assertEqual(self.factory.sessions, {})

    def test_a_subclass_has_its_own_protocol(self):
        class Polite(GameProtocol):
            def connectionMade(self):
                super().connectionMade()
                self.sendLine(b"Hello")

        self.factory.protocol, transport = Polite, StringTransport()
        self.factory.buildProtocol(None).makeConnection(transport)
        self.assertEqual(transport.value(), b"Hello\n")

    def test_a_password_is_never_dropped_in_silence(self):
        self.assertRaises(TypeError, GameFactory, access=Server(password="otters").app.access)

    def test_long_and_saved_commands_need_no_running_reactor(self):
        self.protocol.dataReceived(b"NAME Ann\nSET kku\nSUBMIT hokku\nLIST\nAGAIN\nHISTORY\n")
        replies = self.transport.value().decode().splitlines()
        self.assertEqual(replies[3], 'Words containing "kku": hokku, hokkus, zikkurat, zikkurats')
        self.assertIn("Three Letter Match: 1 point", replies[5])


class ShapeTests(SynchronousTestCase):
    def test_an_unnamed_submit_passes_through_four_files_one_way(self):
        files = []

        class Spy(Dictionary):
            def __contains__(self, word):
                for frame in traceback.extract_stack():
                    path = Path(frame.filename)
                    if path.is_relative_to(PACKAGE) and path not in files[-1:]:
                        files.append(path)

        client = Server(Spy(["late"])).connect()
        client.send("SET ate")
        client.send("SUBMIT late")
        self.assertEqual(
            [str(path.relative_to(PACKAGE)) for path in files],
            ["server.py", "session/session.py", "commands/solo.py", "games/match/rules.py"],
        )

    def test_each_command_is_a_function_named_for_it(self):
        for command in Server().app.commands.commands.values():
            function = getattr(command.handler, "func", command.handler)
            self.assertStartsWith(function.__module__, "tlm.commands.")
            if function.__name__ == "move":  # A verb that only a game knows.
                self.assertIsInstance(command.handler, partial)
                self.assertEqual(command.handler.args, (command.name,))
            else:
                self.assertEqual(function.__name__.rstrip("_").upper(), command.name)

    def assertStartsWith(self, text, start):
        self.assertEqual(text[: len(start)], start)

    def test_every_class_with_behaviour_says_what_it_is(self):
        bare = [
            f"{name}: {node.name}"
            for name, tree in SOURCES.items()
            for node in ast.walk(tree)
            if isinstance(node, ast.ClassDef)
            and any(isinstance(part, ast.FunctionDef | ast.AsyncFunctionDef) for part in node.body)
            and not ast.get_docstring(node)
        ]
        self.assertEqual(bare, [])

    def test_no_private_attribute_is_used_but_our_own(self):
        nodes = [(name, node) for name, tree in SOURCES.items() for node in ast.walk(tree)]
        own = {
            getattr(node, "attr", None) or getattr(node, "name", None) or getattr(node, "id", None)
            for _, node in nodes
            if isinstance(getattr(node, "ctx", None), ast.Store)
            or isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        } | {"_asdict", "_fields", "_make", "_replace"}  # A named tuple's are public.
        foreign = {
            f"{name}: {node.attr}"
            for name, node in nodes
            if isinstance(node, ast.Attribute) and re.match("_[^_]", node.attr)
            if node.attr not in own and name != "client/screen.py"  # It trims prompt_toolkit's.
        }
        self.assertEqual(foreign, set())

    def test_background_work_starts_in_few_places(self):
        starters = {
            name
            for name, tree in SOURCES.items()
            if re.search(r"\b(fromCoroutine|ensureDeferred)\b", ast.unparse(tree))
        }
        # The other two hand each failure to a caller, who is answered.
        self.assertEqual(starters, {"background.py", "session/dispatch.py", "rpc/bee.py"})

    def test_the_public_names_are_there_and_in_the_manual(self):
        manual = (PACKAGE.parent / "docs/protocol.md").read_text()
        for name, members in PUBLIC.items():
            self.assertIn(f"`{name}`", manual)
            present = dict(inspect.getmembers(importlib.import_module(name)))
            self.assertEqual(set(members.split()) - present.keys(), set())
