"""Keeps a bot connected to a server, and takes it from room to room."""

from typing import Any

from twisted.application.internet import backoffPolicy
from twisted.internet.defer import CancelledError
from twisted.internet.task import deferLater

from tlm.background import wait_at_most
from tlm.client.connection import Address, CannotConnect
from tlm.messages import Fields
from tlm.tools.bot import policy
from tlm.tools.bot.account import Account
from tlm.tools.bot.link import TEMPORARY, Link, TryLater, connect_in_json, reason, require
from tlm.tools.bot.supervisor import Supervisor
from tlm.tools.bot.wakeup import Wakeup
from tlm.tools.console import Failure, say

PING_SECONDS = 60  # Pings stop the server from closing an idle connection, and detect a dead one.
TICK_SECONDS = 1
LEAVE_SECONDS = 2
# A restarted server waits 30 seconds for its players, so the longest delay is well under that.
_reconnect_delay = backoffPolicy(initialDelay=0.1, maxDelay=10, factor=2)
# The reasons for a closed connection after which the bot must not reconnect.
_FINAL = ("resumed", "banned", "reset", "erased")


class Runner:
    """Follows a `Plan` on one server, over as many connections as that takes."""

    def __init__(
        self,
        reactor: Any,
        address: Address,
        account: Account,
        plan: policy.Plan,
        supervisor: Supervisor,
    ) -> None:
        self._reactor, self._address, self._account = reactor, address, account
        self._plan, self._supervisor = plan, supervisor
        self._changed = Wakeup(reactor)
        self._view: Fields | None = None  # While it is in a room.
        self._changed_at = self._attended_at = 0.0
        self._invitation: str | None = None
        self._dismissal: str | None = None
        self._played = 0
        self._failures = 0  # Consecutive failures to connect or sign in.
        self._has_connected = self._has_entered = False

    async def run(self) -> None:
        """Returns when the plan is carried out."""
        while True:
            try:
                await self._use_one_connection()
                return
            except (CannotConnect, TryLater) as problem:
                is_ban = isinstance(problem, CannotConnect) and problem.is_ban
                if self._dismissal or is_ban or not self._has_connected:
                    raise Failure(self._dismissal or str(problem).removeprefix("tlm: ")) from None
                if not self._failures:
                    say(f"{problem} Reconnecting.")
            self._failures += 1
            await deferLater(self._reactor, _reconnect_delay(self._failures))

    async def _use_one_connection(self) -> None:
        connection = await connect_in_json(self._reactor, self._address)
        link = Link(self._reactor, connection, self._on_message, self._on_change)
        self._has_connected = True
        try:
            await self._account.sign_in(link)
            require(await link.send("STATE"))  # A new account's replies have had no view.
            if not self._plan.code:
                require(await link.send(f"DECLARE READY {self._plan.game}"))
            self._failures, self._supervisor.link = 0, link
            # After an outage, the people need time to come back too.
            self._changed_at = self._attended_at = self._reactor.seconds()
            self._say_signed_in()
            self._supervisor.changed.notify()
            while await (self._stay(link, self._view) if self._view else self._enter(link)):
                if not link.is_open:
                    raise TryLater("The connection was lost.")
        except (CancelledError, Failure):
            # Leave, so that people need not wait for a stopped bot. But stay in a tournament, where
            # leaving costs points.
            if link.is_open and self._view and not policy.in_tournament(self._view):
                await wait_at_most(self._reactor, LEAVE_SECONDS, "Leaving", link.send("LEAVE"))
            raise
        finally:
            self._supervisor.link = None
            link.close()

    def _say_signed_in(self) -> None:
        name, news = self._account.name, ""
        if self._view:
            news = f" It is back in {policy.code_of(self._view)}."
        elif not self._plan.code and self._plan.seek is None:
            news = f" The host of a {self._plan.game.upper()} room seats it with: BOT {name}"
        say(f"{name} is signed in.{news}")

    async def _enter(self, link: Link) -> bool:
        """One step outside a room. Returns whether to go on."""
        plan, invitation, self._invitation = self._plan, self._invitation, None
        if plan.games and self._played >= plan.games:
            return False
        target = plan.code or invitation
        if target is None and plan.seek is not None:
            target = f"{plan.game} {plan.seek}"
        if target is None:
            await self._wait(link)
        elif (reply := await link.send(f"JOIN {target}"))["ok"]:
            say(f"Joined {policy.code_of(reply['view'])}.")
        elif reply["error"] in TEMPORARY:
            await deferLater(self._reactor, TICK_SECONDS)
        elif target == invitation:
            say(f"Cannot join {target}: {reason(reply)}")
        elif plan.code and self._has_entered and reply["error"] != "kicked":
            say(f"{plan.code} has ended.")
            return False
        else:
            raise Failure(reason(reply))
        return True

    async def _stay(self, link: Link, view: Fields) -> bool:
        """One step in a room. Returns whether to go on."""
        now, code, plan = self._reactor.seconds(), policy.code_of(view), self._plan
        idle = now - self._changed_at
        if policy.is_attended(view):
            self._attended_at = now
        self._has_entered |= code == plan.code
        if why := policy.reason_to_leave(view, plan, self._played, idle, now - self._attended_at):
            if not await self._command(link, "LEAVE"):
                return True
            if code == plan.code and view["game"] != plan.game:
                raise Failure(f"{code} is for {view['game']}, and --game is {plan.game}.")
            if "tournament" in view and "table" not in view:
                _say_result(view)
            say(f"Left {code}: {why}.")
            return code != plan.code
        if policy.should_start(view, idle):
            await self._command(link, "START")
        elif policy.is_covered(view) and not self._supervisor.is_broken:
            await self._command(link, "SIT")
        else:
            await self._wait(link)
        return True

    async def _command(self, link: Link, line: str) -> bool:
        reply = await link.send(line)
        if reply.get("error") == "not_in_room":
            self._set_view(None)
        elif not reply["ok"] and link.is_open:
            await deferLater(self._reactor, TICK_SECONDS)
        return bool(reply["ok"])

    async def _wait(self, link: Link) -> None:
        if self._reactor.seconds() > link.sent_at + PING_SECONDS:
            await link.send("PING")
        else:
            await self._changed.wait(TICK_SECONDS)

    def _on_change(self) -> None:
        # First, so that the runner can leave a room before a move is asked for.
        self._changed.notify()
        self._supervisor.changed.notify()

    def _on_message(self, message: Fields) -> None:
        event = message.get("event")
        if event == "invited":
            self._invitation = message["room"]
        elif event == "closing" and message["reason"] in _FINAL:
            self._dismissal = message["text"]
        elif event == "room_closed":
            say(message["text"])
            self._set_view(None)
        if view := message.get("view"):
            self._set_view(view if view["room"] else None)
            if self._view and view["game"] == self._plan.game:
                # A program acts only on pushes, so pass on a reply's view (JOIN, LOGIN) as a push.
                refresh = {"event": "refresh", "text": "", "parts": [], "view": view}
                self._supervisor.tell(message if event else refresh)

    def _set_view(self, view: Fields | None) -> None:
        old, self._view = self._view, view
        if view is None:
            self._supervisor.program.end_game()
            return
        now = self._reactor.seconds()
        is_same_room = old is not None and old["room"] == view["room"]
        if not is_same_room:
            self._attended_at = now
        if not (old and is_same_room and old["seq"] == view["seq"]):
            self._changed_at = now
        is_game = "table" in view or "tournament" not in view
        has_ended = old and is_same_room and (old["phase"], view["phase"]) == ("playing", "over")
        if is_game and has_ended and view["you"] is not None:
            self._played += 1
            scores = ", ".join(f"{p['name']} {p['score']}" for p in view["players"])
            say(f"Game {self._played} is over: {scores}.")


def _say_result(view: Fields) -> None:
    if view["you"] is not None:
        own = view["players"][view["you"]]
        say(f"{own['name']} is ranked {own['place']} of {len(view['players'])}.")
