"""Views and messages as styled text. Nothing depends on colour alone."""

import math
import re
from collections.abc import Callable, Mapping
from typing import TypeAlias

from tlm.client import layout
from tlm.client.games import GameInfo, is_hosting
from tlm.client.layout import printable, width_of
from tlm.client.state_machine import State
from tlm.messages import Fields, plural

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

MAX_NAME_ROWS = 3  # For a class of 50, so that the panel leaves room for messages.

# By game: the command that starts it, and what to do next.
_FIRST_STEPS = {
    "tlm": ("SET ate", ': then type words with "ate" in them'),
    "bee": ("NEW BEE", "; NEW BEE daily is today's puzzle"),
    "chain": ("NEW CHAIN", ": then BOT and START, or give friends the code"),
    "hearts": ("NEW HEARTS", ": then START to play with three bots"),
}
# The fields of every view. Any other is the game's own.
_ROOM_FIELDS = {
    *("game", "room", "seq", "phase", "players", "you", "host", "turn", "seconds_left", "paused"),
    *("winners", "options", "chat", "rated", "rematch", "watchers", "hosting", "host_away"),
    *("free_seats", "sit", "queued", "rated_seats", "played_for_you", "table", "tournament"),
}
_MARGINS = dict.fromkeys(("reply", "topic", "error"), "Server> ") | {"notice": "      ! "}
_SYMBOLS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
_RED_CARD = re.compile(r"(\b(?:[2-9JQKA]|10)[DH]\b)")


