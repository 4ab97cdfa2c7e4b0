"""Who may connect and stay connected, and how fast they may guess at secrets."""

import hmac
import ipaddress
from collections.abc import Callable, Iterable

from twisted.application.service import MultiService
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from tlm.addresses import Networks, origin_of
from tlm.background import BackgroundJob, every
from tlm.messages import TURNED_AWAY, Push, Refusal, quoted
from tlm.net.limits import ConnectionLimits, Limits
from tlm.ratelimit import FailedAttemptLimiter, TokenBucket
from tlm.rooms.interfaces import RoomFinder, RoomHandle
from tlm.session.command import suggestion
from tlm.session.session import Session
from tlm.store import bans
from tlm.store.database import Database

log = Logger(namespace="tlm")

IDLE_CHECK_SECONDS = 60
LONGEST_WAIT_BY_NAME = 3


class AccessControl(MultiService):
    """The server's password, its operator's token, its bans and its caps, for every port."""

    def __init__(
        self,
        clock: IReactorTime,
        database: Database,
        limits: Limits,
        password: str | None = None,
        admin_token: str | None = None,
    ) -> None:
        super().__init__()
        self.limits = limits
        self.sessions: set[Session] = set()
        self.needs_password = password is not None
        self._clock, self._database = clock, database
        self._password, self._admin_token = password, admin_token
        self._caps = ConnectionLimits(limits)
        self._ban_list: list[str] = []
        self._banned = Networks()
        self.on_bans: list[Callable[[Networks], None]] = []  # Called when they change.
        self._passwords = FailedAttemptLimiter(clock, "bad_password", "passwords")
        self._admin_tokens = FailedAttemptLimiter(clock, "bad_admin_token", "tokens")
        self._warnings = TokenBucket(rate=1 / 60, burst=10)
        self.room_codes = FailedAttemptLimiter(clock, "no_such_room", "codes")
        # A whole school may share one address, so this limiter has short delays and a long queue: a
        # few pupils' wrong passwords only delay the others.
        self.logins_by_address = FailedAttemptLimiter(clock, "bad_login", "passwords", 5, 32)
        # This limiter never refuses, so a stranger's guessing cannot lock the owner out.
        self.logins_by_name = FailedAttemptLimiter(
            clock, "bad_login", longest=LONGEST_WAIT_BY_NAME, max_waiting=None
        )
        self.ban_reader = BackgroundJob(clock, "Reading the bans", self.read_bans)
        self.addService(self.ban_reader)
        # One timer costs less than one for each connection, which every line would reset.
        self.addService(every(clock, IDLE_CHECK_SECONDS, self._close_idle))

    def admit(self, session: Session) -> None:
        """Let a new session in, or tell it why not and close it."""
        session.host = session.connection.host
        session.origin = origin_of(session.host)
        session.admitted = not self.needs_password
        self.sessions.add(session)
        try:
            self.check_address(session.host)
            self._caps.add(session, session.origin)
        except Refusal as refusal:
            # The client has not chosen JSON yet, so a program gets the code in the text.
            session.answer(Refusal(refusal.code, f"{refusal.text} [{refusal.code}]"))
            session.connection.close()

    def remove(self, session: Session) -> None:
        self.sessions.discard(session)
        self._caps.remove(session)

    def is_banned(self, host: str | None) -> bool:
        return host in self._banned

    def check_address(self, host: str | None) -> None:
        if self.is_banned(host):
            raise Refusal(
                "banned", f"{TURNED_AWAY}: your address is banned. Ask the server's operator."
            )

    async def check_password(self, given: str, origin: str | None) -> None:
        if self._password is not None:
            async with self._passwords.attempt(origin):
                if not hmac.compare_digest(given.encode(), self._password.encode()):
                    raise Refusal("bad_password", "That is not this server's password. Try again.")

    async def check_admin_token(self, given: str, origin: str | None) -> None:
        if self._admin_token is None:
            raise Refusal(
                "no_admin", "This server has no operator. Start it with --admin-token-file."
            )
        async with self._admin_tokens.attempt(origin):
            if not hmac.compare_digest(given.encode(), self._admin_token.encode()):
                if self._warnings.take(self._clock.seconds()):
                    where = origin or "this machine"
                    log.warn("A wrong ADMIN token came from {where}.", where=where)
                raise Refusal("bad_admin_token", "That is not the operator's token. Check it.")

    async def read_bans(self) -> None:
        self.set_bans(await self._database.run(bans.targets))

    def set_bans(self, targets: Iterable[str]) -> None:
        """Replace the ban list, and close the connections that it covers, except operators'."""
        networks = [target for target in targets if "/" in target]
        if networks == self._ban_list:
            return
        self._ban_list, self._banned = networks, Networks(map(ipaddress.ip_network, networks))
        for session in list(self.sessions):
            if not session.operator and session.host in self._banned:
                session.dismiss("banned", "The operator has banned your address.")
        for callback in self.on_bans:
            callback(self._banned)

    def announce(self, message: str) -> None:
        push = Push("announcement", f"Announcement: {message}", {"message": message})
        for session in list(self.sessions):
            if session.admitted:
                session.push(push)

    def _close_idle(self) -> None:
        limit = self.limits.idle_seconds
        since = self._clock.seconds() - limit
        for session in list(self.sessions):
            listening = session.room or (session.subscriptions and session.admitted)
            if session.connection.flow.last_line_at <= since and not listening:
                session.dismiss("idle", f"Closing the connection: idle for {limit / 60:g} minutes.")


async def find_room(
    rooms: RoomFinder, access: AccessControl, typed: str, origin: str | None
) -> RoomHandle:
    """Look up a room by its code. An address that keeps sending wrong codes is delayed."""
    async with access.room_codes.attempt(origin):
        if room := await rooms.find(typed.upper()):
            return room
        nearest = suggestion(typed, map(str.upper, rooms.games))
        raise Refusal(
            "no_such_room",
            f"No room has the code {quoted(typed)}.{nearest} ROOMS lists the public ones.",
        )
