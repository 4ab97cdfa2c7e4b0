"""Runs coroutines so that each can clean up when it is stopped."""

import signal
from collections.abc import Awaitable, Callable
from typing import Any

from twisted.internet.defer import CancelledError, Deferred, DeferredList

from tlm.background import in_background
from tlm.reactor import use_monotonic_clock


def _start(work: Awaitable[None], errors: list[BaseException]) -> Deferred[None]:
    """Start a task. Its exception goes into `errors` for the caller to raise, and is not logged."""

    async def run() -> None:
        try:
            await work
        except CancelledError:
            pass
        except Exception as error:
            errors.append(error)

    return in_background("A task", run())


async def until_one_ends(*work: Awaitable[None]) -> None:
    """Run them together. When one ends or fails, cancel the others and wait for them."""
    errors: list[BaseException] = []
    tasks = [_start(each, errors) for each in work]
    # A signal cancels this Deferred, not the tasks. So each task is cancelled only once, and its
    # clean-up is not interrupted.
    first: Deferred[Any] = Deferred()
    DeferredList(tasks, fireOnOneCallback=True).chainDeferred(first)
    try:
        await first
    finally:
        for task in tasks:
            task.cancel()
        await DeferredList(tasks)
    if errors:
        raise errors[0]


async def until_all_end(*work: Awaitable[None]) -> None:
    errors: list[BaseException] = []
    await DeferredList([_start(each, errors) for each in work])
    if errors:
        raise errors[0]


def run_on_reactor(work: Callable[[Any], Awaitable[None]]) -> int | None:
    """Returns the number of the signal that cancelled the work, if one did."""
    reactor = use_monotonic_clock()
    errors: list[BaseException] = []
    signals: list[int] = []
    tasks: list[Deferred[None]] = []

    def on_signal(number: int, frame: object) -> None:
        signals.append(number)
        reactor.callFromThread(lambda: tasks[0].cancel())

    def begin() -> None:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                signal.signal(number, on_signal)
        tasks.append(_start(work(reactor), errors).addBoth(lambda _: reactor.stop()))

    reactor.callWhenRunning(begin)
    reactor.run()
    if errors and not signals:
        raise errors[0]
    return signals[0] if signals else None
