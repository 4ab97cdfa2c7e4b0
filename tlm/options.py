"""The flags of `twistd tlm` and `twistd tlm-stats`."""

import ipaddress
import math
import os
import re
import sys
from collections.abc import Sequence
from datetime import UTC, tzinfo
from importlib.metadata import version
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from twisted.python import usage

from tlm.net.limits import Limits
from tlm.rooms.caps import MAX_PER_ADDRESS, MAX_ROOMS
from tlm.session.retention import KEEP_DAYS
from tlm.store.backend import is_url
from tlm.store.quota import DAILY_MEGABYTES


def _number(
    flag: str,
    default: float | None,
    doc: str,
    lowest: int,
    highest: float = math.inf,
    kind: type = int,
) -> list[Any]:
    noun = "a whole number" if kind is int else "a number"
    span = f"of {lowest} or more" if highest == math.inf else f"from {lowest} to {highest}"

    def read(typed: str) -> Any:
        try:
            if lowest <= (number := kind(typed)) <= highest and number != math.inf:
                return number
        except ValueError:
            pass
        raise usage.UsageError(f"--{flag} takes {noun} {span}, not {typed!r}")

    return [flag, None, default, doc, read]


def _port(flag: str, default: int | None, doc: str) -> list[Any]:
    return _number(flag, default, doc, 0, 65535)


def _zone(typed: str) -> tzinfo:
    try:
        return ZoneInfo(typed)
    except (LookupError, ValueError, OSError):
        raise usage.UsageError(
            f"--timezone takes a name such as Europe/London or America/New_York, not {typed!r}"
        ) from None


class _CommonOptions(usage.Options):
    """The flags that both servers take."""

    synopsis = "[options]"

    optParameters: ClassVar = [
        ["interface", None, None, "The address to listen on. [default: all, IPv4 and IPv6]"],
        ["db", None, None, "A SQLite file, or a PostgreSQL URL. [default: $TLM_DB, or tlm.sqlite]"],
        ["amqp", None, None, "RabbitMQ's URL. [default: $AMQP_URL, or none]"],
        ["password", None, None, "The server's password. [default: $TLM_PASSWORD, or none]"],
        _number("max-clients", None, f"Connections at once. [default: {Limits.max_clients}]", 1),
        _number(
            "max-per-address",
            Limits.max_per_address,
            "Connections per address, except loopback.",
            1,
        ),
        _number(
            "rate", Limits.rate, "Commands a second per connection; 0 is no limit.", 0, kind=float
        ),
    ]

    def __init__(self) -> None:
        super().__init__()
        self["listen"] = []

    def opt_listen(self, endpoint: str) -> None:
        """One more listener, as a Twisted endpoint such as unix:tlm.sock. May be repeated."""
        self["listen"].append(endpoint)

    def opt_version(self) -> None:
        """Show the versions of tlm and Twisted, and exit."""
        print(f"tlm version: {version('tlm')}")
        super().opt_version()

    def parseArgs(self, *arguments: str) -> None:
        if arguments:
            raise usage.UsageError(f"unexpected {arguments[0]!r}; a port is given as --port 9000")

    def postOptions(self) -> None:
        # A URL is never echoed: it may hold a password.
        self["db"] = self["db"] or os.environ.get("TLM_DB") or "tlm.sqlite"
        if "://" in self["db"] and not is_url(self["db"]):
            raise usage.UsageError("--db takes the path of a SQLite file, or a postgresql:// URL")
        if self["password"] is None:
            self["password"] = os.environ.get("TLM_PASSWORD") or None
        self["password"] = _secret("--password or TLM_PASSWORD", self["password"])
        self["amqp"] = self["amqp"] or os.environ.get("AMQP_URL")
        if self["amqp"] and not _is_amqp_url(self["amqp"]):
            raise usage.UsageError("--amqp takes a URL such as amqp://user:password@host:5672/")

    def parseOptions(self, options: Sequence[str] | None = None) -> None:
        # Exit here, because twistd would print two screens of usage above the message.
        try:
            super().parseOptions(options)
        except usage.UsageError as error:
            sys.exit(f"tlm: {error}. --help lists the flags.")


def _secret(source: str, given: str | None) -> str | None:
    """Check that a secret can be typed on one line and sent as gRPC metadata."""
    if given is not None and not re.fullmatch("[ -~]{1,400}", given := given.strip()):
        raise usage.UsageError(f"{source} takes 1 to 400 printable ASCII characters")
    return given


