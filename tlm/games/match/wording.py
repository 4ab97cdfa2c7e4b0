"""The text of Three Letter Match's races, and of a solo game's STATE and replay."""

from collections.abc import Sequence

from tlm.games.game import name_of, score_line, signed_points
from tlm.games.guess import held_by
from tlm.games.match import rules
from tlm.games.match.race import Guessed, RaceView, RoundBegan, RoundEnded
from tlm.games.rules import Event, Started
from tlm.messages import Fields, Reply, plural

RULES = """\
Three Letter Match: choose three letters, then find words that contain them in a row.
A dictionary word that contains them earns 1 point, once in a game. Any other word costs 1.
LIST shows the answers and ends the round; those letters cannot be chosen again.
Try SET ate, then SUBMIT late.
In a race everyone gets the same letters, and a word goes to whoever submits it first."""


def reply(event: Guessed, view: RaceView) -> Reply:
    score = view["players"][event.seat]["score"]
    note = "" if event.holder in (None, event.seat) else f" {name_of(event.holder, view)} has it."
    told = rules.verdict_reply(event.word, event.verdict, view["substring"], score, note)
    return Reply(told.text, told.fields | held_by(event.holder, view))


def tell(event: Event, view: RaceView) -> str | None:
    match event:
        case Started():
            return "Game starting! A word goes to whoever finds it first."
        case RoundBegan():
            return _task(view)
        case Guessed(seat, word, verdict):
            name, score = name_of(seat, view), view["players"][seat]["score"]
            if verdict == "valid":
                return f'{name} found "{word}", now {score}.'
            return f"{name} missed, now {score}." if event.points else None
        case RoundEnded(missed):
            unfound = f"Nobody found: {', '.join(missed)}." if missed else "No common word is left!"
            text = f"Round {view['round']} is over." + ("" if "table" in view else f" {unfound}")
            return text if view["phase"] == "over" else f"{text}\n{score_line(view)}"
    return None


def glance(view: RaceView) -> Sequence[str]:
    if view["listed"]:
        return [f"Round {view['round']} is over. The next one is about to begin."]
    return [_task(view), f"Latest finds: {', '.join(view['found'][-20:]) or '(none)'}."]


def recount(event: Event, names: Sequence[str]) -> str | None:
    match event:
        case RoundBegan(substring):
            return f'A round of "{substring}" begins.'
        case Guessed(seat, word, "valid", points):
            return f'{names[seat]} found "{word}": {signed_points(points)}.'
        case Guessed(seat, _, verdict, points):
            return f"{names[seat]} missed ({verdict}): {signed_points(points)}."
        case RoundEnded():
            return "The round is over."
    return None


def _task(view: RaceView) -> str:
    return (
        f"Round {view['round']} of {view['options']['rounds']}:"
        f' SUBMIT words that contain "{view["substring"]}", {view["seconds_left"]:.0f} s left.'
    )


def solo_state(match: rules.SoloMatch, name: str | None) -> Reply:
    """The reply to STATE outside a room. Its view has the same fields as a room's."""
    substring, listed = match.substring, match.substring in match.spent
    found = sorted(word for word in match.scored if substring in word) if substring else []
    if substring is None:
        status = "No substring yet: choose one, as in SET ate."
    elif listed:
        status = f'The round of "{substring}" is over: SET a new substring.'
    else:
        status = f'Substring "{substring}", {plural(len(found), "word")} found.'
    player = {"name": name, "score": match.score, "bot": False, "connected": True}
    view: Fields = {
        "game": "tlm",
        "room": None,
        "seq": match.seq,
        "phase": "playing",
        "players": [player | {"left": False, "place": None}],
        "you": 0,
        "host": 0,
        "turn": None,
        "seconds_left": None,
        **dict.fromkeys(("paused", "chat", "rated", "rematch"), False),
        "watchers": [],
        "winners": [],
        "options": {},
        "substring": substring,
        "listed": listed,
        "found": found,
    }
    return Reply(f"Three Letter Match. {status} Score: {match.score}", {"view": view})


def solo_recount(event: rules.SoloEvent, name: str) -> str:
    match event:
        case rules.Submitted(word, "valid", points):
            return f'{name} found "{word}": {signed_points(points)}.'
        case rules.Submitted(word, verdict, points):
            return f'{name} tried "{word}" ({verdict}): {signed_points(points)}.'
        case rules.SubstringSet(substring):
            return f'{name} chose "{substring}".'
        case rules.Listed(substring):
            return f'{name} listed the answers for "{substring}".'
        case rules.Carried():
            return f"{name} begins on {plural(event.points, 'point')}."