def welcome(games: Mapping[str, GameInfo], width: int) -> list[Line]:
    def prose(text: str) -> list[Line]:
        return [*([("", part)] for part in layout.fit(text, max(20, width - 1))), []]

    steps = {}
    for key, game in games.items():
        command, advice = _FIRST_STEPS.get(key) or (f"NEW {key}".upper(), "")
        steps[printable(command)] = game.title + advice
    if not steps:
        return prose("Welcome to tlm. HELP lists the commands.")
    column = max(map(len, steps)) + 2
    rows: list[Line] = [
        [("bold", f"  {'' if number else command:<{column}}"), ("", part)]
        for command, about in steps.items()
        for number, part in enumerate(layout.fit(about, max(15, width - column - 3)))
    ]
    return [
        *prose("Welcome to tlm. Type one of these to play:"),
        *rows,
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
        for style, text in line:
            if result[-1] and _width(result[-1]) + width_of(text.rstrip()) >= width:
                result.append([])
            result[-1].append((style, printable(text)))
    return result


def message(kind: str, text: str, width: int) -> list[Line]:
    """A reply or a push, wrapped to the screen. A HELP topic's paragraphs are refilled."""
    margin = _MARGINS.get(kind, "      * ")
    lines: list[Line] = []
    for part in layout.fit(text, max(20, width - len(margin) - 1), kind == "topic"):
        pieces = enumerate(_RED_CARD.split(part) if kind != "chat" else [part])
        styled = [("class:red" if n % 2 else f"class:{kind}", piece) for n, piece in pieces]
        lines.append([("class:faint", " " * len(margin) if lines else margin), *styled])
    return lines


def status(state: State, view: Fields, game: GameInfo, seconds_left: float | None) -> Line:
    if state in (State.CONNECTING, State.RECONNECTING):
        return [("class:urgent", f" {state.value.capitalize()}... ")]
    parts = [f"{game.title} {view['room']}" if view["room"] else game.title]
    if table := view.get("table"):
        parts = [game.title, f"Round {table['round']}, table {table['number']}"]
    elif "tournament" in view:
        return _tournament_status(view, game, seconds_left)
    if view["you"] is None:
        parts.append("hosting" if is_hosting(view) else "watching")
    elif state is not State.LOBBY:
        score = view["score"] if view["game"] == "bee" else view["players"][view["you"]]["score"]
        parts.append(f"Score {score}")
    line = [("class:status", f" {' | '.join(parts)} ")]
    mine = state is State.PASSING or (state is State.YOUR_TURN and view["turn"] is not None)
    now = [_activity(state, view, game)]
    if seconds_left is not None and not _is_pausing(view):
        now.append(_clock(seconds_left))
    if text := " ".join(filter(None, now)):
        line.append(("class:urgent" if mine else "class:status", f"| {text} "))
    return line


def _clock(seconds_left: float) -> str:
    minutes, seconds = divmod(max(0, math.ceil(seconds_left)), 60)
    return f"{minutes}:{seconds:02}"


def _tournament_status(view: Fields, game: GameInfo, seconds_left: float | None) -> Line:
    about = view["tournament"]
    match about["phase"]:
        case "lobby":
            now = "Type START when all are in" if about["organising"] else "Waiting to start"
        case "playing":
            running = plural(sum(not table["over"] for table in about["tables"]), "table")
            now = f"Round {about['round']} of {about['rounds']}: {running} playing"
        case "break":
            when = "is paused" if seconds_left is None else f"in {_clock(seconds_left)}"
            now = f"Round {about['round'] + 1} of {about['rounds']} {when}"
        case _:
            now = "Over: STANDINGS or LEAVE"
    return [("class:status", f" {game.title} tournament {about['room']} | {now} ")]


def _is_pausing(view: Fields) -> bool:
    """Whether the clock is timing a pause between tricks or rounds, and not a move."""
    if view["phase"] != "playing":
        return False
    if view["game"] == "hearts":
        return view["turn"] is None and not view["passing"]
    return view["game"] == "tlm" and bool(view["listed"])


def _activity(state: State, view: Fields, game: GameInfo) -> str:
    match state:
        case State.LOBBY if view["seconds_left"] is not None:
            return "Starting in"
        case State.LOBBY if not is_hosting(view):
            return "Waiting to start"
        case State.LOBBY:
            missing = _missing_players(view, game)
            return f"Needs {plural(missing, 'player')}" if missing else "Type START when ready"
        case State.OVER if "table" in view or (view["you"] is None and not is_hosting(view)):
            return "Game over"
        case State.OVER:
            return "Game over: AGAIN or LEAVE"
        case State.PASSING:
            return f"Pass {view['to_pass']} cards to {_name(view, view['pass_to'])}"
        case _ if view["turn"] is not None:
            mine = view["turn"] == view["you"]
            return "Your turn" if mine else f"{_name(view, view['turn'])}'s turn"
    if view["game"] == "hearts" and view["passing"]:
        return "Passing" if view["you"] is None else "Others are passing"
    return ""


def _missing_players(view: Fields, game: GameInfo) -> int:
    return max(0, (1 if game.fills_with_bots else game.min_seats) - len(view["players"]))


def panel(view: Fields, game: GameInfo, width: int, is_queued: bool = False) -> list[Line]:
    """The game as it stands, shown above the status line."""
    if not view:
        return []
    if "tournament" in view and "table" not in view:
        return _tournament(view, width)
    if view["you"] is None and view.get("table", {}).get("sealed"):
        lines = _scores(view, width)
    elif view["phase"] == "lobby":
        lines = _lobby(view, game, width)
    elif view["phase"] == "over":
        lines = _result(view, game, width)
    elif draw := _PANELS.get(view["game"]):
        lines = draw(view, width)
    else:
        lines = _any_game(view, game, width)
    for style, note in _notes(view, game, is_queued):
        lines += [[(style, f" {part}")] for part in layout.fit(note, max(20, width - 2))]
    return lines


def _tournament(view: Fields, width: int) -> list[Line]:
    """Between tables: who has entered or the standings, and what this viewer can do."""
    about, players = view["tournament"], view["players"]
    if any(player["played"] for player in players):
        rows = [
            (f"{player['place']}. " if player["place"] else "")
            + f"{player['name']} {player['score']:g}"
            + ("" if about["phase"] == "over" else _absence(player))
            for player in players
        ]
        lines = _listed("Standings", rows, width, " ")
        if view["you"] is not None:
            lines.append([("class:lit", f" You: {rows[view['you']]}")])
    else:
        names = [player["name"] + _absence(player) for player in players]
        lines = _listed(f"Players {len(names)}:", names or ["nobody yet"], width, ",")
    ways = {
        "lobby": ["START", "KICK name"],
        "playing": ["TOURNAMENT PAUSE, NEXT or END"],
        "break": ["START (now)", "TOURNAMENT PAUSE or END"],
        "over": ["RESULTS file.csv"],
    }[about["phase"]] * about["organising"]
    ways += ["SIT (to play)"] * bool(view["sit"]) + ["STANDINGS"] + ["SAY text"] * view["chat"]
    hints = layout.fit(f"You can: {', '.join(ways)}", max(20, width - 2))
    return lines + [[("class:faint", f" {part}")] for part in hints]


def _lobby(view: Fields, game: GameInfo, width: int) -> list[Line]:
    names = [
        player["name"] + (" (host)" if seat == view["host"] else "") + _absence(player)
        for seat, player in enumerate(view["players"])
    ]
    count = f" {len(names)}/{game.max_seats}" if game.max_seats else ""
    return _listed(f"Players{count}:", names or ["nobody yet"], width, ",")


def _result(view: Fields, game: GameInfo, width: int) -> list[Line]:
    if game.shared:
        return []
    winners = [_name(view, seat) for seat in view["winners"]]
    label = "Winner:" if len(winners) == 1 else "Winners:" if winners else "No winner."
    return _listed(label, winners, width, ",")


def _notes(view: Fields, game: GameInfo, is_queued: bool) -> list[tuple[str, str]]:
    """What this viewer should know, or can do, beside the game itself."""
    notes = []
    if view["phase"] == "playing" and (moves := view.get("played_for_you")):
        shown = [f"{move['move'].upper()} {move['text']}" for move in moves[-4:]]
        earlier = f"{plural(len(moves) - 4, 'move')}, then " if len(moves) > 4 else ""
        notes.append(("class:notice", f"Played for you: {earlier}{', '.join(shown)}"))
    if view["you"] is not None and view["players"][view["you"]].get("covered"):
        notes.append(("class:warning", "The game has stopped waiting for you. Type SIT to go on."))
    if away := view.get("host_away"):
        host = "Someone" if view["host"] is None else _name(view, view["host"])
        who = "You stand" if is_hosting(view) else f"{host} stands"
        notes.append(("class:faint", f"{who} in as host while {away} is away."))
    if view["game"] == "bee" and view["you"] is not None and (day := view["options"].get("date")):
        is_today = view.get("daily_secret")
        more = "ANSWERS (yesterday's)" if is_today else "NEW BEE daily (today's)"
        notes.append(("class:faint", f"Daily of {day}: SHARE, CALENDAR, {more}"))
    if view["you"] is None and is_hosting(view):
        notes.append(("class:faint", f"You host: {', '.join(_controls(view, game))}"))
    elif is_queued:
        notes.append(("class:notice", "You are queued for a seat in the next game."))
    elif sit := view.get("sit"):
        offer = "takes a seat now" if sit == "now" else "queues you for the next game"
        notes.append(("class:notice", f"SIT {offer}."))
    return notes


def _controls(view: Fields, game: GameInfo) -> list[str]:
    if view["phase"] == "lobby":
        first = [] if _missing_players(view, game) else ["START"]
        first += ["BOT"] if game.has_bots and view["free_seats"] else []
    else:
        first = [*(game.host_verbs if view["phase"] == "playing" else ["AGAIN"]), "RESULTS"]
    # CHAT ON is not offered, as the server may allow no chat at all.
    return [*first, "KICK name", *(["SAY text", "CHAT OFF"] if view["chat"] else [])]


def _any_game(view: Fields, game: GameInfo, width: int) -> list[Line]:
    """For a game with no panel of its own: its simple fields, the scores, and how to move."""
    facts: Line = []
    for name, value in view.items():
        items = value if isinstance(value, list) else [value]
        is_simple = all(type(item) in (str, int, float) for item in items)
        if name not in _ROOM_FIELDS and items and is_simple:
            shown = " ".join(_last_that_fit(list(map(str, items)), width - len(name) - 6, " "))
            facts.append(("", f" {name.replace('_', ' ').capitalize()}: {shown or '...'}  "))
    lines = [*([facts] if facts else []), *_scores(view, width)]
    if (move := game.move) and view["you"] is not None and view["turn"] in (None, view["you"]):
        bare = move.example.partition(" ")[2]
        hint = f"{move.name} {move.arguments}: {move.summary}."
        hint += f" Or just type it, as in {bare}." if bare else ""
        lines += [[("class:faint", f" {part}")] for part in layout.fit(hint, max(20, width - 2))]
    return lines


def _match(view: Fields, width: int) -> list[Line]:
    substring = view["substring"]
    if substring is None or view["listed"]:
        return _scores(view, width)
    line = [("", " Words with "), ("class:center", f" {substring.upper()} "), ("", " ")]
    for word in _last_that_fit(view["found"], width - 20, " "):
        before, _, after = word.partition(substring)
        line += [("", f" {before}"), ("class:lit", substring), ("", after)]
    return [line, *_scores(view, width)]


def _chain(view: Fields, width: int) -> list[Line]:
    line = [("", " ")]
    for word in _last_that_fit(view["chain"], width - 14, " > "):
        line += [("", word[:-1]), ("class:lit", word[-1]), ("class:faint", " > ")]
    line.append(
        ("class:center", f" {view['letter'].upper()}... " if view["letter"] else " any word ")
    )
    return [line, *_scores(view, width)]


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
    shares = _scores(view, width) if view["you"] is None else []
    if beside:
        return [left + right for left, right in zip(comb, progress, strict=True)] + shares
    return comb + [[("", " "), *line] for line in progress] + shares


def _hearts(view: Fields, width: int) -> list[Line]:
    table: Line = [("class:faint", " Trick ")]
    for play in view["trick"]:
        style, card = _card(play["card"])
        table.append((style, f" {_name(view, play['seat'])} {card} "))
    if not view["trick"] and view["turn"] is not None:
        leader = "You lead" if view["legal"] else f"{_name(view, view['turn'])} leads"
        table.append(("class:faint", f" {leader}"))
    hand: Line = [("class:faint", " Hand  ")]
    for card in view["hand"]:
        style, text = _card(card)
        if card in view["legal"]:
            hand.append((f"{style} class:legal", f"[{text}]"))
        else:
            hand.append(("class:faint" if view["legal"] else style, f" {text} "))
    lines = [*_scores(view, width), *([table] if not view["passing"] else [])]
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


def _scores(view: Fields, width: int) -> list[Line]:
    """The scores in seat order, or best first for a spectator and in a game without turns."""
    players, you = view["players"], view["you"]
    if len(players) < 2 and you is not None:
        return []
    is_hearts = view["game"] == "hearts"
    # After the last trick, the totals include this deal's points.
    pending = view["points"] if is_hearts and len(view["tricks"]) < 13 else [0] * len(players)
    seats = list(range(len(players)))
    if view["game"] == "tlm" or (you is None and view["game"] in _PANELS):
        sign = 1 if is_hearts else -1
        seats.sort(key=lambda seat: sign * (players[seat]["score"] + pending[seat]))
    scores = [
        f"{players[seat]['name']} {players[seat]['score']}"
        + (f" ({pending[seat]:+})" if pending[seat] else "")
        + _absence(players[seat], "turns skipped" if view["game"] == "chain" else "a bot plays")
        for seat in seats
    ]
    return _listed("Scores", scores, width, " ")


def _absence(player: Fields, covered: str = "a bot plays") -> str:
    if player.get("covered"):
        return f" ({covered})"
    return " (left)" if player["left"] else "" if player["connected"] else " (away)"


def _listed(label: str, items: list[str], width: int, separator: str) -> list[Line]:
    """A label and as many items as fit in a few rows, with a count of the rest."""
    for count in range(len(items), -1, -1):
        shown = items[:count] + ([f"and {len(items) - count} more"] if count < len(items) else [])
        pieces = [f" {item}{separator}" for item in shown[:-1]] + [
            f" {item}" for item in shown[-1:]
        ]
        lines = wrap([[("class:faint", f" {label}"), *(("", piece) for piece in pieces)]], width)
        if len(lines) <= MAX_NAME_ROWS:
            break
    return lines


def _width(line: Line) -> int:
    return sum(width_of(text) for _, text in line)


def _card(card: str) -> tuple[str, str]:
    return ("class:red" if card[-1] in "DH" else "", card[:-1] + _SYMBOLS[card[-1]])


def _name(view: Fields, seat: int) -> str:
    return str(view["players"][seat]["name"])


def _last_that_fit(words: list[str], width: int, separator: str) -> list[str]:
    shown: list[str] = []
    for word in reversed(words):
        if (width := width - width_of(word) - len(separator)) < 0:
            break
        shown.insert(0, word)
    return shown
