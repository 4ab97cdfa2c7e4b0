"""Runs the checks of a server, so that each fault fails its own checks and not those after it."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress

from twisted.internet import defer

from tlm.dictionary.wordfile import WordFile
from tlm.tools.check.results import (
    Check,
    Failed,
    Report,
    Result,
    Undecided,
    blocked,
    failed,
    passed,
    undecided,
    with_needs,
)
from tlm.tools.check.server.attempt import Attempt, Closed
from tlm.tools.check.server.calibration import Calibration
from tlm.tools.check.server.clients import CLIENTS
from tlm.tools.check.server.errors import ERRORS
from tlm.tools.check.server.framing import FRAMING
from tlm.tools.check.server.rules import RULES
from tlm.tools.check.server.target import Target, Unreachable
from tlm.tools.check.server.vocabulary import FALLBACKS, Vocabulary
from tlm.tools.check.server.wording import WORDING

CHECKS = [*RULES, *ERRORS, *CLIENTS, *FRAMING, *WORDING]
BY_ID = {check.id: check for check in CHECKS}
RUN_SECONDS = 27
CHECK_SHARE = 1 / 3  # Of that time, the most that one check may take.
SLOW_SECONDS, VERY_SLOW_SECONDS = 0.12, 0.4  # For a short game.
AT_ONCE = 10  # How many checks run at once against a slow server that can serve several clients.

# Without --run a crash ends the run, so the checks that most often cause one come last. The wording
# checks come late too, because they matter least if the time runs out.
_FIRST = ("clients-at-once", "clients-one-after-another")
_LAST = ("errors", "rules-list", "framing-newline", "framing-ascii", "clients-own-round", "wording")
_VERY_LAST = ("framing-longest-message", "clients-dropped", "framing-garbage")
_OVERFLOW = (
    'Thousands of words contain "{}". If the server gathers them in an array or a buffer of fixed'
    " size, they overflow it. Otherwise look for a NULL, or a dictionary that was not opened."
)


def _stage(check: Check[Attempt]) -> int:
    if check.id in _FIRST:
        return 0
    if check.id in _VERY_LAST:
        return 3
    return 2 if {check.id, check.group, *check.needs}.intersection(_LAST) else 1


class ServerRun:
    """One run of the chosen checks against one server."""

    def __init__(
        self,
        target: Target,
        words: Vocabulary,
        word_file: WordFile | None = None,
        seconds: float = RUN_SECONDS,
    ) -> None:
        self._target, self._word_file, self._seconds = target, word_file, seconds
        self._deadline = target.clock.seconds() + seconds
        self._calibration = Calibration(target, words)
        self._results: dict[str, Result] = {}
        self._notes: list[str] = []
        self._given_up = ""  # Why no more checks can run.
        self._previous: tuple[Check[Attempt], Attempt] | None = None

    async def run(self, chosen: Collection[str] = BY_ID) -> Report:
        try:
            await self._calibrate()
            checks = sorted(with_needs(CHECKS, chosen), key=_stage)
            for check in checks:
                if check.id not in self._results:
                    await self._run_alone(check)
                if check.id == _FIRST[0] and self._has_passed(check.id):
                    await self._run_together(list(filter(self._may_overlap, checks)))
        finally:
            await self._target.stop()
        results = [self._results[check.id] for check in CHECKS if check.id in chosen]
        return Report(results, self._target.notes + self._notes)

    async def _limited(self, work: Callable[[], Awaitable[None]], share: float = 1) -> None:
        """Run the work with a timeout: this share of the run's time, or all that is left."""
        clock = self._target.clock
        left = min(self._deadline - clock.seconds(), self._seconds * share)
        try:
            if left <= 0:
                raise defer.TimeoutError
            await defer.maybeDeferred(work).addTimeout(left, clock)
        except defer.TimeoutError:
            raise Undecided("The time ran out. Give more with --seconds.") from None

    async def _calibrate(self) -> None:
        replies, words = BY_ID["rules-replies"], self._calibration.style.words
        try:
            await self._limited(self._calibration.run)
            self._results[replies.id] = passed(replies)
        except Undecided as why:
            self._given_up = str(why)
        except Failed as failure:
            if isinstance(failure, Closed):
                failure.cause = _OVERFLOW.format(words.substring)
            evidence = str(self._calibration.transcript), await self._target.crash_report()
            self._results[replies.id] = failed(replies, failure, *evidence)
            if not (isinstance(failure, Closed) and await self._calibrate_on_rarer_words()):
                self._given_up = f"Not run, because {replies.id} failed."
        self._calibration.close()
        if self._calibration.style.serves_once:
            check = BY_ID["clients-one-after-another"]
            stopped = Failed("Expected a second client to be served after the first had left.")
            self._results[check.id] = failed(check, stopped, self._calibration.after_first_game)
            if not self._target.can_restart:
                self._give_up_after(check)

    async def _calibrate_on_rarer_words(self) -> bool:
        for words in FALLBACKS:
            self._calibration.close()
            if await self._target.crash_report():
                await self._target.stop()
            self._calibration = Calibration(self._target, words)
            with suppress(Failed, Undecided):
                await self._limited(self._calibration.keep_known_words)
                await self._limited(self._calibration.run)
                self._notes.append(f'The other checks use the rarer substring "{words.substring}".')
                return True
        if not self._target.can_restart:
            self._notes.append("With --run, the server is restarted after a crash.")
        return False

    def _may_overlap(self, check: Check[Attempt]) -> bool:
        """Running checks together hides the cause of a crash, so it is done only to save time."""
        style = self._calibration.style
        if style.remembers or style.serves_once or self._given_up or check.id in self._results:
            return False
        if check.id.startswith("clients-own"):  # The other checks would be clients too.
            return False
        is_safe = self._target.can_restart or _stage(check) < 2
        return style.game_seconds > (SLOW_SECONDS if is_safe else VERY_SLOW_SECONDS)

    async def _run_together(self, checks: Sequence[Check[Attempt]]) -> None:
        """Run checks concurrently, and keep only the passes.

        One check may have disturbed another, so the rest are run again alone.
        """

        async def run(check: Check[Attempt]) -> None:
            with suppress(Failed, Undecided):
                await self._perform(check, self._new_attempt(lambda id_: True))
                self._results[check.id] = passed(check)

        if not checks:
            return
        semaphore = defer.DeferredSemaphore(AT_ONCE)
        await defer.gatherResults([semaphore.run(run, check) for check in checks])
        self._previous = None
        if await self._target.crash_report():
            await self._target.stop()

    def _has_passed(self, id_: str) -> bool:
        return id_ in self._results and bool(self._results[id_].passed)

    def _new_attempt(self, has_passed: Callable[[str], bool]) -> Attempt:
        return Attempt(self._target, self._calibration.style, has_passed, self._word_file)

    async def _perform(self, check: Check[Attempt], attempt: Attempt) -> None:
        try:
            await self._limited(lambda: check.run(attempt), CHECK_SHARE)
        finally:
            attempt.transcript.end()
            with suppress(Undecided):
                await self._limited(attempt.leave, CHECK_SHARE)
            attempt.close()

    async def _run_alone(self, check: Check[Attempt], is_retry: bool = False) -> None:
        result = (
            undecided(check, self._given_up) if self._given_up else blocked(check, self._results)
        )
        if result:
            self._results[check.id] = result
            return
        attempt = self._new_attempt(lambda id_: id_ not in self._results or self._has_passed(id_))
        await attempt.next_client()
        try:
            await self._perform(check, attempt)
            result = passed(check)
        except Undecided as why:
            result = undecided(check, str(why))
        except Failed as failure:
            crash = await self._target.crash_report()
            if crash or isinstance(failure, Unreachable):
                await self._target.stop()
            if isinstance(failure, Unreachable) and not is_retry:
                self._blame_previous(crash)
                await self._run_alone(check, is_retry=True)
                return
            result = failed(check, failure, str(attempt.transcript), crash)
        self._results[check.id], self._previous = result, (check, attempt)

    def _blame_previous(self, crash: str) -> None:
        """The server died before a check began, so record a failure for the previous check."""
        if self._previous is None:
            if not self._target.can_restart:
                self._given_up = (
                    "Not run, because the server stopped answering while several checks ran"
                    " together. With --run it would be restarted, and the cause found."
                )
            return
        check, attempt = self._previous
        if self._results[check.id].passed is not False:
            stopped = Failed(
                "Expected the server to go on after this, but it stopped answering.",
                "Something above damaged its memory or left it in a loop, or it mishandles a client"
                " that leaves.",
            )
            self._results[check.id] = failed(check, stopped, str(attempt.transcript), crash)
        if not self._target.can_restart:
            self._give_up_after(check)

    def _give_up_after(self, check: Check[Attempt]) -> None:
        self._given_up = (
            f"Not run, because the server stopped answering at {check.id}."
            " With --run it would be restarted."
        )
