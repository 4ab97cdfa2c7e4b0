"""What every port has in common: the server's password, its bans, and who is connected."""

import hmac
import ipaddress
from collections.abc import Iterable
from typing import TYPE_CHECKING

from twisted.internet.interfaces import IReactorTime

from tlm.addresses import Networks, origin_of
from tlm.messages import TURNED_AWAY, Push, Refusal
from tlm.meters import Meters
from tlm.session.brake import FailedAttemptLimiter

if TYPE_CHECKING:
    from tlm.session.conversation import Conversation


def is_same_secret(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())


class Door:
    def __init__(self, clock: IReactorTime, password: str | None = None) -> None:
        self.clock = clock
        self.conversations: set[Conversation] = set()
        self.meters: Meters | None = None
        self._password = password
        self._brake = FailedAttemptLimiter(clock, "bad_password", "passwords")
        self._targets: list[str] = []
        self._banned = Networks()

    @property
    def is_locked(self) -> bool:
        return self._password is not None

    async def check_password(self, given: str, host: str | None) -> None:
        if self._password is not None:
            async with self._brake.attempt(origin_of(host)):
                if not is_same_secret(given, self._password):
                    raise Refusal("bad_password", "That is not this server's password. Try again.")

    def check_address(self, host: str | None) -> None:
        if host in self._banned:
            raise Refusal(
                "banned", f"{TURNED_AWAY}: your address is banned. Ask the server's operator."
            )

    def set_bans(self, targets: Iterable[str]) -> None:
        """Take the list of bans, and close the connections that it covers, but for operators'."""
        networks = [target for target in targets if "/" in target]
        if networks == self._targets:
            return
        self._targets, self._banned = networks, Networks(map(ipaddress.ip_network, networks))
        for conversation in list(self.conversations):
            if not conversation.operator and conversation.host in self._banned:
                conversation.dismiss("banned", "The operator has banned your address.")

    def announce(self, message: str) -> None:
        push = Push("announcement", f"Announcement: {message}", {"message": message})
        for conversation in list(self.conversations):
            if conversation.admitted:
                conversation.push(push)
