"""Two toy servers to compare with. They know SET and SUBMIT, and keep all in memory."""

import socketserver
import sys
from contextlib import suppress
from pathlib import Path

from twisted.internet import protocol, reactor
from twisted.protocols.basic import LineReceiver

WORDS = set(Path(__file__).parents[1].joinpath("words").read_text().split())


class Match:
    def __init__(self) -> None:
        self.substring, self.found = "", set()

    def answer(self, line: bytes) -> bytes:
        verb, _, text = line.decode().strip().partition(" ")
        if verb == "SET":
            self.substring = text
            return f'Substring set to "{text}"\n'.encode()
        if self.substring in text and text in WORDS and text not in self.found:
            self.found.add(text)
            return f'"{text}" is valid! +1 point. Score: {len(self.found)}\n'.encode()
        return b"PONG\n" if verb == "PING" else b"No.\n"


class Bare(LineReceiver):
    delimiter = b"\n"

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)
        self.match = Match()

    def lineReceived(self, line: bytes) -> None:
        self.transport.write(self.match.answer(line))


class Threaded(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self) -> None:
        match = Match()
        with suppress(ConnectionError):
            for line in self.rfile:
                self.wfile.write(match.answer(line))


if __name__ == "__main__":
    if sys.argv[1] == "bare":
        port = reactor.listenTCP(0, protocol.Factory.forProtocol(Bare), 128, "127.0.0.1")
        print(f"Listening on port {port.getHost().port}", flush=True)
        reactor.run()
    else:
        socketserver.TCPServer.request_queue_size = 128
        server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Threaded)
        print(f"Listening on port {server.server_address[1]}", flush=True)
        server.serve_forever()
