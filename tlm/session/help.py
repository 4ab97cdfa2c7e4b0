"""HELP, written from the command table."""

import textwrap
from collections.abc import Iterable
from typing import Any

from tlm.messages import Refusal, Reply, quoted
from tlm.session.conversation import Conversation
from tlm.session.table import Command, CommandTable, Permission, suggestion


def _help(conversation: Conversation, asked: str) -> Reply:
    table = conversation.commands
    name = asked.removeprefix("/").upper()
    if not name:
        return _overview(table)
    if topic := table.topics.get(name):
        lines = [*topic.text.splitlines(), *_rows(topic.commands), "HELP lists every command."]
        return Reply("\n".join(lines))
    if command := table.commands.get(name):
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


HELP: Command[Any] = Command(
    "HELP",
    "[topic]",
    "explain a topic or a command",
    _help,
    "HELP STATS",
    permission=Permission.STRANGER,
)


def _overview(table: CommandTable[Any]) -> Reply:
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
    return Reply("\n".join(lines), {"commands": commands, "games": table.games})


def _rows(commands: Iterable[Command[Any]]) -> list[str]:
    return [f"  {command.usage:<22} {command.summary}" for command in commands]
