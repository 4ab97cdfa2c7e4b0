"""`python -m tlm arena`"""

import argparse
import re
import secrets
import shlex
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from tqdm import tqdm, trange

from tlm.dictionary.lexicon import Dictionary
from tlm.dictionary.load import load_dictionary
from tlm.dictionary.wordfile import WordFileError
from tlm.games.catalogue import GAMES
from tlm.games.game import Game
from tlm.games.hearts.cards import SEATS
from tlm.games.hearts.game import HEARTS
from tlm.games.hearts.levels import LEVELS
from tlm.games.options import read_options
from tlm.games.rules import Context
from tlm.messages import Refusal, plural
from tlm.tools.arena.league import MOST_FAULTS, Contest, League, Round, Withdrawn
from tlm.tools.arena.logs import Logs
from tlm.tools.arena.report import report
from tlm.tools.arena.table import BuiltIn, Player, Table
from tlm.tools.bot import tasks
from tlm.tools.bot.process import BotError
from tlm.tools.bot.program import Program
from tlm.tools.console import Failure, Misuse, one_line, whole_number

_LEVELS = {str(key or "standard"): key for key in LEVELS}


class Entry(NamedTuple):
    name: str
    command: tuple[str, ...] = ()  # Empty for one of the server's bots.


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = "Plays bots on the same cards or letters, and prints their mean points."
    parser.epilog = "Example: python -m tlm arena 'mine=python my_bot.py' easy --deals 200"
    flag = parser.add_argument
    flag(
        "bots",
        nargs="*",
        type=_entry,
        default=[Entry("hard"), Entry("easy")],
        metavar="BOT",
        help="easy, hard or NAME=COMMAND; the last one fills any empty seats (default: hard easy)",
    )
    flag(
        "--game", type=str.lower, choices=GAMES, default="hearts", help="the game to play (hearts)"
    )
    flag(
        "--deals",
        "--rounds",
        dest="rounds",
        type=whole_number,
        metavar="N",
        help="how many; each bot plays each from every seat (20 deals of Hearts, or 10 rounds)",
    )
    flag("--level", choices=_LEVELS, help="the level of Hearts (standard)")
    flag("--options", default="", help="a word game's options, as in 'target=30 seconds=10'")
    flag("--words", type=Path, metavar="FILE", help="a dictionary in place of the bundled one")
    flag("--seed", type=int, help="a random seed, to play the same deals again")
    flag("--seconds", type=whole_number, default=5, help="the time limit for a program's move (5)")
    flag("--logs", type=Path, metavar="FOLDER", help="write each game to a file in this folder")
    flag(
        "--keep-going",
        action="store_true",
        help="play on after a fault; otherwise Hearts with up to four bots stops at the first",
    )
    parser.set_defaults(run=run)


def _entry(typed: str) -> Entry:
    if typed in HEARTS.bots:
        return Entry(typed)
    if named := re.fullmatch(r"([A-Za-z0-9_-]{1,20})=(\s*\S.*)", typed, re.DOTALL):
        try:
            return Entry(named[1], tuple(shlex.split(named[2])))
        except ValueError as error:
            raise argparse.ArgumentTypeError(f"{named[1]}'s command: {error}") from None
    raise argparse.ArgumentTypeError(f"{typed!r} is not easy, hard or NAME=COMMAND")


def run(arguments: argparse.Namespace) -> None:
    game, entries = GAMES[arguments.game], arguments.bots
    if len({entry.name for entry in entries}) != len(set(entries)):
        raise Failure("Two different bots have the same name. Give each its own.")
    if any(not entry.command and entry.name not in game.bots for entry in entries):
        raise Misuse(f"{game.title} has no easy or hard bot. Name your own, as NAME=COMMAND.")
    contest = _contest(arguments, game)
    logs = arguments.logs and Logs(arguments.logs, contest.seed)

    async def work(reactor: Any) -> None:
        print(await _results(reactor, contest, entries, arguments.seconds, logs), flush=True)

    try:
        if signal := tasks.run_on_reactor(work):
            sys.exit(128 + signal)
    except BotError as error:
        raise Failure(f"{error} (--seed {contest.seed})") from None
    except Refusal as refusal:  # A small dictionary may have no puzzle.
        raise Failure(refusal.text) from None


