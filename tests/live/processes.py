"""A real server process, and a Twisted client to talk to it.

The fault runs and the benchmarks use this too, so it must import with only the core install.
"""

import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from twisted.internet import defer, endpoints
from twisted.protocols.basic import LineReceiver

BIN = Path(sys.executable).parent
ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 30  # Seconds. A guard against hanging, never a measure of speed.
LOG_PATIENCE = 120  # Longer, because a line may have to wait for a broker to restart.
# The game server, on any free port of the loopback interface.
SERVER_COMMAND = (
    BIN / "twistd",
    "-n",
    "--pidfile=",
    "tlm",
    "--port",
    0,
    "--interface",
    "127.0.0.1",
)


def wait_until(condition, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


def wait_until_in_touch(nodes):
    names = [node.wait_for_log(r"this is node (\w+)")[1] for node in nodes]
    for node, own in zip(nodes, names, strict=True):
        node.wait_for_log("Connected to RabbitMQ")
        for name in set(names) - {own}:
            node.wait_for_log(f"In touch with node {name}")


def run(*command, **options):
    return subprocess.run(
        [str(part) for part in command],
        **{"capture_output": True, "text": True, "timeout": PATIENCE, **options},
    )


def make_certificate(path):
    """A key and a self-signed certificate for localhost, in one file."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=localhost")
    now, day = datetime.now(UTC), timedelta(1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), False)
    pem = serialization.Encoding.PEM
    path.write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        + builder.sign(key, hashes.SHA256()).public_bytes(pem)
    )


class ServerProcess:
    """A server in a child process, with all that it has printed so far in `log`."""

    def __init__(self, command, folder, **options):
        self.process = subprocess.Popen(
            [str(part) for part in command],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            **options,
        )
        self.log = ""
        self._log_ended = False
        self._log_changed = threading.Condition()
        # A thread reads all the time, because a full pipe would block the server.
        self._reader = threading.Thread(target=self._read_log, daemon=True)
        self._reader.start()

    def _read_log(self):
        with self.process.stdout as pipe:
            while not self._log_ended:
                line = pipe.readline()
                with self._log_changed:
                    self.log += line
                    self._log_ended = not line
                    self._log_changed.notify_all()

    def wait_for_log(self, pattern):
        with self._log_changed:
            self._log_changed.wait_for(
                lambda: re.search(pattern, self.log) or self._log_ended, LOG_PATIENCE
            )
        found = re.search(pattern, self.log)
        assert found, f"the server never logged {pattern!r}:\n{self.log}"
        return found

    @property
    def port(self):
        return int(self.wait_for_log(r"Listening on port (\d+)")[1])

    @property
    def second_port(self):
        return self.wait_for_log(r"(?s)Listening on port.*Listening on port (\d+) of 127.0.0.1")[1]

    def finish(self):
        """Wait for the end, and return the exit status."""
        self._reader.join()
        return self.process.wait(PATIENCE)

    def freeze(self):
        """Returns once every thread has stopped, which is some time after the signal is sent."""
        self.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)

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
