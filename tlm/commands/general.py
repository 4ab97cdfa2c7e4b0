"""The commands that work anywhere."""

import textwrap
from collections.abc import Sequence

from tlm.games.game import Game
from tlm.games.options import EVERY_ROOM
from tlm.games.rules import View
from tlm.messages import Refusal, Reply, quoted
from tlm.rooms.interfaces import Answer, awaited
from tlm.session.access import AccessControl
from tlm.session.command import Command, Permission, suggestion
from tlm.session.session import Session

HELP_WIDTH = 70  # It leaves room for a client's margin on a screen of 80 columns.
MANY_VERBS = 5
_ROOM_OPTIONS = {option.name.upper() for option in EVERY_ROOM}


def state(session: Session, _: str) -> Answer:
    return session.state()


def ping(session: Session, _: str) -> Reply:
    return Reply("PONG")


def mode(session: Session, typed: str) -> Reply:
    wanted = " ".join(typed.upper().split())
    if wanted not in ("JSON", "JSON PATCH", "TEXT"):
        modes = "MODE TEXT, MODE JSON or MODE JSON PATCH"
        raise Refusal("bad_arguments", f"{quoted(typed)} is not a mode. Use {modes}.")
    name, _, patch = wanted.partition(" ")
    session.dispatcher.set_mode(json=name == "JSON", patch=bool(patch))
    fields = {"mode": name.lower(), "patches": True} if patch else {"mode": name.lower()}
    return Reply(f"Mode set to {wanted}", fields)


async def password(access: AccessControl, session: Session, given: str) -> Reply:
    await access.check_password(given, session.origin)
    session.admitted = True
    if access.needs_password:
        return Reply("Welcome. HELP lists the commands.")
    return Reply("No password is needed here.")


def help_(session: Session, asked: str) -> Answer:
    table, name = session.commands, asked.removeprefix("/").upper()
    if not name:
        if session.room:
            return _overview_in_room(session, session.room.game)
        return _overview(session, *_outside_rooms(session))
    if topic := table.topics.get("ROOMS" if name in _ROOM_OPTIONS else name):
        prose = _paragraph(session, topic.text)
        return Reply("\n".join([*prose, *_rows(topic.commands), "HELP lists every command."]))
    if command := _commands_here(session).get(name):
        text = f"{command.usage}: {command.summary}."
        if command.example:
            text += f" Example: {command.example}"
        if command.aliases:
            text += f" Also: {', '.join(command.aliases)}"
        return Reply(text)
    nearest = suggestion(name, [*table.topics, *table.commands])
    raise Refusal(
        "unknown_topic", f"There is no help on {quoted(asked)}.{nearest} HELP lists the topics."
    )


def _commands_here(session: Session) -> dict[str, Command[Session]]:
    table = session.commands
    return table.by_game[session.room.game.key] if session.room else table.commands


def _overview(session: Session, heading: str, first: Sequence[str]) -> Reply:
    """The commands named in `first` in full, and the rest by name, so that it fits one screen."""
    table, here = session.commands, _commands_here(session)
    lines = [heading, *_rows([here[name] for name in first if name in here])]
    # In a room the game's commands fill much of the screen, so leave out the operator's.
    is_brief = session.room is not None and not session.operator
    listed = (c for c in here.values() if not (is_brief and c.permission is Permission.OPERATOR))
    names = dict.fromkeys(command.name for command in listed)
    if others := " ".join(name for name in names if name not in first):
        lines += _paragraph(session, f"Others: {others}")
    topics = " ".join(name for name, topic in table.topics.items() if topic.text)
    lines += _paragraph(session, f"HELP takes a command, or: {topics}")
    commands = [
        {"name": name, "arguments": command.arguments, "summary": command.summary}
        for name, command in table.commands.items()
    ]
    return Reply(
        "\n".join(lines), {"commands": commands, "games": [key.upper() for key in table.by_game]}
    )


def _outside_rooms(session: Session) -> tuple[str, list[str]]:
    """A heading, and the commands that matter most to this caller."""
    table, player = session.commands, session.player
    if not session.admitted:
        return "This server has a password. Give it first.", ["PASSWORD", "MODE", "PING", "QUIT"]
    if not table.by_game:
        return "Statistics", list(dict.fromkeys(each.name for each in table.commands.values()))
    account = "NAME" if player is None else "LOGOUT" if player.registered else "REGISTER"
    heading = "You are playing Three Letter Match alone. HELP TLM has the rules."
    return heading, ["SET", "SUBMIT", "LIST", "NEW", "JOIN", account, "QUIT"]


async def _overview_in_room(session: Session, game: Game) -> Reply:
    try:
        view = (await awaited(session.state())).fields["view"]
    except Refusal:  # The room's node is out of reach, and HELP must work all the same.
        return _overview(session, f"You are in a room of {game.title}.", ["STATE", "LEAVE"])
    if view["phase"] == "lobby":
        where = f"{game.title} has not started"
    elif view["phase"] == "over":
        where = f"This game of {game.title} is over"
    else:
        role = (
            "playing" if view["you"] is not None else "hosting" if view["hosting"] else "watching"
        )
        where = f"You are {role} {game.title}"
    heading = f"{where}. HELP {game.key.upper()} has the rules."
    return _overview(session, heading, _useful_in_room(game, view))


def _useful_in_room(game: Game, view: View) -> list[str]:
    seated, hosting = view["you"] is not None, view["hosting"]
    names = ["SIT"] if view["sit"] else []
    if view["phase"] == "lobby":
        if hosting:
            names += ["START", *(["BOT"] if game.bots and view["free_seats"] else []), "KICK"]
        names += ["NAME", "STATE"]
    elif view["phase"] == "over":
        names += ["AGAIN"] if seated or hosting else []
        names += [*(["RESULTS"] if hosting else []), "REPLAY", "REVIEW" if game.coach else "TOP"]
    else:
        for verb in game.verbs:
            if verb.host_only:
                applies = hosting
            elif verb.name in ("SET", "LIST") and verb.asks:  # A running race refuses these.
                applies = False
            else:
                applies = seated
            names += [verb.name] if applies else []
        # Unless the game's verbs already fill the screen.
        if len(names) < MANY_VERBS and not game.shared:
            if hosting:
                names += ["KICK"] if seated else ["KICK", "RESULTS"]
            names += ["STATE"]
    return [*names, *(["SAY"] if view["chat"] else []), "LEAVE"]


def _paragraph(session: Session, text: str) -> list[str]:
    """Only text mode is wrapped. A program knows its own screen's width."""
    if session.dispatcher.json:
        return text.splitlines()
    return textwrap.wrap(text, HELP_WIDTH, break_on_hyphens=False)


def _rows(commands: Sequence[Command[Session]]) -> list[str]:
    width = max((len(command.usage) for command in commands), default=0)
    return [f"  {command.usage:<{width}}  {command.summary}" for command in commands]
