"""What the race says."""

from collections.abc import Sequence

from tlm.games.match import wording
from tlm.games.match.race import Guessed, RoundBegan, RoundEnded
from tlm.games.phrases import name_of, score_line, signed_points
from tlm.games.rules import Event, Started, View
from tlm.messages import Reply

RULES = f"""{wording.RULES}
In a race everyone gets the same letters, and a word goes to whoever submits it first."""


def reply(event: Guessed, view: View) -> Reply:
    score = view["players"][event.seat]["score"]
    return wording.verdict_reply(event.word, event.verdict, view["substring"], score)


def tell(event: Event, view: View) -> str | None:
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
            text = f"Round {view['round']} is over. {unfound}"
            return text if view["phase"] == "over" else f"{text}\n{score_line(view)}"
    return None


def glance(view: View) -> Sequence[str]:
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


def _task(view: View) -> str:
    return (
        f"Round {view['round']} of {view['options']['rounds']}:"
        f' SUBMIT words that contain "{view["substring"]}", {view["seconds_left"]:.0f} s left.'
    )
