"""What Spelling Bee says."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence

from tlm.games.bee.events import BeeFields, BeeView, Found, Missed, PuzzleSet, Revealed
from tlm.games.bee.scoring import is_pangram, rank
from tlm.games.game import name_of, signed_points
from tlm.games.rules import NO_SEAT, Event
from tlm.messages import Notice, Reply, plural

RULES = """\
Spelling Bee: make words of 4 or more letters from the seven given. Letters may repeat.
Every word uses the centre letter, which is shown in brackets. Nothing is ever deducted.
Four letters earn 1, longer words 1 a letter, and a pangram (all seven letters) 7 more.
Just type your word. Type commands in capitals or with /, as in HINTS or /help."""

WIDTH = 76


def reply(event: Found | Missed | Revealed, view: BeeView) -> Reply:
    if isinstance(event, Revealed):
        return Reply(f"{_answers(view)}\nThe game is over.", {"answers": view["answers"]})
    fields = {"word": event.word, "points": event.points, "score": view["score"]}
    if isinstance(event, Missed):
        text = f'"{event.word}" does not count: {event.reason}. Score: {view["score"]}'
        return Reply(text, fields | {"valid": False, "pangram": False, "reason": event.reason})
    text = (
        f'"{event.word}" is {"a pangram" if event.pangram else "valid"}!'
        f" {signed_points(event.points)}.{_promotion(event, view)} Score: {view['score']}"
    )
    return Reply(text, fields | {"valid": True, "pangram": event.pangram, "rank": view["rank"]})


def tell(event: Event, view: BeeView) -> str | None:
    match event:
        case PuzzleSet():
            return "\n".join(glance(view))
        case Found(seat, word, points, pangram):
            kind = "pangram" if pangram else "word"
            what = f'the {kind} "{word}"' if word else f"a {kind}"
            return (
                f"{name_of(seat, view)} found {what}: {signed_points(points)}."
                f"{_promotion(event, view)} Score: {view['score']}"
            )
        case Revealed(seat):
            return f"{name_of(seat, view)} revealed the answers.\n{_answers(view)}"
    return None


def glance(view: BeeView) -> Sequence[str]:
    day = f"The daily puzzle of {view['options']['date']}. " if view["options"]["date"] else ""
    lines = [day + _letters(view["letters"], view["center"])]
    if view["you"] is not None and not view["found"]:
        lines.append(
            f"Type words of 4 or more letters that use {view['center'].upper()}. Stuck? HINTS."
        )
    return [*lines, _progress(view)]


def recount(event: Event, names: Sequence[str]) -> str | None:
    match event:
        case PuzzleSet(letters, center):
            return _letters(letters, center)
        case Found(seat, word, points, pangram):
            kind = "the pangram " if pangram else ""
            return f'{names[seat]} found {kind}"{word}": {signed_points(points)}.'
        case Missed(seat, _, reason):
            return f"{names[seat]} missed ({reason})."
        case Revealed(seat):
            return f"{'The host' if seat == NO_SEAT else names[seat]} revealed the answers."
    return None


def shuffled(letters: list[str], view: BeeFields) -> Reply:
    return Reply(_letters(letters, view["center"]), {"letters": letters, "center": view["center"]})


def found(view: BeeFields) -> Reply:
    words = sorted(view["found"])
    return Reply("\n".join([*_wrapped("Found:", words), _progress(view)]), {"found": words})


def hints(left: Sequence[str]) -> Reply:
    grid: dict[str, Counter[int]] = {}
    for word in left:
        grid.setdefault(word[0], Counter())[len(word)] += 1
    starts = Counter(word[:2] for word in left)
    pangrams = sum(map(is_pangram, left))
    lengths = sorted({len(word) for word in left})
    lines = ["Length" + "".join(f"{length:>4}" for length in lengths)] if left else []
    for letter, row in grid.items():
        lines.append(f"{letter.upper():>6}" + "".join(f"{row[n] or '-':>4}" for n in lengths))
    if left:
        lines += _wrapped("Starts:", (f"{start.upper()}-{n}" for start, n in starts.items()))
    lines.append(f"Left: {plural(len(left), 'common word')}, {plural(pangrams, 'pangram')}.")
    fields = {"left": len(left), "pangrams": pangrams, "grid": grid, "starts": starts}
    return Reply("\n".join(lines), fields)


def pangram_notice(word: str, score: int, veiled_until: float) -> Notice:
    text = "Pangram '{}' found in game {{game}} (new total score: {})"
    fields = {"word": word, "score": score}
    return Notice(
        "bee.pangram", text.format(word, score), fields, text.format("???", score), veiled_until
    )


def _letters(letters: Iterable[str], center: str) -> str:
    outer = [letter.upper() for letter in letters if letter != center]
    return f"Letters: {' '.join([*outer[:3], f'[{center.upper()}]', *outer[3:]])}"


def _progress(view: BeeFields) -> str:
    words = plural(view["found_count"], "word")
    ahead = next((item for item in view["ranks"].items() if item[1] > view["score"]), None)
    return f"Score: {view['score']} of {view['max_score']}, from {words}. Rank: {view['rank']}" + (
        f" ({ahead[0]} at {ahead[1]})." if ahead else "!"
    )


def _promotion(event: Found, view: BeeView) -> str:
    before = rank(view["score"] - event.points, view["max_score"])
    return "" if before == view["rank"] else f" New rank: {view['rank']}!"


def _answers(view: BeeView) -> str:
    missed = [word for word in view["answers"] if word not in view["found"]]
    pangrams = [word for word in view["answers"] if is_pangram(word)]
    return "\n".join([*_wrapped("Pangrams:", pangrams), *_wrapped("Not found:", missed)])


def _wrapped(label: str, words: Iterable[str]) -> list[str]:
    text = f"{label} {', '.join(words) or '(none)'}"
    return textwrap.wrap(text, WIDTH, subsequent_indent="  ", break_on_hyphens=False)
