"""The text of Spelling Bee's replies and pushes."""

import textwrap
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from tlm.games.bee.events import BeeFields, BeeView, Found, Missed, PuzzleSet, Revealed
from tlm.games.bee.scoring import SHORTEST, is_pangram, rank
from tlm.games.game import name_of, signed_points
from tlm.games.guess import by_whom, held_by
from tlm.games.rules import NO_SEAT, Ended, Event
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
        text = f'"{event.word}" {_fault(event, view)}. Score: {view["score"]}'
        fields |= {"valid": False, "pangram": False, "reason": event.reason}
        return Reply(text, fields | held_by(event.holder, view))
    is_late = view["options"]["date"] and not view["daily_secret"]
    note = " That day is over, so this does not count for TOP." if is_late else ""
    text = (
        f'"{event.word}" is {"a pangram" if event.pangram else "valid"}!'
        f" {signed_points(event.points)}.{_promotion(event, view)}{note} Score: {view['score']}"
    )
    return Reply(text, fields | {"valid": True, "pangram": event.pangram, "rank": view["rank"]})


def _fault(event: Missed, view: BeeView) -> str:
    strays = [
        letter.upper() for letter in dict.fromkeys(event.word) if letter not in view["letters"]
    ]
    match event.reason:
        case "too short":
            return f"is too short: a word has {SHORTEST} letters or more"
        case "missing center":
            return f"does not use the centre letter, {view['center'].upper()}"
        case "bad letters" if len(strays) == 1:
            return f"uses {strays[0]}, which is not in this puzzle"
        case "bad letters":
            return f"uses {', '.join(strays[:-1])} and {strays[-1]}, which are not in this puzzle"
        case "not in dictionary":
            return "is not in the dictionary"
        case "already found":
            return f"was already found{by_whom(event.holder, view)}"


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
        case Ended(reason="time"):
            return "Time is up." + (f"\n{_answers(view)}" if view["answers"] else "")
    return None


def glance(view: BeeView) -> Sequence[str]:
    day = f"The daily puzzle of {view['options']['date']}. " if view["options"]["date"] else ""
    lines = [day + letters_line(view["letters"], view["center"])]
    if view["you"] is not None and not view["found"]:
        lines.append(
            f"Type words of 4 or more letters that use {view['center'].upper()}. Stuck? HINTS."
        )
    clock = "" if view["seconds_left"] is None else f" {view['seconds_left']:.0f} s left."
    return [*lines, _progress(view) + clock]


def summary(view: BeeView) -> Sequence[str]:
    """What STATE shows of a game that is over."""
    words = found_and_missed(view["answers"], view["found"]) if view["answers"] else []
    return [glance(view)[0], *words]


def recount(event: Event, names: Sequence[str]) -> str | None:
    match event:
        case PuzzleSet(letters, center):
            return letters_line(letters, center)
        case Found(seat, word, points, pangram):
            kind = "the pangram " if pangram else ""
            return f'{names[seat]} found {kind}"{word}": {signed_points(points)}.'
        case Missed(seat, _, reason):
            return f"{names[seat]} missed ({reason})."
        case Revealed(seat):
            return f"{'The host' if seat == NO_SEAT else names[seat]} revealed the answers."
    return None


def shuffled(letters: list[str], view: BeeFields) -> Reply:
    return Reply(
        letters_line(letters, view["center"]), {"letters": letters, "center": view["center"]}
    )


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


def letters_line(letters: Iterable[str], center: str) -> str:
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
    return "\n".join(found_and_missed(view["answers"], view["found"]))


def found_and_missed(answers: Sequence[str], found: Collection[str]) -> list[str]:
    return [
        *_wrapped("Pangrams:", filter(is_pangram, answers)),
        *_wrapped("Found:", sorted(found)),
        *_wrapped("Not found:", (word for word in answers if word not in found)),
    ]


def _wrapped(label: str, words: Iterable[str]) -> list[str]:
    text = f"{label} {', '.join(words) or '(none)'}"
    return textwrap.wrap(text, WIDTH, subsequent_indent="  ", break_on_hyphens=False)
