"""The manual says what the product does."""

import re
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from tests.harness import Server, bundled_words
from tlm.options import Options

ROOT = Path(__file__).resolve().parents[1]


def page(name):
    return (ROOT / name).read_text()


class ManualTests(SynchronousTestCase):
    def test_transcripts_are_real(self):
        for name in ("README.md", "docs/protocol.md"):
            exchanges = re.findall(r"^Client> (.*)\nServer> (.*)$", page(name), re.MULTILINE)
            self.assertNotEqual(exchanges, [])
            client = Server(bundled_words()).connect()
            for command, reply in exchanges:
                self.assertEqual(client.send(command), reply)

    def test_every_command_is_in_the_reference(self):
        missing = [
            name
            for name in Server().world.commands.commands
            if f"`{name}" not in page("docs/protocol.md")
        ]
        self.assertEqual(missing, [])

    def test_every_error_code_is_in_the_reference(self):
        source = "".join(path.read_text() for path in (ROOT / "tlm").rglob("*.py"))
        codes = set(re.findall(r'Refusal\(\s*"(\w+)"', source))
        self.assertIn("line_too_long", codes)
        self.assertEqual({c for c in codes if f"`{c}`" not in page("docs/protocol.md")}, set())

    def test_every_flag_is_in_the_hosting_page(self):
        missing = [
            flag for flag in Options() if not re.search(f"`--{flag}[ `]", page("docs/hosting.md"))
        ]
        self.assertEqual(missing, [])

    def test_the_commands_for_a_class_work(self):
        commands = re.findall("`(NEW [^`]*)`", page("docs/class.md"))
        server = Server(bundled_words())
        self.assertEqual([server.guest().error(command) for command in commands], [None] * 3)

    def test_the_example_bot_is_shown_as_it_is(self):
        self.assertIn(page("examples/chain_bot.py"), page("docs/bots.md"))
