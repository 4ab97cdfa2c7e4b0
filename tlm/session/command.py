"""What a command is, and how the command on a line is found."""

import difflib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Generic, TypeVar

from tlm.games.game import SUBMIT, Game
from tlm.messages import Refusal, quoted
from tlm.rooms.interfaces import Answer

Caller = TypeVar("Caller")


class Permission(Enum):
    BEFORE_PASSWORD = auto()  # Even a client that has not given the server's password.
    CLIENT = auto()
    HOST = auto()  # Of the caller's room.
    OPERATOR = auto()


@dataclass
class Command(Generic[Caller]):
    """A command's function, with what HELP says of it and what is checked before it runs."""

    usage: str  # Its name, then its arguments if it has any. Those in brackets are optional.
    summary: str
    handler: Callable[[Caller, str], Answer]
    example: str = ""
    aliases: tuple[str, ...] = ()
    permission: Permission = Permission.CLIENT
    free_text: bool = False  # Its handler deals with control characters.
    may_be_bare: bool = False  # Its handler gives better advice for a missing argument.
    costly: bool = False  # It takes milliseconds, so it queues behind other costly work.

    def __post_init__(self) -> None:
        self.name, _, self.arguments = self.usage.partition(" ")
        self.needs_check = self.permission in (Permission.HOST, Permission.OPERATOR)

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


class CommandTable(Generic[Caller]):
    """Every command of a port, by name. Inside a room, its game's own commands come first."""

    def __init__(
        self,
        topics: Mapping[str, Topic[Caller]],
        commands: Iterable[Command[Caller]],
        by_game: Mapping[str, Iterable[Command[Caller]]] = {},
    ) -> None:
        self.topics = topics
        self.commands = _by_name(commands)
        self.by_game = {key: self.commands | _by_name(own) for key, own in by_game.items()}

    def parse(self, line: str, game: Game | None = None) -> tuple[Command[Caller], str]:
        """The command on a line, and the rest of the line."""
        commands = self.by_game[game.key] if game else self.commands
        verb, _, argument = line.partition(" ")
        # Try an exact match first, which is what programs send.
        if (command := commands.get(verb)) is None:
            verb, _, argument = line.removeprefix("/").lstrip(" ").partition(" ")
            if (command := commands.get(verb.upper())) is None:
                raise self._unknown(verb, line, game)
        return command, argument.lstrip(" ")

    def _unknown(self, verb: str, line: str, game: Game | None) -> Refusal:
        if not verb:
            return Refusal("empty_line", "That line is empty. Type a command; HELP lists them.")
        if not verb.isprintable():
            return _unprintable(verb)
        shown = f" {quoted(verb)}" if _may_echo(verb) else ""
        text = f"Unknown command{shown}.{suggestion(verb, self.commands)} HELP lists the commands."
        if shown and self.by_game and line.isascii() and line.isalnum():
            move = next(move for move in (game.verbs if game else [SUBMIT]) if not move.asks)
            text += f" As a move: {move.name} {line}."
        return Refusal("unknown_command", text)


def _by_name(commands: Iterable[Command[Caller]]) -> dict[str, Command[Caller]]:
    return {name: command for command in commands for name in (command.name, *command.aliases)}


def _may_echo(typed: str) -> bool:
    """Whether a word is safe to echo.

    It is not if it may be a token or password sent by mistake.
    """
    return len(typed) < 8 or (len(typed) <= 20 and typed.isalpha())


def suggestion(typed: str, names: Iterable[str]) -> str:
    """A sentence that offers the name nearest to a mistyped one, or nothing if none is near."""
    typed = typed[:20].upper()
    near = difflib.get_close_matches(typed, list(names))
    # Prefer a name with the same letters, as when two are swapped.
    nearest = sorted(near, key=lambda name: sorted(name) != sorted(typed))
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
