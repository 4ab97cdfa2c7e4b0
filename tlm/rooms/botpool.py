"""The worker processes in which bots search, so that the reactor never does."""

import json
import os
import sys
from collections import deque
from contextlib import suppress
from typing import Any

from twisted.application.service import Service
from twisted.internet.defer import Deferred, succeed
from twisted.internet.error import ProcessExitedAlready
from twisted.internet.interfaces import IDelayedCall
from twisted.internet.protocol import ProcessProtocol
from twisted.logger import Logger
from twisted.python.failure import Failure

from tlm.games.rules import Move, View

log = Logger()

MAX_WORKERS = 4
QUEUE = 4  # Searches per worker. Players would notice a longer wait.
SILENCE_SECONDS = 5  # Before a worker is taken to have hung.
RESPAWN_SECONDS = 5  # The delay before replacing a worker, so that a crash loop is slow.
COMMAND = (sys.executable, "-P", "-m", "tlm.rooms.botworker")


class Worker(ProcessProtocol):
    """One worker process. It is sent a job on each line, and answers each on a line, in JSON."""

    transport: Any

    def __init__(self, pool: "BotWorkerPool") -> None:
        self._pool = pool
        self._output = b""
        self._stderr = b""
        self._watchdog: IDelayedCall | None = None
        self.waiting: deque[Deferred[Any]] = deque()

    def ask(self, *job: Any) -> Deferred[Any]:
        """Its answer, or None if the worker ends first."""
        answer: Deferred[Any] = Deferred()
        self.waiting.append(answer)
        self.transport.write(json.dumps(job).encode() + b"\n")
        if len(self.waiting) == 1:
            self._watch()
        return answer

    def _watch(self) -> None:
        if self._watchdog is not None and self._watchdog.active():
            self._watchdog.cancel()
        if self.waiting:
            self._watchdog = self._pool.reactor.callLater(SILENCE_SECONDS, self.kill)

    def kill(self) -> None:
        with suppress(ProcessExitedAlready):
            self.transport.signalProcess("KILL")

    def outReceived(self, data: bytes) -> None:
        *lines, self._output = (self._output + data).split(b"\n")
        for line in lines:
            answer = self.waiting.popleft()
            self._watch()
            answer.callback(json.loads(line))
        self._pool.use_idle_workers()

    def errReceived(self, data: bytes) -> None:
        self._stderr = (self._stderr + data)[-500:]

    def processEnded(self, reason: Failure) -> None:
        self._pool.remove(self, self._stderr.decode(errors="replace"))
        waiting, self.waiting = self.waiting, deque()
        self._watch()
        for answer in waiting:
            answer.callback(None)
        self._pool.use_idle_workers()


class BotWorkerPool(Service):
    """Starts workers when they are first needed, and leaves one core to the reactor."""

    def __init__(self, reactor: Any, size: int | None = None) -> None:
        self.reactor = reactor
        self.workers: list[Worker] = []
        self._size = max(1, min(MAX_WORKERS, (os.cpu_count() or 1) - 1)) if size is None else size
        self._spawn_after = 0.0
        # At most one move per review.
        self._reviews: deque[tuple[tuple[Any, ...], Deferred[Any]]] = deque()

    def search(self, level: str, view: View) -> Deferred[Move | None]:
        """A bot's searched move, or None if no worker can give one."""
        if all(worker.waiting for worker in self.workers):
            self._spawn()
        worker = min(self.workers, key=lambda worker: len(worker.waiting), default=None)
        if worker is None or len(worker.waiting) >= QUEUE:
            return succeed(None)
        return worker.ask("search", level, view).addCallback(lambda move: move and Move(*move))

    def judge(self, game: str, view: Any, move: Move, work: int, seed: str) -> Deferred[Any]:
        """A verdict on a past move, or None. It goes only to a worker that no live game needs."""
        verdict: Deferred[Any] = Deferred()
        self._reviews.append((("judge", game, view, move, work, seed), verdict))
        self.use_idle_workers()
        return verdict

    def use_idle_workers(self) -> None:
        while self._reviews:
            if all(worker.waiting for worker in self.workers):
                self._spawn()
            idle = next((worker for worker in self.workers if not worker.waiting), None)
            if self.workers and idle is None:
                return
            job, verdict = self._reviews.popleft()
            (idle.ask(*job) if idle else succeed(None)).chainDeferred(verdict)

    def _spawn(self) -> None:
        if len(self.workers) < self._size and self.reactor.seconds() >= self._spawn_after:
            worker = Worker(self)
            self.workers.append(worker)
            try:
                self.reactor.spawnProcess(worker, COMMAND[0], COMMAND, env=None)
            except OSError as error:
                self.remove(worker, str(error))

    def remove(self, worker: Worker, stderr: str) -> None:
        self.workers.remove(worker)
        self._spawn_after = self.reactor.seconds() + RESPAWN_SECONDS
        if self._size:
            log.warn(
                "A bot worker ended, so bots use quick moves for now. Its stderr: {words!r}",
                words=stderr,
            )

    def stopService(self) -> None:
        self._size = 0
        for worker in self.workers:
            worker.kill()
