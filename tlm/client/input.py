"""Turns typed lines into commands, completes words and finds secrets."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from unicodedata import combining, normalize

from tlm.client.games import GameInfo
from tlm.messages import SECRET_COMMANDS, Fields
from tlm.typos import intended_command

_PLAYER_COMMANDS = ("KICK", "IGNORE", "UNIGNORE", "PROFILE", "BAN", "RESET", "ERASE")

_SUITS = str.maketrans("♣♦♥♠♧♢♡♤", "CDHSCDHS", "\ufe0e\ufe0f")
_CARD = re.compile(r"(?:[2-9JQKA]|10)[CDHS]")


def verb_of(line: str) -> str:
    return "".join(line.strip().removeprefix("/").split()[:1]).upper()


def argument_of(line: str) -> str:
    return "".join(line.strip().removeprefix("/").split(maxsplit=1)[1:])


def for_server(line: str) -> str:
    """The line without an argument that only this client reads, such as a local path."""
    verb = verb_of(line)
    is_local = verb == "RESULTS" or (
        verb == "LIST" and argument_of(line).upper() in ("MORE", "ALL")
    )
    return verb if is_local else line


def secret_start(line: str) -> int | None:
    """Where the password or token in a line begins, even if the command is mistyped."""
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


def expand(typed: str, view: Fields, game: GameInfo, commands: Collection[str]) -> str:
    """Put the game's own verb before a bare move, such as SUBMIT before a word."""
    words = typed.replace(",", " ").split()
    # A word that was being typed as a tournament's table closed must not run as a command.
    is_between_tables = view.get("tournament", {}).get("round") and game.bare_guesses
    is_waiting = view.get("phase") == "lobby" and not is_between_tables
    if not words or view.get("you") is None or is_waiting or typed[0] == "/":
        return typed
    if view["game"] == "hearts":
        verb = "PASS" if view["to_pass"] else "PLAY"
        return f"{verb} {typed}" if all(map(card, words)) else typed
    if game.move is None or (len(words) > 1 and " " not in game.move.arguments):
        return typed
    return f"{game.move.name} {typed}" if _is_move(words, view, game, commands) else typed


def _is_move(words: list[str], view: Fields, game: GameInfo, commands: Collection[str]) -> bool:
    word = words[0]
    is_like_command = intended_command(word, commands) is not None
    if view["game"] == "tlm":
        # Here a wrong word costs a point, so a mistyped command must not be sent as a guess.
        fits = view["substring"] is not None and view["substring"] in _without_accents(word)
        return fits and word.upper() not in commands and not (word.isupper() and is_like_command)
    if not game.bare_guesses or len(words) > 1:
        return not is_like_command
    # The rest is as in the server's text mode, where a lower-case `leave` is a guess.
    if not word.isupper():
        return True
    return word.isalpha() and word not in commands and (game.shared or not is_like_command)


def _without_accents(word: str) -> str:
    return "".join(c for c in normalize("NFKD", word.lower()) if not combining(c))


def guess_problem(line: str, view: Fields, commands: Collection[str]) -> str | None:
    """Why a word was not sent as a guess, if it was plainly meant as one."""
    if view["game"] != "tlm" or view["you"] is None or view["phase"] != "playing":
        return None
    if view["substring"] and line.isalpha() and not intended_command(line, commands):
        return f'That has no "{view["substring"]}" in it, so it was not sent.'
    return None


def card_problem(line: str, view: Fields) -> str | None:
    """Why the view does not allow a PLAY or a PASS, or None if it may be sent."""
    verb, cards = verb_of(line), [card(word) for word in line.replace(",", " ").split()[1:]]
    if not cards or not all(cards):
        return None
    if verb == "PLAY" and view["legal"] and (len(cards) > 1 or cards[0] not in view["legal"]):
        is_barred = view.get("why_not") and len(cards) == 1 and cards[0] in view["hand"]
        why = f"Not {cards[0]}: {view['why_not']}. " if is_barred else ""
        return f"{why}You may play one of: {' '.join(view['legal'])}"
    wanted = view["to_pass"]
    if verb == "PASS" and wanted and not len(cards) == wanted == len({*cards} & {*view["hand"]}):
        return f"Pass {wanted} different cards from your hand."
    return None


def completions(
    before: str, view: Fields, commands: Collection[str], topics: Collection[str]
) -> list[str]:
    """The ways to finish the last word of a line."""
    *earlier, partial = re.split(" +", before.lstrip().removeprefix("/").upper())
    cards = view["hand" if view["to_pass"] else "legal"] if view.get("game") == "hearts" else []
    choices: Collection[str] = []
    if not earlier:
        choices = [*cards, *sorted(commands)]
    elif earlier[0] in ("PLAY", "PASS") or card(earlier[0]):
        choices = [choice for choice in cards if choice not in earlier]
    elif earlier in (["NEW"], ["JOIN"], ["STATS"], ["TOP"], ["HELP"]):
        choices = topics
    elif earlier in (["ANSWERS"], ["SHARE"], ["TOP", "BEE"]):
        choices = ["YESTERDAY"]
    elif earlier == ["NEW", "BEE"]:
        choices = ["DAILY", "DATE=YESTERDAY"]
    elif earlier == ["TOURNAMENT"]:
        choices = ["END", "NEXT", "PAUSE"] if "tournament" in view else topics
    elif earlier == ["LIST"]:
        choices = ["ALL", "MORE"]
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
