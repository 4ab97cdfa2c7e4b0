"""What a tool says on stderr: its progress, or one line on why it failed."""

import argparse
import re
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

from tqdm import tqdm

from tlm.extras import MissingExtra
from tlm.store.backend import Unusable

QUIET_SECONDS = 1.0  # A run that is over by then shows no progress.


class Failure(Exception):
    """An error for the user: one line that says what went wrong and what to do."""


class Misuse(Failure):
    """A `Failure` with exit status 2, for a tool that uses status 1 for a normal result."""


def whole_number(typed: str, highest: int = 1_000_000) -> int:
    if not (typed.isdecimal() and 1 <= int(typed) <= highest):
        raise argparse.ArgumentTypeError(f"{typed!r} is not a whole number from 1 to {highest:,}")
    return int(typed)


def may_hold_password(text: str) -> bool:
    """Whether the text looks like a database's URL, which must never be echoed."""
    return bool(re.search(r"://|password=|:\S*@", text))


class Parser(argparse.ArgumentParser):
    """An argument parser whose errors are one line and never show a password."""

    def error(self, message: str) -> NoReturn:
        if may_hold_password(message):  # argparse quotes what it does not understand.
            message = re.sub(r"(?s)(:/|password=|:\S*@).*", "...", message)
        self.exit(2, f"tlm: {one_line(message)}. See {self.prog} --help.\n")


def run(tool: Callable[[], None]) -> None:
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:  # Not under nohup.
            # Exiting by an exception lets the tool remove its unfinished files.
            signal.signal(number, lambda number, frame: sys.exit(128 + number))
    try:
        tool()
    except Misuse as error:
        say(f"tlm: {error}")
        sys.exit(2)
    except (Failure, Unusable, MissingExtra) as error:
        sys.exit(f"tlm: {one_line(str(error))}")
    except BrokenPipeError:  # The reader has stopped early, as `head` does.
        sys.exit(128 + signal.SIGPIPE)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def one_line(text: str) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def say(text: str) -> None:
    print(one_line(text), file=sys.stderr)


def progress(doing: str, total: int, unit: str) -> "tqdm[NoReturn]":
    return tqdm(
        desc=doing,
        total=total,
        unit=f" {unit}",
        delay=QUIET_SECONDS,
        # A log file keeps every update, so update it less often.
        mininterval=0.2 if sys.stderr.isatty() else QUIET_SECONDS * 2,
        miniters=1,  # One game may be far longer than those before it.
    )
