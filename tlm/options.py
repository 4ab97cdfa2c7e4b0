"""The flags of `twistd tlm`."""

import math
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar

from twisted.python import usage

from tlm.net.gate import Limits
from tlm.rooms.hall import MAX_ROOMS


def _number(flag: str, kind: type, lowest: int, highest: float = math.inf) -> Callable[[str], Any]:
    noun = "a whole number" if kind is int else "a number"
    span = f"of {lowest} or more" if highest == math.inf else f"from {lowest} to {highest}"

    def read(typed: str) -> Any:
        try:
            if lowest <= (number := kind(typed)) <= highest:
                return number
        except ValueError:
            pass
        raise usage.UsageError(f"--{flag} takes {noun} {span}, not {typed!r}")

    return read


def _numeric(flag: str, default: float | None, doc: str, *bounds: Any) -> list[Any]:
    return [flag, None, default, doc, _number(flag, *bounds)]


class Options(usage.Options):
    synopsis = "[options]"
    longdesc = "Serves tlm's games over TCP, a command a line."

    optParameters: ClassVar = [
        _numeric("port", 9000, "The game port; 0 picks a free one.", int, 0, 65535),
        ["interface", None, None, "The address to listen on. [default: all, IPv4 and IPv6]"],
        ["words", None, None, "A word file to use in place of the bundled dictionary.", Path],
        ["db", None, None, "The SQLite file, or :memory:. [default: $TLM_DB, or tlm.sqlite]"],
        _numeric("max-rooms", MAX_ROOMS, "Rooms at once.", int, 1),
        _numeric(
            "max-clients",
            None,
            f"Connections at once. [default: {Limits.max_clients}, if the file limit allows]",
            int,
            1,
        ),
        _numeric(
            "max-per-address",
            Limits.max_per_address,
            "Connections from one address; loopback is exempt.",
            int,
            1,
        ),
        _numeric("rate", Limits.rate, "Commands a second per connection; 0 is no limit.", float, 0),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.update({"listen": [], "add-words": [], "block-words": []})

    def opt_listen(self, endpoint: str) -> None:
        """One more listener, as a Twisted endpoint such as unix:tlm.sock. May be repeated."""
        self["listen"].append(endpoint)

    def opt_add_words(self, path: str) -> None:
        """A word file to add to the dictionary. May be repeated."""
        self["add-words"].append(Path(path))

    def opt_block_words(self, path: str) -> None:
        """A word file to take out of the dictionary. May be repeated."""
        self["block-words"].append(Path(path))

    def parseArgs(self, *arguments: str) -> None:
        if arguments:
            raise usage.UsageError(f"unexpected {arguments[0]!r}; a port is given as --port 9000")

    def postOptions(self) -> None:
        self["db"] = self["db"] or os.environ.get("TLM_DB") or "tlm.sqlite"
        if "://" in self["db"]:  # Not echoed: a URL may hold a password.
            raise usage.UsageError("--db takes the path of a SQLite file, not a URL")

    def parseOptions(self, options: Sequence[str] | None = None) -> None:
        # Left to twistd, the message would come under two screens of usage.
        try:
            super().parseOptions(options)
        except usage.UsageError as error:
            sys.exit(f"tlm: {error}. --help lists the flags.")
