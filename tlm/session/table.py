"""The command table: one list that feeds dispatch, suggestions and HELP."""

import difflib
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Generic, TypeVar

from tlm.games.game import Game
from tlm.messages import Refusal, Reply, quoted

Caller = TypeVar("Caller")


class Permission(Enum):
    STRANGER = auto()  # Even before the server's password is given.
    ANYONE = auto()
    HOST = auto()
    OPERATOR = auto()


@dataclass(frozen=True)
class Command(Generic[Caller]):
    name: str
    arguments: str  # As HELP shows them. Empty: none are allowed. In brackets: they are optional.
    summary: str
    handler: Callable[[Caller, str], Reply | Awaitable[Reply]]
    example: str = ""
    aliases: tuple[str, ...] = ()
    permission: Permission = Permission.ANYONE
    free_text: bool = False  # Its handler deals with control characters.
    may_be_bare: bool = False  # Its handler has better advice for a missing argument.
    costly: bool = False  # It takes milliseconds, so it queues behind other costly work.

    @property
    def usage(self) -> str:
        return f"{self.name} {self.arguments}".rstrip()

    def check(self, argument: str) -> None:
        if not (self.free_text or argument.isprintable()):
            raise _unprintable(argument)
        if argument and not self.arguments:
            raise Refusal("bad_arguments", f"{self.name} takes nothing after it. Send it alone.")
        if not argument and self.arguments and self.arguments[0] != "[" and not self.may_be_bare:
            raise Refusal(
                "bad_arguments",
                f"{self.name} needs something after it: {self.usage}, as in {self.example}.",
            )


@dataclass(frozen=True)
class Topic(Generic[Caller]):
    """A heading of HELP, with its commands and what HELP says when asked about it."""

    title: str
    commands: tuple[Command[Caller], ...]
    text: str = ""
    brief: bool = False  # The overview only names its commands.


class CommandTable(Generic[Caller]):
    def __init__(self, topics: Mapping[str, Topic[Caller]], games: Iterable[str] = ()) -> None:
        self.games = list(games)
        self.topics = topics
        self.commands = {
            name: command
            for topic in topics.values()
            for command in topic.commands
            for name in (command.name, *command.aliases)
        }

    def parse(self, line: str) -> tuple[Command[Caller], str]:
        """The command on a line, and the rest of the line."""
        verb, _, argument = line.partition(" ")
        if (command := self.commands.get(verb)) is None:  # Programs send it just so.
            verb, _, argument = line.removeprefix("/").lstrip(" ").partition(" ")
            if (command := self.commands.get(verb.upper())) is None:
                raise self._unknown(verb)
        return command, argument.lstrip(" ")

    def _unknown(self, verb: str) -> Refusal:
        if not verb:
            return Refusal("empty_line", "That line is empty. Type a command; HELP lists them.")
        if not verb.isprintable():
            return _unprintable(verb)
        shown = f" {quoted(verb)}" if may_echo(verb) else ""
        return Refusal(
            "unknown_command",
            f"Unknown command{shown}.{suggestion(verb, self.commands)} HELP lists the commands.",
        )


def may_echo(typed: str) -> bool:
    """Not what looks like a token or a password that was sent by mistake."""
    return len(typed) < 8 or (len(typed) <= 20 and typed.isalpha())


def suggestion(typed: str, names: Iterable[str]) -> str:
    """A sentence that offers the name nearest to a mistyped one, or nothing if none is near."""
    nearest = difflib.get_close_matches(typed[:20].upper(), list(names), n=1)
    return f" Did you mean {nearest[0]}?" if nearest else ""


def find_game(games: Mapping[str, Game], typed: str) -> Game:
    if typed.lower() not in games:
        keys = [key.upper() for key in games]
        raise Refusal(
            "unknown_game",
            f"No game is called {quoted(typed)}.{suggestion(typed, keys)}"
            f" The games are {', '.join(keys)}.",
        )
    return games[typed.lower()]


def _unprintable(text: str) -> Refusal:
    code = next(ord(character) for character in text if not character.isprintable())
    return Refusal(
        "bad_character",
        f"That line holds a control character ({f'U+{code:04X}' if code else 'NUL'})."
        " Type it again in plain text.",
    )