def _is_amqp_url(text: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in ("amqp", "amqps") and bool(url.hostname) and url.port != 0
    except ValueError:
        return False


class Options(_CommonOptions):
    """The game server's flags."""

    longdesc = "Serves tlm's games over TCP, a command a line."

    optParameters: ClassVar = [
        _port("port", 9000, "The game port; 0 picks a free one."),
        _port("web", None, "A port for browsers."),
        ["public-url", None, None, "The address that invitations give for --web."],
        _port("stats-port", None, "A port that serves only statistics and pangrams."),
        _port("grpc", None, "A port for Spelling Bee over gRPC."),
        ["grpc-cert", None, None, "A PEM certificate chain, to serve --grpc over TLS.", Path],
        ["grpc-key", None, None, "Its private key. [default: in the --grpc-cert file]", Path],
        _port("metrics", None, "A port for Prometheus."),
        ["metrics-interface", None, "127.0.0.1", "The address that --metrics listens on."],
        ["words", None, None, "A word file to use in place of the bundled dictionary.", Path],
        ["timezone", None, UTC, "The daily puzzle's time zone, such as Asia/Tokyo.", _zone],
        ["stats-json", None, None, "A file to keep Spelling Bee's statistics in, too.", Path],
        [
            "admin-token-file",
            None,
            None,
            "A file with the operator's token; made if missing. $TLM_ADMIN_TOKEN overrides it.",
            Path,
        ],
        _number("max-rooms", MAX_ROOMS, "The most rooms open at once.", 1),
        _number(
            "max-rooms-per-address",
            None,
            "The most rooms for one address. [default: half of --max-rooms, at most"
            f" {MAX_PER_ADDRESS}]",
            1,
        ),
        _number("max-daily-mb", DAILY_MEGABYTES, "Megabytes that one address may store a day.", 1),
        _number("keep-days", KEEP_DAYS, "Days to keep finished games; 0 is for ever.", 0, 36500),
    ]
    optFlags: ClassVar = [
        ["family", None, "Block obscenities and other words that are unfit for a class."],
        ["keep-names", None, "Keep the capitalised entries of every word file."],
        ["no-chat", None, "Allow no chat in any room."],
        ["trace", None, "Log each client's reads and writes, with secrets masked."],
    ]

    def __init__(self) -> None:
        super().__init__()
        self.update({"add-words": [], "block-words": [], "trusted-proxy": []})

    def opt_trusted_proxy(self, network: str) -> None:
        """The address or network of a proxy in front of --web or --grpc. May be repeated."""
        try:
            self["trusted-proxy"].append(ipaddress.ip_network(network, strict=False))
        except ValueError:
            raise usage.UsageError(
                "--trusted-proxy takes an address, or a network such as 10.0.0.0/8"
            ) from None

    def opt_add_words(self, path: str) -> None:
        """A word file to add to the dictionary. May be repeated."""
        self["add-words"].append(Path(path))

    def opt_block_words(self, path: str) -> None:
        """A word file to take out of the dictionary. May be repeated."""
        self["block-words"].append(Path(path))

    def postOptions(self) -> None:
        super().postOptions()
        if self["stats-json"] and self["stats-json"].resolve() == Path(self["db"]).resolve():
            raise usage.UsageError("--stats-json needs a file of its own, not the database")
        if (token_file := self["admin-token-file"]) and token_file.resolve() in (
            Path(self[flag]).resolve() for flag in ("db", "stats-json") if self[flag]
        ):
            raise usage.UsageError("--admin-token-file needs a file of its own")
        self.admin_token = _secret("TLM_ADMIN_TOKEN", os.environ.get("TLM_ADMIN_TOKEN") or None)
        if url := self["public-url"]:
            if not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", url):
                raise usage.UsageError("--public-url takes a URL such as https://games.example.org")
            self["public-url"] = url.rstrip("/")
        if self["grpc-key"] and not self["grpc-cert"]:
            raise usage.UsageError("--grpc-key needs --grpc-cert")
        if self["grpc-cert"] and self["grpc"] is None:
            raise usage.UsageError("--grpc-cert needs --grpc")
        ports = [self[f] for f in ("port", "web", "stats-port", "grpc", "metrics") if self[f]]
        if len(set(ports)) < len(ports):
            raise usage.UsageError(
                "--port, --web, --stats-port, --grpc and --metrics each need a port of their own"
            )


class StatsOptions(_CommonOptions):
    """The statistics server's flags."""

    longdesc = "Serves a tlm server's statistics and pangrams, from its database."

    optParameters: ClassVar = [_port("port", 9001, "The statistics port; 0 picks a free one.")]
