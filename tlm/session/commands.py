"""Every command of the game port."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from tlm.games.game import Game
from tlm.games.options import usage
from tlm.messages import Refusal, Reply, quoted
from tlm.session import identity, visiting
from tlm.session.help import HELP
from tlm.session.session import Session
from tlm.session.table import Command, CommandTable, Topic


def _mode(session: Session, typed: str) -> Reply:
    mode = typed.upper()
    if mode not in ("JSON", "TEXT"):
        raise Refusal("bad_arguments", f"{quoted(typed)} is no mode. Use MODE JSON or MODE TEXT.")
    session.json = mode == "JSON"
    return Reply(f"Mode set to {mode}", {"mode": mode.lower()})


def _ping(session: Session, _: str) -> Reply:
    return Reply("PONG")


_ROOMS = Topic[Session](
    "Rooms, to play with people and bots",
    (
        Command("NEW", "game [option ...]", "open a room", visiting.new, "NEW CHAIN private"),
        Command(
            "JOIN", "code|game", "take a seat; by game, in any room", visiting.join, "JOIN CHAIN"
        ),
        Command("WATCH", "code", "follow a game without playing", visiting.watch, "WATCH KTRWMB"),
        Command("ROOMS", "", "list the public rooms", visiting.rooms, costly=True),
        Command("BOT", "[easy|hard]", "add a bot (host)", visiting.bot, "BOT hard"),
        Command("START", "", "start the game (host)", visiting.start),
        Command("SAY", "text", "chat to the room", visiting.say, "SAY hello", free_text=True),
        Command("AGAIN", "", "play a rematch, or a new solo game", visiting.again),
        Command("LEAVE", "", "give up your seat and go back to solo play", visiting.leave),
    ),
    "Open a room, pass its code to friends or add bots, then START. Every room takes two options:\n"
    "private keeps it out of ROOMS, and pace=SECONDS sets how slow its bots and pauses are.",
)
_NAMES = Topic[Session](
    "Names",
    (
        Command("NAME", "name", "take a name and get its token", identity.name, "NAME Ann"),
        Command("RESUME", "token", "come back to your game", identity.resume, "RESUME 3f9c..."),
    ),
    "With a name, every move is saved. If you are cut off, RESUME with the token from anywhere.",
)
_ANYWHERE = Topic[Session](
    "Anywhere",
    (
        Command("STATE", "", "show your game at a glance", identity.state),
        HELP,
        Command("MODE", "JSON|TEXT", "choose how the server answers", _mode, "MODE JSON"),
        Command("PING", "", "check that the server is there", _ping),
        Command(
            "QUIT", "", "end your game, free your name and go", identity.quit_, aliases=("EXIT",)
        ),
    ),
)


def _game_topic(game: Game) -> Topic[Session]:
    commands = tuple(
        Command[Session](
            verb.name,
            verb.arguments,
            verb.summary,
            partial(visiting.move, verb.name),
            verb.example,
            may_be_bare=verb.may_be_bare,
            costly=verb.costly,
        )
        for verb in game.verbs
    )
    key = game.key.upper()
    seats = f"{game.min_seats} to {game.max_seats}".removeprefix(f"{game.max_seats} to ")
    how = f"For {seats} players: JOIN {key}, or NEW {key} {usage(game.options)}"
    return Topic(f"{game.title} ({key})", commands, f"{game.wording.RULES}\n{how}")


def _subscribe(session: Session, _: str) -> Reply:
    session.subscribe(session.world.statistics.relay)
    return Reply("Subscribed. You will hear of every pangram that anyone finds.")


def _unsubscribe(session: Session, _: str) -> Reply:
    session.unsubscribe()
    return Reply("Unsubscribed.")


def command_table(
    games: Iterable[Game], statistics: Iterable[Command[Any]]
) -> CommandTable[Session]:
    topics = {game.key.upper(): _game_topic(game) for game in games}
    figures = Topic[Session](
        "Statistics",
        (
            *statistics,
            Command("SUBSCRIBE", "", "hear of every pangram", _subscribe),
            Command("UNSUBSCRIBE", "", "stop hearing of them", _unsubscribe),
        ),
    )
    others = {"ROOMS": _ROOMS, "NAMES": _NAMES, "STATISTICS": figures, "GENERAL": _ANYWHERE}
    return CommandTable(topics | others, games=topics)
