"""Views and messages as styled text. Nothing depends on colour alone."""

import math
import re
import textwrap
from collections.abc import Callable
from typing import TypeAlias

from tlm.client.state_machine import State
from tlm.messages import Fields

Line: TypeAlias = list[tuple[str, str]]  # Pieces of a line, each a style and its text.

STYLES = {
    "faint": "ansibrightblack",
    "error": "ansired",
    "warning": "ansiyellow bold",
    "notice": "ansiyellow",
    "chat": "ansicyan",
    "red": "ansired",
    "lit": "ansiyellow bold",
    "center": "ansiyellow reverse bold",
    "legal": "bold",
    "status": "reverse",
    "urgent": "ansiyellow reverse bold",
}

_FIRST_STEPS = {
    "SET ate": 'Three Letter Match: then type words with "ate" in them',
    "NEW BEE": "Spelling Bee; NEW BEE daily is today's puzzle",
    "NEW CHAIN": "Word Chain: then BOT and START, or give friends the code",
    "NEW HEARTS": "Hearts: then START to play with three bots",
}

_TITLES = {
    "tlm": "Three Letter Match",
    "chain": "Word Chain",
    "bee": "Spelling Bee",
    "hearts": "Hearts",
}
_SYMBOLS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
_RED_CARD = re.compile(r"(\b(?:[2-9JQKA]|10)[DH]\b)")
_IN_THE_PANEL = ("Your hand:", "PLAY one of:", "Letters:")


def welcome(width: int) -> list[Line]:
    def prose(text: str) -> list[Line]:
        return [*([("", part)] for part in textwrap.wrap(text, max(20, width - 1))), []]

    steps: list[Line] = [
        [("bold", f"  {'' if number else command:<12}"), ("", part)]
        for command, about in _FIRST_STEPS.items()
        for number, part in enumerate(textwrap.wrap(about, max(15, width - 15)))
    ]
    return [
        *prose("Welcome to tlm. Type one of these to play:"),
        *steps,
        [],
        *prose(
            "NAME Ann saves your games, and LOGIN returns to an account."
            " ROOMS shows who is playing. HELP has the rest."
        ),
    ]


def wrap(lines: list[Line], width: int) -> list[Line]:
    """Break lines between their pieces, so that a card or a score is never split."""
    result: list[Line] = []
    for line in lines:
        result.append([])
        for piece in line:
            if result[-1] and sum(len(text) for _, text in [*result[-1], piece]) >= width:
                result.append([])
            result[-1].append(piece)
    return result


def message(kind: str, text: str, width: int) -> list[Line]:
    """A reply or a push, wrapped to the screen."""
    prefix = {"reply": "Server> ", "error": "Server> ", "notice": "      ! "}.get(kind, "      * ")
    lines: list[Line] = []
    for paragraph in text.split("\n"):
        if kind == "push" and paragraph.startswith(_IN_THE_PANEL):
            continue
        # The server is not trusted, so it must not be able to send escape sequences.
        safe = "".join(c for c in paragraph if c.isprintable() or c in "\u200c\u200d")
        for part in textwrap.wrap(safe, max(20, width - 9), break_on_hyphens=False):
            margin = " " * len(prefix) if lines else prefix
            pieces = enumerate(_RED_CARD.split(part) if kind != "chat" else [part])
            styled = [("class:red" if n % 2 else f"class:{kind}", piece) for n, piece in pieces]
            lines.append([("class:faint", margin), *styled])
    return lines


def status(state: State, view: Fields, seconds_left: float | None) -> Line:
    if state in (State.CONNECTING, State.RECONNECTING):
        return [("class:urgent", f" {state.value.capitalize()}... ")]
    title = _TITLES.get(view["game"]) or view["game"]
    parts: list[str] = [f"{title} {view['room']}" if view["room"] else title]
    if view["you"] is None:
        parts.append("watching")
    elif state is not State.LOBBY:
        parts.append(f"Score {view.get('score', view['players'][view['you']]['score'])}")
    line = [("class:status", f" {' | '.join(parts)} ")]
    mine = state is State.PASSING or (state is State.YOUR_TURN and view["turn"] is not None)
    pausing = state is State.WAITING and view["turn"] is None and not view.get("passing")
    now = [_activity(state, view)]
    if seconds_left is not None and not pausing:
        minutes, seconds = divmod(max(0, math.ceil(seconds_left)), 60)
        now.append(f"{minutes}:{seconds:02}")
    if text := " ".join(filter(None, now)):
        line.append(("class:urgent" if mine else "class:status", f"| {text} "))
    return line


def _activity(state: State, view: Fields) -> str:
    match state:
        case State.LOBBY if view["seconds_left"] is not None:
            return "Starting in"
        case State.LOBBY:
            return "Type START when ready" if view["you"] == view["host"] else "Waiting to start"
        case State.OVER:
            return "Game over: AGAIN or LEAVE"
        case State.PASSING:
            return f"Pass {view['to_pass']} cards to {_name(view, view['pass_to'])}"
        case _ if view["turn"] is not None:
            return (
                "Your turn" if state is State.YOUR_TURN else f"{_name(view, view['turn'])}'s turn"
            )
    return "Others are passing" if view.get("passing") else ""


