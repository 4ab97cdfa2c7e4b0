"""Keeps a program running, and sends its moves to the server."""

from collections.abc import Sequence
from typing import Any

from twisted.internet.task import deferLater

from tlm.messages import Fields
from tlm.tools.bot.link import TEMPORARY, Link, reason
from tlm.tools.bot.process import BotError
from tlm.tools.bot.program import ILLEGAL, WAIT, Program, gap_seconds
from tlm.tools.bot.wakeup import Wakeup
from tlm.tools.console import Failure, say

FIRST_RESTART_SECONDS, LONGEST_RESTART_SECONDS = 0.25, 30
RETRY_SECONDS = 1
MOST_FAILURES = 4  # After this many failures in a row, the program is considered broken.


class Supervisor:
    """Asks a program for each move, and restarts it when it crashes, hangs or breaks a rule."""

    def __init__(self, reactor: Any, name: str, command: Sequence[str], seconds: float) -> None:
        self.changed = Wakeup(reactor)
        self.program = Program(reactor, name, command, seconds, self.changed.notify)
        self.link: Link | None = None  # Once it is signed in.
        self._reactor = reactor
        self._gap = 0.0
        self._failures = 0  # Since its last move.
        self._has_moved = False

    @property
    def is_broken(self) -> bool:
        return self._failures >= MOST_FAILURES

    def tell(self, push: Fields) -> None:
        self.program.tell(push)
        if push["view"]["phase"] == "playing":
            self._gap = gap_seconds(push["view"])

    async def run(self) -> None:
        """Run the program, restarting it after each failure. Give up only if it has never moved."""
        delay = FIRST_RESTART_SECONDS
        while True:
            try:
                self.program.start()
                await self._play()
            except BotError as error:
                self.program.kill()
                delay = 2 * delay if self._failures else FIRST_RESTART_SECONDS
                delay = min(delay, LONGEST_RESTART_SECONDS)
                self._failures += 1
                if self.is_broken and not self._has_moved:
                    raise Failure(f"{error} It has made no move in {MOST_FAILURES} runs.") from None
                say(f"{error} Restarting it in {delay:g} s.")
                await deferLater(self._reactor, delay)

    async def _play(self) -> None:
        program, turn, not_before = self.program, None, 0.0
        while True:
            program.check()
            # A new turn is asked for at once. Within a turn, moves are spaced out.
            left = not_before - self._reactor.seconds() if turn == program.turns else 0
            if not (program.is_asked and self.link and self.link.is_open):
                await self.changed.wait()
            elif left > 0:
                await self.changed.wait(min(left, 60))
            else:
                turn, asked_at = program.turns, self._reactor.seconds()
                not_before = asked_at + await self._take_move()

    async def _take_move(self) -> float:
        """Returns the seconds until it may be asked again in this turn."""
        program, turn = self.program, self.program.turns
        move = await program.move()
        while not (self.link and self.link.is_open):
            await self.changed.wait()
        if program.turns != turn:  # The time ran out, so this move would count for another turn.
            program.reply_too_late()
            return 0
        reply = {"ok": True, "text": "OK"}
        if move != WAIT:
            reply = await self.link.send(f"{move.verb} {move.text}")
        if reply.get("error") in ILLEGAL and program.turns == turn:
            raise BotError(f"{program.name} played illegally. {reason(reply)}")
        program.reply(reply)
        if not reply["ok"]:  # No push follows a refusal, so ask for the move again here.
            program.tell_again()
            is_lasting = reply["error"] in (*TEMPORARY, "too_many_moves")
            return RETRY_SECONDS if is_lasting else self._gap
        self._failures, self._has_moved = 0, True
        return float("inf") if move == WAIT else self._gap
