"""Turns typed lines into commands, completes words and finds secrets. It has only the view."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from tlm.messages import Fields

SECRET_COMMANDS = ("RESUME", "LOGIN", "REGISTER", "PASSWORD", "ADMIN")
_PLAYER_COMMANDS = ("KICK", "IGNORE", "UNIGNORE", "PROFILE", "BAN", "RESET", "ERASE")

_SUITS = str.maketrans("♣♦♥♠♧♢♡♤", "CDHSCDHS", "\ufe0e\ufe0f")
_CARD = re.compile(r"(?:[2-9JQKA]|10)[CDHS]")


def verb_of(line: str) -> str:
    return "".join(line.strip().removeprefix("/").split()[:1]).upper()


def argument_of(line: str) -> str:
    return "".join(line.strip().removeprefix("/").split(maxsplit=1)[1:])


def secret_start(line: str) -> int | None:
    """Where the password or token in a line begins. A mistyped LOGIN still has one after it."""
    verb = verb_of(line)
    if verb == "RESET" or not get_close_matches(verb, SECRET_COMMANDS, 1, 0.7):
        return None
    public = re.match(
        r"\s*(?:/\s*)?+" + r"\S+\s+" * (2 if verb == "LOGIN" else 1) + r"(?=\S)", line
    )
    return public.end() if public else None


def masked(line: str) -> str:
    """The line with stars for its secret. It keeps its length, so the cursor stays in place."""
    start = secret_start(line)
    return line if start is None else line[:start].ljust(len(line), "*")


def holds_secret(line: str) -> bool:
    return secret_start(line) is not None or bool(re.search("[0-9a-f]{30}", line))


def card(word: str) -> str | None:
    """The card as views spell it, or None. Cards given by number are left to the server."""
    spelt = re.sub("^T", "10", word.translate(_SUITS).upper())
    return spelt if _CARD.fullmatch(spelt) else None


def expand(typed: str, view: Fields, commands: Collection[str]) -> str:
    """Put SUBMIT before a bare word, and PLAY or PASS before bare cards."""
    words = typed.replace(",", " ").split()
    if not words or view.get("you") is None or view["phase"] == "lobby" or typed[0] == "/":
        return typed
    if "hand" in view:
        return (
            f"{'PASS' if view['to_pass'] else 'PLAY'} {typed}" if all(map(card, words)) else typed
        )
    if len(words) > 1 or typed.isupper():
        return typed
    if "substring" in view:
        # Here a wrong word costs a point, so a mistyped command must not be sent as a guess.
        fits = view["substring"] and view["substring"] in typed.lower()
        return f"SUBMIT {typed}" if fits and typed.upper() not in commands else typed
    # As in the server's text mode, a lower-case `leave` is a guess during a word game.
    return f"SUBMIT {typed}"


def guess_problem(line: str, view: Fields, commands: Collection[str]) -> str | None:
    """Why a word was not sent as a guess, if it was plainly meant as one."""
    substring = view.get("substring")
    if substring and line.isalpha() and not get_close_matches(line.upper(), list(commands), 1, 0.7):
        return f'That has no "{substring}" in it, so it was not sent.'
    return None


def card_problem(line: str, view: Fields) -> str | None:
    """Why the view does not allow a PLAY or a PASS, or None if it may be sent."""
    verb, cards = verb_of(line), [card(word) for word in line.replace(",", " ").split()[1:]]
    if not cards or not all(cards):
        return None
    if verb == "PLAY" and view["legal"] and (len(cards) > 1 or cards[0] not in view["legal"]):
        return f"You may play one of: {' '.join(view['legal'])}"
    wanted = view["to_pass"]
    if verb == "PASS" and wanted and not len(cards) == wanted == len({*cards} & {*view["hand"]}):
        return f"Pass {wanted} different cards from your hand."
    return None


def completions(
    before: str, view: Fields, commands: Collection[str], topics: Collection[str]
) -> list[str]:
    """The ways to finish the last word of a line."""
    *earlier, partial = re.split(" +", before.lstrip().removeprefix("/").upper())
    cards = view.get("hand", []) if view.get("to_pass") else view.get("legal", [])
    choices: Collection[str] = []
    if not earlier:
        choices = [*cards, *sorted(commands)]
    elif earlier[0] in ("PLAY", "PASS") or card(earlier[0]):
        choices = [choice for choice in cards if choice not in earlier]
    elif earlier in (["NEW"], ["JOIN"], ["STATS"], ["TOP"], ["HELP"]):
        choices = topics
    elif earlier == ["CHAT"]:
        choices = ["OFF", "ON"]
    elif len(earlier) == 1 and earlier[0] in _PLAYER_COMMANDS:
        players = enumerate(view.get("players", []))
        others = [player["name"] for seat, player in players if seat != view["you"]]
        choices = [*others, *view.get("watchers", [])]
    elif earlier == ["REPLAY"] and view.get("room"):
        choices = [view["room"]]
    elif earlier == ["BOT"]:
        choices = ["EASY", "HARD"]
    return [choice for choice in choices if choice.upper().startswith(partial)]
