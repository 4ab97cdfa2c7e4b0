"""Chooses the reactor, and gives it a clock that cannot jump."""

import sys
import time
from typing import Any


def install_reactor() -> Any:
    """The best reactor for a server, with a monotonic clock."""
    # On macOS Twisted's default is select, which cannot watch more than 1,024 sockets.
    if sys.platform == "darwin" and "twisted.internet.reactor" not in sys.modules:
        from twisted.internet import kqreactor

        kqreactor.install()
    return use_monotonic_clock()


def use_monotonic_clock() -> Any:
    """The reactor, with timers that a change of the system's date does not affect.

    Twisted schedules on `time.time`, so setting the date back an hour would delay every timer by
    an hour. From here on `reactor.seconds()` is monotonic: use it for durations, and `time.time`
    for dates.
    """
    from twisted.internet import reactor  # Not at the top, or `twistd --reactor` could not choose.

    # Continue from the current reading, so that timers already set still fire on time.
    offset, monotonic = reactor.seconds() - time.monotonic(), time.monotonic
    reactor.seconds = lambda: monotonic() + offset  # type: ignore[method-assign]
    return reactor