def panel(view: Fields, width: int) -> list[Line]:
    """The game as it stands, shown above the status line."""
    if view.get("phase") == "lobby":
        return [[("", f" Players: {', '.join(player['name'] for player in view['players'])}")]]
    draw = _PANELS.get(view.get("game", ""))
    return draw(view, width) if draw and view["phase"] == "playing" else []


def _match(view: Fields, width: int) -> list[Line]:
    substring = view["substring"]
    if substring is None or view["listed"]:
        return []
    line = [("", " Words with "), ("class:center", f" {substring.upper()} "), ("", " ")]
    for word in _last_that_fit(view["found"], width - 20, " "):
        before, _, after = word.partition(substring)
        line += [("", f" {before}"), ("class:lit", substring), ("", after)]
    return [line, *_scores(view)]


def _chain(view: Fields, width: int) -> list[Line]:
    line = [("", " ")]
    for word in _last_that_fit(view["chain"], width - 14, " > "):
        line += [("", word[:-1]), ("class:lit", word[-1]), ("class:faint", " > ")]
    line.append(
        ("class:center", f" {view['letter'].upper()}... " if view["letter"] else " any word ")
    )
    return [line, *_scores(view)]


def _bee(view: Fields, width: int) -> list[Line]:
    a, b, c, d, e, f = (
        f"({letter.upper()})" for letter in view["letters"] if letter != view["center"]
    )
    ahead = next((rank for rank in view["ranks"].items() if rank[1] > view["score"]), None)
    filled = sum(view["score"] >= needed for needed in view["ranks"].values())
    bar = "●" * filled + "○" * (len(view["ranks"]) - filled)
    beside = width >= 60
    latest = ", ".join(_last_that_fit(view["found"], width - (28 if beside else 13), ", "))
    center = ("class:center", f"[{view['center'].upper()}]")
    comb: list[Line] = [
        [("", f"   {a} {b}      ")],
        [("", f" {c} "), center, ("", f" {d}    ")],
        [("", f"   {e} {f}      ")],
    ]
    progress: list[Line] = [
        [("class:lit", bar), ("", f" {view['rank']}")],
        [
            ("", f"{view['score']} of {view['max_score']} points"),
            ("class:faint", f"; {ahead[0]} at {ahead[1]}" if ahead else ""),
        ],
        [("class:faint", f"Found {view['found_count']}: {latest}" if latest else "")],
    ]
    if beside:
        return [left + right for left, right in zip(comb, progress, strict=True)]
    return comb + [[("", " "), *line] for line in progress]


def _hearts(view: Fields, width: int) -> list[Line]:
    table: Line = [("class:faint", " Trick ")]
    for play in view["trick"]:
        style, card = _card(play["card"])
        table.append((style, f" {_name(view, play['seat'])} {card} "))
    hand: Line = [("class:faint", " Hand  ")]
    for card in view["hand"]:
        style, text = _card(card)
        if card in view["legal"]:
            hand.append((f"{style} class:legal", f"[{text}]"))
        else:
            hand.append(("class:faint" if view["legal"] else style, f" {text} "))
    lines = [*_scores(view), *([table] if not view["passing"] else [])]
    if view["to_pass"] or view["legal"]:
        example = (
            " ".join(view["hand"][-view["to_pass"] :]) if view["to_pass"] else view["legal"][0]
        )
        hint = [f"        Type your choice, as in {example.lower()},", " or press Tab."]
        lines += [hand, [("class:faint", part) for part in hint]]
    elif view["hand"]:
        lines.append(hand)
    return lines


_PANELS: dict[str, Callable[[Fields, int], list[Line]]] = {
    "tlm": _match,
    "chain": _chain,
    "bee": _bee,
    "hearts": _hearts,
}


def _scores(view: Fields) -> list[Line]:
    if len(view["players"]) < 2:
        return []
    scored = len(view.get("tricks", [])) == 13  # The totals then include this deal's points.
    pending = [] if scored else view.get("points", [])
    scores = [
        f"{player['name']} {player['score']}"
        + (f" ({pending[seat]:+})" if any(pending[seat : seat + 1]) else "")
        for seat, player in enumerate(view["players"])
    ]
    shown = [*scores[:12], *["..."] * (len(scores) > 12)]
    return [[("class:faint", " Scores"), *(("", f" {score}  ") for score in shown)]]


def _card(card: str) -> tuple[str, str]:
    return ("class:red" if card[-1] in "DH" else "", card[:-1] + _SYMBOLS[card[-1]])


def _name(view: Fields, seat: int) -> str:
    return str(view["players"][seat]["name"])


def _last_that_fit(words: list[str], width: int, separator: str) -> list[str]:
    shown: list[str] = []
    for word in reversed(words):
        if (width := width - len(word) - len(separator)) < 0:
            break
        shown.insert(0, word)
    return shown
