"""What the server can say, before it becomes text or JSON."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

Fields: TypeAlias = dict[str, Any]

# The start of the line that refuses a connection, so that a client can tell it from a reply.
TURNED_AWAY = "Connection refused"
SECRET_COMMANDS = ("RESUME", "LOGIN", "REGISTER", "PASSWORD", "ADMIN")  # A secret follows each.


@dataclass(slots=True)
class Reply:
    """The answer to a command. Only JSON mode shows the `fields`."""

    text: str
    fields: Fields = field(default_factory=dict)


@dataclass(slots=True)
class Push:
    """A message that the receiver did not ask for, such as another player's move."""

    event: str
    text: str
    fields: Fields = field(default_factory=dict)
    redundant: bool = False  # True if a reply already said it, so only JSON mode sends it.
    speaker: str | None = None  # The id of the player whose words these are.
    # Its bytes in each encoding so far, so that all who are sent it share the work.
    encoded: dict[object, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def muted(self) -> "Push":
        """The same change to the view, with no words."""
        return Push(self.event, "", self.fields | {"parts": []}, redundant=True)


class Notice(NamedTuple):
    """News for people outside a room. Until it is stored, `{game}` stands for the game's number."""

    topic: str
    text: str
    fields: Fields
    veiled_text: str  # The text for subscribers while the word is secret.
    veiled_until: float
    id: str = ""


class Refusal(Exception):
    """A refused command: a stable error code, and one line with the cause and the fix."""

    def __init__(self, code: str, text: str) -> None:
        super().__init__(text)
        self.code = code
        self.text = text


def quoted(typed: str) -> str:
    """Echo what a user typed: short, in quotes, and in printable ASCII."""
    shown = typed if len(typed) <= 30 else typed[:27] + "..."
    return '"' + shown.encode("unicode_escape").decode("ascii") + '"'


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if abs(count) == 1 else f"{count:,} {noun}s"
