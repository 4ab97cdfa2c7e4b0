"""The manual says what the product does."""

import json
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

    def test_the_example_patch_is_real(self):
        (shown,) = re.findall("```json\n(.*?)```", page("docs/protocol.md"), re.DOTALL)
        client = Server(bundled_words()).connect()
        for command in ("MODE JSON PATCH", "NEW BEE pangram=throwaway", "SUBMIT that"):
            client.send(command)
        self.assertEqual(json.loads(client.read()[-1])["patch"], json.loads(shown))

    def test_every_command_is_in_the_reference(self):
        missing = [
            name
            for name in Server().app.commands.commands
            if f"`{name}" not in page("docs/protocol.md")
        ]
        self.assertEqual(missing, [])

    def test_the_reference_has_no_other_command_and_shows_the_same_arguments(self):
        tables = re.findall(r"(?ms)^\| Command \|.*?\n\n", page("docs/protocol.md"))
        self.assertNotEqual(tables, [])
        table = "".join(tables)
        cells = "".join(row.split(" | ")[0] for row in table.replace("\\|", "|").splitlines())
        commands = Server().app.commands.commands
        for usage in re.findall("`(.*?)`", cells):
            name, *arguments = usage.split()
            if commands[name].name == name:
                self.assertEqual(len(arguments), len(commands[name].arguments.split()), usage)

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

    def test_the_toy_game_is_shown_as_it_is(self):
        excerpts = re.findall("```python\n(.*?)```", page("docs/adding-a-game.md"), re.DOTALL)
        self.assertEqual([e in page("tests/games/countdown.py") for e in excerpts], [True] * 4)

    def test_every_link_leads_somewhere(self):
        for source in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
            for target, heading in re.findall(
                r"\]\((?!http)([^)#]*)#?([^)]*)\)", source.read_text()
            ):
                path = source.parent / (target or source.name)
                self.assertTrue(path.exists(), f"{source.name}: {target}")
                if heading:
                    pattern = f"(?im)^#+ {heading.replace('-', '.')}$"
                    self.assertRegex(path.read_text(), pattern, f"{source.name}: {heading}")

    def test_the_example_bot_is_shown_as_it_is(self):
        self.assertIn(page("examples/chain_bot.py"), page("docs/bots.md"))
