"""The commands that work anywhere."""

import textwrap
from collections.abc import Iterable

from tlm.messages import Refusal, Reply, quoted
from tlm.rooms.interfaces import Answer
from tlm.session.access import AccessControl
from tlm.session.command import Command, CommandTable, suggestion
from tlm.session.session import Session


def state(session: Session, _: str) -> Answer:
    return session.state()


def ping(session: Session, _: str) -> Reply:
    return Reply("PONG")


def mode(session: Session, typed: str) -> Reply:
    if (wanted := typed.upper()) not in ("JSON", "TEXT"):
        raise Refusal("bad_arguments", f"{quoted(typed)} is no mode. Use MODE JSON or MODE TEXT.")
    session.dispatcher.json = wanted == "JSON"
    return Reply(f"Mode set to {wanted}", {"mode": wanted.lower()})


async def password(access: AccessControl, session: Session, given: str) -> Reply:
    await access.check_password(given, session.origin)
    session.admitted = True
    if access.needs_password:
        return Reply("Welcome. HELP lists the commands.")
    return Reply("No password is needed here.")


def help_(session: Session, asked: str) -> Reply:
    table, name = session.commands, asked.removeprefix("/").upper()
    if not name:
        return _overview(table)
    if topic := table.topics.get(name):
        lines = [*topic.text.splitlines(), *_rows(topic.commands), "HELP lists every command."]
        return Reply("\n".join(lines))
    commands = table.by_game[session.room.game.key] if session.room else table.commands
    if command := commands.get(name):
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


def _overview(table: CommandTable[Session]) -> Reply:
    lines = []
    for topic in table.topics.values():
        if topic.brief:
            lines += [topic.title, "  " + ", ".join(command.name for command in topic.commands)]
        else:
            lines += [topic.title, *_rows(topic.commands)]
    topics = ", ".join(name for name, topic in table.topics.items() if topic.text)
    lines += textwrap.wrap(f"For more, type HELP and a command or a topic: {topics}.", 78)
    commands = [
        {"name": name, "arguments": command.arguments, "summary": command.summary}
        for name, command in table.commands.items()
    ]
    return Reply(
        "\n".join(lines), {"commands": commands, "games": [key.upper() for key in table.by_game]}
    )


def _rows(commands: Iterable[Command[Session]]) -> list[str]:
    return [f"  {command.usage:<22} {command.summary}" for command in commands]
