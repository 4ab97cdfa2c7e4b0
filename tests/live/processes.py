"""A real server process, and a Twisted client to talk to it."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

from twisted.internet import defer, endpoints
from twisted.protocols.basic import LineReceiver

BIN = Path(sys.executable).parent
ROOT = Path(__file__).parents[2]
PATIENCE = 30  # Seconds. A guard against hanging, never a measure of speed.


def wait_until(condition, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


def run(*command, **options):
    return subprocess.run(
        [str(part) for part in command],
        **{"capture_output": True, "text": True, "timeout": PATIENCE, **options},
    )


class ServerProcess:
    def __init__(self, command, folder, **options):
        self.process = subprocess.Popen(
            [str(part) for part in command],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **options,
        )
        self.log = ""

    def wait_for_log(self, pattern):
        while not (found := re.search(pattern, self.log)):
            line = self.process.stdout.readline()
            assert line, f"the server ended:\n{self.log}"
            self.log += line
        return found

    @property
    def port(self):
        return int(self.wait_for_log(r"Listening on port (\d+)")[1])

    def finish(self):
        """Wait for the end, and return the exit status."""
        self.log += self.process.stdout.read()
        return self.process.wait(PATIENCE)

    def kill(self):
        self.process.kill()
        return self.finish()

    async def connect(self, host="127.0.0.1"):
        return await connect(f"tcp:{endpoints.quoteStringArgument(host)}:{self.port}")


async def connect(description):
    from twisted.internet import reactor

    return await endpoints.connectProtocol(endpoints.clientFromString(reactor, description), Peer())


class Peer(LineReceiver):
    delimiter = b"\n"
    MAX_LENGTH = 2**24

    def __init__(self):
        self._lines = defer.DeferredQueue()

    def lineReceived(self, line):
        self._lines.put(line.decode())

    def connectionLost(self, reason):
        self._lines.put(None)

    async def line(self):
        """The next line, or None once the server has closed."""
        from twisted.internet import reactor

        return await self._lines.get().addTimeout(PATIENCE, reactor)

    async def rest(self):
        lines = []
        while (line := await self.line()) is not None:
            lines.append(line)
        return lines

    async def send(self, command):
        """Send a command, and return the next line."""
        self.sendLine(command.encode())
        return await self.line()

    async def ask(self, command):
        """Send a command in JSON mode, and return its reply."""
        message = json.loads(await self.send(command))
        while "ok" not in message:
            message = json.loads(await self.line())
        return message
