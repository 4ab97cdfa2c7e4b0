"""A server with its web port, and the browsers and TCP clients that visit it."""

import json
import socket
from contextlib import suppress
from itertools import count
from urllib.parse import urlsplit

from tests.live.processes import PATIENCE, ROOT

AXE = ROOT / "tests/javascript/node_modules/axe-core/axe.min.js"
ADDRESS = r"Play in a browser at (\S+/)"
ADMIN_TOKEN = "the operator's own"
PASSWORD = "correct Horse 9"
DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 360, "height": 740}
_VISITORS = count(1)


def expect(target):
    from playwright.sync_api import expect  # Late, so that the tests import without Playwright.

    return expect(target)


def _give_a_name(box):
    box.fill(f"Visitor{next(_VISITORS)}")
    box.press("Enter")


class Netcat:
    """A raw TCP client. It blocks, because Playwright's calls do."""

    def __init__(self, port, name):
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self.lines = self.socket.makefile("rb")
        self.pushes = []
        self.ask("MODE JSON")
        self.ask(f"NAME {name}")

    def ask(self, command):
        self.socket.sendall(f"{command}\n".encode())
        while "ok" not in (message := json.loads(self.lines.readline())):
            self.pushes.append(message)
        assert message["ok"], message
        return message

    @property
    def view(self):
        return self.ask("STATE")["view"]

    def hear(self, event):
        """The next push of this kind."""
        while True:
            push = self.pushes.pop(0) if self.pushes else json.loads(self.lines.readline())
            if push["event"] == event:
                return push

    def close(self):
        with suppress(OSError):  # QUIT frees the name for the next test.
            self.socket.sendall(b"QUIT\n")
            self.lines.read()
        self.lines.close()
        self.socket.close()


class Site:
    def __init__(self, chromium, server):
        self._chromium, self.server = chromium, server
        self._visitors = []
        self.faults = []  # Uncaught errors and console errors, which include CSP violations.
        self.url = server.wait_for_log(ADDRESS)[1]

    def netcat(self, name):
        self._visitors.append(Netcat(self.server.port, name))
        return self._visitors[-1]

    def browser(self, **options):
        """A browser profile of its own."""
        defaults = {"viewport": DESKTOP, "reduced_motion": "reduce"}
        context = self._chromium.new_context(**defaults | options)
        context.set_default_timeout(PATIENCE * 1000)
        context.on("console", self._note)
        context.on("weberror", lambda error: self.faults.append(str(error.error)))
        self._visitors.append(context)
        return context

    def account(self, name):
        """Its name stays taken, so each test needs another."""
        player = self.netcat(name)
        player.ask(f"REGISTER {PASSWORD}")
        return player

    def operator(self):
        operator = self.netcat("Chief")
        operator.ask(f"ADMIN {ADMIN_TOKEN}")
        return operator

    def visit(self, place="", browser=None, named=True, **options):
        """If `named`, a name is given whenever a room's link asks for one."""
        page = (browser or self.browser(**options)).new_page()
        page.goto(self.url + (f"#{place}" if place else ""))
        title = page.get_by_role("heading", level=1)
        expect(title).to_be_visible()
        if named:
            page.add_locator_handler(page.locator("#your-name"), _give_a_name)
            expect(title).to_be_visible()
        return page

    def _note(self, message):
        redialling = message.text.startswith("WebSocket connection to")
        if message.type == "error" and not redialling:
            self.faults.append(message.text)

    def close(self):
        for visitor in self._visitors:
            visitor.close()


class RestartableSite(Site):
    def __init__(self, chromium, serve):
        super().__init__(chromium, serve("--web", 0))
        self._serve = serve

    def start(self, *flags, **options):
        """On the same web port and database as before."""
        self.server = self._serve("--web", urlsplit(self.url).port, *flags, **options)
        self.server.wait_for_log(ADDRESS)
