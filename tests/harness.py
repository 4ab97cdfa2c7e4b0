"""The real factory, protocol and sessions, on in-memory transports and a fake clock."""

import json

from twisted.internet.address import IPv4Address, IPv6Address
from twisted.internet.error import ConnectionDone
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport
from twisted.python.failure import Failure

from tlm.dictionary.lexicon import Dictionary
from tlm.net.gate import Limits
from tlm.net.line import GameFactory
from tlm.session.commands import COMMANDS
from tlm.session.session import Session

WORDS = ["ate", "cafe", "cat", "date", "late", "later", "plate", "ring", "sing"]


class Server:
    def __init__(self, words=WORDS, **limits):
        self.clock = Clock()
        self.dictionary = Dictionary(words)
        self.factory = GameFactory(
            self.clock, Limits(**limits), lambda link: Session(link, COMMANDS, self.dictionary)
        )
        self.factory.doStart()

    def connect(self, host="127.0.0.1"):
        return Client(self, host)


class Client:
    def __init__(self, server, host):
        self.server = server
        address = (IPv6Address if ":" in host else IPv4Address)("TCP", host, 40000)
        self.transport = StringTransport(peerAddress=address)
        self.protocol = server.factory.buildProtocol(address)
        self.protocol.makeConnection(self.transport)

    @property
    def closed(self):
        return self.transport.disconnecting

    def write(self, data):
        self.protocol.dataReceived(data)

    def read(self):
        """The lines that have come since the last read."""
        data = self.transport.value()
        self.transport.clear()
        assert not data or data.endswith(b"\n")
        return data.decode().split("\n")[:-1]

    def send(self, line):
        """Send a line, and return its reply."""
        self.write((line if isinstance(line, bytes) else line.encode()) + b"\n")
        return "\n".join(self.read())

    def ask(self, line):
        """Send a line in JSON mode, and return its reply."""
        return json.loads(self.send(line))

    def stop_reading(self):
        """Do as a transport does when its buffers are full."""
        self.transport.producer.pauseProducing()

    def read_again(self):
        self.transport.producer.resumeProducing()

    def drop(self):
        self.protocol.connectionLost(Failure(ConnectionDone()))
