"""The options of NEW."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from tlm.messages import Fields, Refusal, quoted


@dataclass(frozen=True)
class Option:
    """One option of NEW: how it is read, and what a client needs to make a form field for it."""

    name: str
    default: Any
    usage: str
    read: Callable[[str], Any] | None = None  # None for a flag, which takes no value.
    secret: bool = False  # Kept out of views.
    label: str = ""
    kind: Literal["text", "integer", "number", "choice", "date"] = "text"
    lowest: float | None = None
    highest: float | None = None
    choices: tuple[str, ...] | None = None
    # If it is not given, it is left out of the room's options instead of defaulting.
    only_if_given: bool = False


def number(
    name: str, default: float, lowest: float, highest: float, whole: bool = False, label: str = ""
) -> Option:
    def read(typed: str) -> float:
        if re.fullmatch(r"[0-9]+" if whole else r"[0-9]*\.?[0-9]+", typed):
            value = float(typed)
            if lowest <= value <= highest:
                return int(value) if value.is_integer() else value
        noun = "a whole number" if whole else "a number"
        raise Refusal(
            "bad_option", f"{name} takes {noun} from {lowest} to {highest}, as in {name}={default}."
        )

    return Option(
        name,
        default,
        f"{name}={default}",
        read,
        label=label,
        kind="integer" if whole else "number",
        lowest=lowest,
        highest=highest,
    )


def choice(name: str, *values: str, label: str = "") -> Option:
    """An option that takes one of `values`. The first is the default."""

    def read(typed: str) -> str:
        if typed not in values:
            raise Refusal("bad_option", f"{name} takes {' or '.join(values)}.")
        return typed

    usage = f"{name}={'|'.join(values)}"
    return Option(name, values[0], usage, read, label=label, kind="choice", choices=values)


EVERY_ROOM = (
    Option("private", False, "private", label="Keep it out of the list of rooms"),
    Option("hosted", False, "hosted", label="I stay the host while I am away"),
    Option("spectate", False, "spectate", label="I host without playing", only_if_given=True),
    number("pace", 1, 0, 10, label="Pace of bots and pauses, in seconds"),
)


def usage(options: Sequence[Option]) -> str:
    return " ".join(f"[{option.usage}]" for option in options)


def read_options(options: Sequence[Option], typed: str) -> Fields:
    """Every option's value, given or default."""
    known = {option.name: option for option in options}
    given: Fields = {}
    for word in re.sub(" *= *", "=", typed).split():
        name, equals, value = word.lower().partition("=")
        option = known.get(name)
        if option is None:
            raise Refusal(
                "bad_option", f"No option is called {quoted(name)}. Use {usage(options)}."
            )
        if name in given:
            raise Refusal("bad_option", f"{name} is given twice. Give it once.")
        if option.read is None and equals:
            raise Refusal("bad_option", f"{name} takes no value. Give it alone, or leave it out.")
        given[name] = option.read(value) if option.read else True
    return {option.name: option.default for option in options if not option.only_if_given} | given
