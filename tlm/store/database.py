"""Group commit: the reactor queues jobs, and one thread commits whatever has queued."""

import math
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeAlias

from twisted.internet.defer import Deferred, maybeDeferred, succeed
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from tlm.background import in_background, wait_at_most
from tlm.messages import Refusal
from tlm.meters import Timings
from tlm.store.backend import Backend, Cursor, InDoubt, Job, T, Unavailable, Unreachable

log = Logger()

# How long the store counts as failing after a failure. A stalled room retries well within this.
FAILING_SECONDS = 10
RETRY_SECONDS = 30
CATCH_UP_SECONDS = 0.25  # The longest that a read waits for a `run_eventually` job.
LOG_SECONDS = 60  # Between two log lines about an outage. The log may be on the full disk.

P = ParamSpec("P")
Query: TypeAlias = Callable[Concatenate[Cursor, P], T]
Writer: TypeAlias = Callable[[Callable[[], Any]], Deferred[Any]]
Reader: TypeAlias = Callable[[str | None, Job[Any]], Deferred[Any]]


class StoreRefusal(Refusal):
    """The refusal when the store is unavailable and has done none of a job."""

    def __init__(self, cause: Exception | str) -> None:
        super().__init__(
            "store_unavailable",
            f"The server cannot save right now ({cause}), so nothing changed. Try again shortly.",
        )


class OutcomeUnknown(Refusal):
    """A job was either done whole or not at all, and we cannot tell which."""

    def __init__(self, what: str = "database") -> None:
        super().__init__(
            "outcome_unknown",
            f"Contact with the {what} was lost, so that may or may not have counted."
            " The next view of your game will show whether it did.",
        )


class Database:
    """The store as the reactor uses it. Jobs run in order, so each sees all before it.

    Every connection and room waits for one job at a time, which bounds the queue.
    """

    def __init__(
        self,
        backend: Backend,
        clock: IReactorTime,
        writer: Writer,
        gather_seconds: float = 0,
        reader: Reader | None = None,
        serves: str = "Moves",
    ) -> None:
        """After a commit of several jobs, the next begins at least `gather_seconds` later."""
        self._gather_seconds = gather_seconds
        self._next_batch_at = 0.0
        self.backend = backend
        self._clock = clock
        self._writer = writer
        self._reader: Reader = reader or (lambda origin, job: self.run(job))
        self._serves = serves  # What the log says is refused in an outage.
        self._caught_up: Deferred[None] = succeed(None)
        self._queue: list[tuple[Job[Any], Deferred[Any]]] = []
        self._busy = False
        self._quiet_until = 0.0
        self._failed_at = -math.inf
        self._watchdog: IDelayedCall | None = None
        self.commits = Timings()

    def run(self, job: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Deferred[T]:
        """The result of `job(cursor, *args)`, once it is on disk."""
        done: Deferred[T] = Deferred()
        self._queue.append((_bind(job, *args, **kwargs) if args or kwargs else job, done))
        if not self._busy:
            self._busy = True
            self._plan_batch()
        return done

    async def read(
        self, origin: str | None, job: Query[P, T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """The result of a job that only reads, for a client at the address `origin`.

        It sees every job whose result has been given, but does not wait for those still queued.
        Use `run` for a read that must come after them.
        """
        await self._caught_up  # So that HISTORY shows the game whose room a LEAVE has just closed.
        result: T = await self._reader(origin, _bind(job, *args, **kwargs))
        return result

    def run_eventually(self, job: Query[P, object], /, *args: P.args, **kwargs: P.kwargs) -> None:
        """Run a job, retrying until the store is back.

        No room can open during an outage, so the number of these jobs is bounded.
        """

        def retry(failure: Failure) -> None:
            failure.trap(StoreRefusal, OutcomeUnknown)
            self._clock.callLater(RETRY_SECONDS, self.run_eventually, job, *args, **kwargs)

        saved = self.run(job, *args, **kwargs).addErrback(retry)
        self._caught_up = in_background(
            "Saving", wait_at_most(self._clock, CATCH_UP_SECONDS, "Saving", saved)
        )

    @property
    def is_failing(self) -> bool:
        return self._clock.seconds() < self._failed_at + FAILING_SECONDS

    def flush(self, seconds: float) -> Deferred[None]:
        """Fires once every job that is queued now has run, or the wait for PostgreSQL times out."""
        if self._watchdog and self._watchdog.active():
            self._watchdog.reset(
                min(seconds, max(0, self._watchdog.getTime() - self._clock.seconds()))
            )
        return in_background("The last commit", self.run(lambda cursor: None))

    def _plan_batch(self) -> None:
        # Wait at least until this reactor turn ends, so that all its moves share one commit.
        wait = min(self._gather_seconds, self._next_batch_at - self._clock.seconds())
        self._clock.callLater(max(0, wait), self._send_batch)

    def _send_batch(self) -> None:
        batch, self._queue = self._queue, []
        jobs = [job for job, _ in batch]
        began = self._clock.seconds()
        # A commit costs as much as several moves, so a busy server does better with fewer.
        self._next_batch_at = began + self._gather_seconds if len(jobs) > 1 else 0
        if self.backend.patience:
            self._watchdog = self._clock.callLater(self.backend.patience, self.backend.interrupt)
        committed = self._writer(lambda: self._commit(jobs))
        committed.addErrback(lambda failure: [failure.value] * len(jobs))
        committed.addCallback(self._report, batch, began)

    def _commit(self, jobs: list[Job[Any]]) -> list[Any]:
        """In the writer thread: each job's result, or its exception."""
        try:
            with self.backend.transaction() as cursor:
                return [_attempt(job, cursor) for job in jobs]
        except (Unreachable, InDoubt) as error:
            return [error] * len(jobs)
        except Exception as error:
            if len(jobs) == 1:
                return [error]
        # Retry each job alone, so that one failure does not fail the rest: a read still works on a
        # full disk.
        return [self._commit([job])[0] for job in jobs]

    def _report(
        self, outcomes: list[Any], batch: list[tuple[Job[Any], Deferred[Any]]], began: float
    ) -> None:
        if self._watchdog and self._watchdog.active():
            self._watchdog.cancel()
        self.commits.add(self._clock.seconds() - began)
        for outcome, (_, done) in zip(outcomes, batch, strict=True):
            if isinstance(outcome, Unavailable):
                self._note_failure(outcome)
                done.errback(StoreRefusal(outcome))
            elif isinstance(outcome, InDoubt):
                self._note_failure(outcome)
                done.errback(OutcomeUnknown())
            elif isinstance(outcome, Exception):
                done.errback(outcome)
            else:
                done.callback(outcome)
        if self._queue:
            self._plan_batch()
        else:
            self._busy = False

    def _note_failure(self, cause: Exception) -> None:
        self._failed_at = self._clock.seconds()
        if self._clock.seconds() >= self._quiet_until:
            self._quiet_until = self._clock.seconds() + LOG_SECONDS
            text = "{what} are refused until the database works again: {cause}"
            log.error(text, what=self._serves, cause=str(cause))


class InlineDatabase(Database):
    """Commits each job at once, with no thread. Only for a store in memory, which never waits."""

    def __init__(self, backend: Backend, clock: IReactorTime) -> None:
        super().__init__(backend, clock, maybeDeferred)

    def _plan_batch(self) -> None:
        self._send_batch()


def _bind(job: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Job[T]:
    return lambda cursor: job(cursor, *args, **kwargs)


def _attempt(job: Job[T], cursor: Cursor) -> T | Refusal:
    try:
        return job(cursor)
    except Refusal as refusal:
        return refusal
