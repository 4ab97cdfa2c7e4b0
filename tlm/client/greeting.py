"""What either client asks of a new connection, before the user has it."""

from typing import Any

from twisted.internet.defer import Deferred

from tlm.client.server import CONNECT_SECONDS, Address, CannotConnect, ServerConnection, connect
from tlm.messages import TURNED_AWAY

PASSWORD_SECONDS = 60  # A server is slow to answer an address that has been guessing.


class Greeting:
    server: ServerConnection

    def __init__(self, reactor: Any, address: Address) -> None:
        self.pushes: list[str] = []
        self._reactor = reactor
        self._address = address
        self._reply: Deferred[str] = Deferred()

    @classmethod
    async def open(cls, reactor: Any, address: Address) -> "Greeting":
        greeting = cls(reactor, address)
        greeting.server = await connect(reactor, address, greeting)
        return greeting

    async def ask(self, line: str, seconds: float = CONNECT_SECONDS) -> str:
        """The last line of the reply."""
        self.server.sendLine(line.encode(errors="replace"))
        reply = await self._reply.addTimeout(seconds, self._reactor, lambda *_: "")
        self._reply = Deferred()
        if not reply or reply.startswith(f"Error: {TURNED_AWAY}"):
            where = f"{self._address.host} port {self._address.port}"
            raise self._failure(reply or f"{where} is silent. Is it a web or TLS port?")
        return reply

    async def unlock(self) -> bool:
        """Send the password, if there is one to send."""
        if not self._address.password:
            return False
        reply = await self.ask(f"PASSWORD {self._address.password}", PASSWORD_SECONDS)
        if reply.startswith("Error: "):
            raise self._failure(f"{reply} (It came from TLM_PASSWORD.)")
        return True

    async def is_locked(self) -> bool:
        reply = await self.ask("TOTALGAMES")  # Both the game port and the statistics port have it.
        return reply.startswith("Error: ") and "PASSWORD" in reply

    def _failure(self, why: str) -> CannotConnect:
        self.server.transport.abortConnection()
        return CannotConnect("".join(filter(str.isprintable, why)))

    # As the connection's reader.

    def show(self, line: str) -> None:
        if line.startswith(("* ", "| ")):
            self.pushes = [*self.pushes[-100:], line]
        elif not self._reply.called:
            self._reply.callback(line)

    def prompt(self) -> None:
        """There is no prompt yet."""

    def server_closed(self) -> None:
        self.show("")
