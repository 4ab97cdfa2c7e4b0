"""`python -m tlm arena`"""

import argparse
import math
import re
import secrets
import shlex
import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing
from random import Random
from statistics import fmean, stdev

from tqdm import trange

from tlm.games.hearts.cards import SEATS
from tlm.games.hearts.game import HEARTS
from tlm.games.hearts.levels import LEVELS
from tlm.messages import plural
from tlm.tools.arena.match import Arena, BotError, BuiltIn, Program
from tlm.tools.console import whole_number

_LEVELS = {str(key or "standard"): key for key in LEVELS}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = "Plays Hearts bots on duplicate deals, and prints their mean points."
    parser.epilog = "Example: python -m tlm arena 'mine=python my_bot.py' easy --deals 200"
    parser.add_argument(
        "bots",
        nargs="*",
        type=_entry,
        default=[("hard", []), ("easy", [])],
        metavar="BOT",
        help="easy, hard or NAME=COMMAND; the last fills the table (default: hard easy)",
    )
    parser.add_argument(
        "--deals", type=whole_number, default=20, help="each is played 4 times (20)"
    )
    parser.add_argument("--level", choices=_LEVELS, default="standard", help="(standard)")
    parser.add_argument("--seed", type=int, help="to play the same deals again")
    parser.add_argument("--seconds", type=whole_number, default=5, help="for a program's move (5)")
    parser.set_defaults(run=run)


def _entry(typed: str) -> tuple[str, list[str]]:
    """A bot's name, and its command if it is a program."""
    if typed in HEARTS.bots:
        return typed, []
    if named := re.fullmatch(r"([A-Za-z0-9_-]{1,20})=(\s*\S.*)", typed, re.DOTALL):
        try:
            return named[1], shlex.split(named[2])
        except ValueError as error:
            raise argparse.ArgumentTypeError(f"{named[1]}'s command: {error}") from None
    raise argparse.ArgumentTypeError(f"{typed!r} is not easy, hard or NAME=COMMAND")


def run(arguments: argparse.Namespace) -> None:
    entries = arguments.bots
    if len(entries) > SEATS:
        sys.exit(f"tlm: A table seats {SEATS} bots, not {len(entries)}.")
    if len({name for name, _ in entries}) != len({(name, *command) for name, command in entries}):
        sys.exit("tlm: Two different bots have one name. Give each its own.")
    entries = entries + entries[-1:] * (SEATS - len(entries))
    seed = secrets.randbelow(10**6) if arguments.seed is None else arguments.seed
    level = _LEVELS[arguments.level]
    try:
        with ExitStack() as stack:
            players: list[BuiltIn | Program] = []
            for name, command in entries:
                if command:
                    players.append(Program(name, command, arguments.seconds))
                else:
                    players.append(
                        BuiltIn(name, HEARTS.bots[name], Random(f"{seed} {len(players)}"))
                    )
                stack.enter_context(closing(players[-1]))
            arena = Arena(players, level, arguments.seconds, seed)
            progress = stack.enter_context(trange(arguments.deals, unit="deal", leave=False))
            deals = [arena.play_deal(number) for number in progress]
    except BotError as error:
        sys.exit(f"tlm: {error} (--seed {seed})")
    print(f"{LEVELS[level].title}: {plural(len(deals), 'deal')} from every seat, seed {seed}.")
    print(report([name for name, _ in entries], deals))


def report(names: Sequence[str], deals: Sequence[Sequence[float]]) -> str:
    samples = {
        name: [fmean(p for n, p in zip(names, deal, strict=True) if n == name) for deal in deals]
        for name in names
    }
    lines = [f"{'Bot':<20} Seats  Mean points  95% interval"]
    for name, points in sorted(samples.items(), key=lambda item: fmean(item[1])):
        mean = fmean(points)
        span = "needs more deals"
        if len(points) > 1:
            margin = _student(len(points) - 1) * stdev(points) / math.sqrt(len(points))
            span = f"{mean - margin:.2f} to {mean + margin:.2f}"
        lines.append(f"{name:<20} {names.count(name):>5}  {mean:>11.2f}  {span}")
    return "\n".join([*lines, "Fewer points are better."])


def _student(freedom: int) -> float:
    """Student's t for a two-sided 95% interval: from a table, then a series good to 0.3%."""
    if freedom <= 4:
        return (12.706, 4.303, 3.182, 2.776)[freedom - 1]
    return 1.96 + 2.372 / freedom + 2.823 / freedom**2 + 2.556 / freedom**3
