"""`python -m tlm bot`"""

import argparse
import os
from functools import partial
from pathlib import Path
from typing import Any

from tlm.client.connection import Address
from tlm.games.catalogue import GAMES
from tlm.tools.bot import tasks
from tlm.tools.bot.account import PASSWORD_VARIABLE, Account
from tlm.tools.bot.policy import Plan
from tlm.tools.bot.process import BotError, check_command
from tlm.tools.bot.runner import Runner
from tlm.tools.bot.supervisor import Supervisor
from tlm.tools.console import Failure, Misuse, say, whole_number

_SEEK_OPTIONS = {"bee": "seconds=300"}  # Without a time limit, a Spelling Bee never ends.


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s HOST PORT --name NAME --game GAME [options] -- COMMAND ..."
    parser.description = (
        "Runs a bot program, like those of the arena, on a live server. The bot waits until a"
        " room's host seats it with BOT NAME, and plays until you stop it."
    )
    parser.epilog = (
        f"The bot's password is read from ${PASSWORD_VARIABLE}, or else made once and kept under"
        " $XDG_STATE_HOME/tlm. A server's password is read from $TLM_PASSWORD. Example:"
        " python -m tlm bot localhost 9000 --name Mine --game hearts -- python my_bot.py"
    )
    flag = parser.add_argument
    flag("host", metavar="HOST")
    flag("port", metavar="PORT", type=partial(whole_number, highest=65535))
    flag("command", metavar="COMMAND", nargs="+", help="the program and its arguments, after --")
    flag(
        "--name", required=True, type=_word, help="the bot's account, which the first run registers"
    )
    flag("--game", required=True, type=str.lower, choices=GAMES)
    where = parser.add_mutually_exclusive_group().add_argument
    where(
        "--tournament",
        "--room",
        dest="code",
        type=_word,
        metavar="CODE",
        help="play only in this tournament or room, and stop when it ends or the bot leaves",
    )
    where("--seek", action="store_true", help="look for games against other bots")
    flag("--options", help="options for the games that --seek looks for, as in 'target=30 pace=0'")
    flag("--games", type=whole_number, metavar="N", help="stop after N games")
    flag(
        "--seconds",
        type=whole_number,
        default=20,
        help="restart the program if a move takes longer (20)",
    )
    flag("--tls", action="store_true", help="encrypt, and check the certificate")
    flag("--ca-file", type=Path, help="trust this certificate; implies --tls")
    parser.set_defaults(run=run)


def _word(typed: str) -> str:
    if not (0 < len(typed) <= 20 and typed.isprintable() and " " not in typed):
        raise argparse.ArgumentTypeError(f"{typed!r} is not one word of at most 20 characters")
    return typed


def _one_line(what: str, text: str) -> str:
    """Check that a value fits on one line, because a line break would begin another command."""
    if not text.strip().isprintable() or len(text.encode()) > 400:
        raise Misuse(f"{what} must be one line of printable text, of at most 400 bytes.")
    return text.strip()


def _secret(variable: str) -> str:
    return _one_line(variable, os.environ.get(variable, ""))


def _plan(arguments: argparse.Namespace) -> Plan:
    if arguments.options and not arguments.seek:
        raise Misuse("--options is for --seek. Any other room has the options that its host chose.")
    if arguments.code and arguments.code.lower() in GAMES:
        raise Misuse(f"{arguments.code} is a game, not a code. --seek looks for a game.")
    options = _one_line("--options", arguments.options or _SEEK_OPTIONS.get(arguments.game, ""))
    code = arguments.code and arguments.code.upper()
    return Plan(arguments.game, code, options if arguments.seek else None, arguments.games)


def run(arguments: argparse.Namespace) -> None:
    plan, tls = _plan(arguments), arguments.tls or arguments.ca_file is not None
    address = Address(
        arguments.host, arguments.port, tls, arguments.ca_file, _secret("TLM_PASSWORD")
    )
    account = Account(address, arguments.name, _secret(PASSWORD_VARIABLE))
    try:
        check_command(arguments.name, arguments.command)
    except BotError as error:
        raise Failure(str(error)) from None

    async def work(reactor: Any) -> None:
        supervisor = Supervisor(reactor, arguments.name, arguments.command, arguments.seconds)
        runner = Runner(reactor, address, account, plan, supervisor)
        try:
            await tasks.until_one_ends(supervisor.run(), runner.run())
        finally:
            await supervisor.program.stop()

    if tasks.run_on_reactor(work):
        say("Stopped.")