def _contest(arguments: argparse.Namespace, game: Game) -> Contest:
    seed = secrets.randbelow(10**6) if arguments.seed is None else arguments.seed
    if game is HEARTS:
        if arguments.options or arguments.words:
            raise Misuse("--options and --words are for a word game. Hearts has --level.")
        level = _LEVELS[arguments.level or "standard"]
        typed = "rules=standard" if level is None else f"level={level}"
        dictionary, fixed = Dictionary([]), {"seconds": arguments.seconds, "pace": 0}
    else:
        if arguments.level:
            raise Misuse("--level is for Hearts. A word game has --options.")
        try:
            typed, dictionary, fixed = arguments.options, load_dictionary(arguments.words), {}
        except WordFileError as error:
            raise Failure(str(error)) from None
    try:
        context = Context(0, Random(seed), dictionary, time.time())
        options = game.tournament.settle(game.settle(read_options(game.options, typed), context))
    except Refusal as refusal:
        raise Misuse(f"--options: {refusal.text}") from None
    stops = game is HEARTS and len(arguments.bots) <= SEATS and not arguments.keep_going
    rounds = arguments.rounds or (20 if game is HEARTS else 10)
    return Contest(game, options | fixed, dictionary, rounds, seed, stops)


async def _results(
    reactor: Any, contest: Contest, entries: list[Entry], seconds: int, logs: Logs | None
) -> str:
    """Play the league. If a program has to be withdrawn, start again without it."""
    game, notes = contest.game, []
    forfeits: Counter[str] = Counter()

    def on_game(round_number: int, table: Table) -> None:
        for seat, fault in table.faults.items():
            forfeits[table.names[seat]] += 1
            tqdm.write(one_line(f"Round {round_number}: {fault}"), sys.stderr)
        if logs:
            logs.write(round_number, table)

    while True:
        seated = [*entries, *entries[-1:] * (game.min_seats - len(entries))]
        players: list[Player] = [
            Program(reactor, name, command, seconds)
            if command
            else BuiltIn(name, game.bots[name], Random(f"{contest.seed} {number}"))
            for number, (name, command) in enumerate(seated)
        ]
        try:
            rounds = await _play(League(reactor, contest, players, on_game), contest)
            break
        except Withdrawn as withdrawn:
            note = f"{withdrawn.name} is withdrawn after {MOST_FAULTS} faults in a row."
            notes.append(one_line(f"{note} {withdrawn}"))
            if not (entries := [entry for entry in entries if entry.name != withdrawn.name]):
                raise BotError(f"No bot is left. {withdrawn}") from None
            tqdm.write(f"Starting again without {withdrawn.name}.", sys.stderr)
            forfeits.clear()
            if logs:
                logs.begin_again()
        finally:
            await tasks.until_all_end(*(p.stop() for p in players if isinstance(p, Program)))
    notes += [f"{name} forfeited {plural(count, 'game')}." for name, count in forfeits.items()]
    return "\n".join([_summary(contest, [entry.name for entry in seated], rounds), *notes])


async def _play(league: League, contest: Contest) -> list[Round]:
    unit = "deal" if contest.game is HEARTS else "round"
    # With disable=None, tqdm draws only on a terminal.
    with trange(contest.rounds, unit=unit, leave=False, disable=None) as numbers:
        return [await league.play_round(number) for number in numbers]


def _summary(contest: Contest, names: Sequence[str], rounds: Sequence[Round]) -> str:
    points, scores = [each.points for each in rounds], [each.scores for each in rounds]
    if contest.game is HEARTS:
        what = f"{LEVELS[contest.options['level']].title}: {plural(len(rounds), 'deal')}"
        return f"{what} from every seat, seed {contest.seed}.\n{report(names, points)}"
    what = f"{contest.game.title}: {plural(len(rounds), 'round')}"
    return f"{what}, seed {contest.seed}.\n{report(names, points, scores)}"
