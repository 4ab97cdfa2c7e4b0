"""What Three Letter Match says."""

from tlm.dictionary.lexicon import Dictionary
from tlm.games.match.scoring import POINTS, Verdict
from tlm.games.match.solo import Carried, Listed, SoloEvent, SoloMatch, Submitted, SubstringSet
from tlm.games.phrases import signed_points
from tlm.messages import Fields, Reply, plural

RULES = """\
Three Letter Match: choose three letters, then find words that contain them in a row.
A dictionary word that contains them earns 1 point, once in a game. Any other word costs 1.
LIST shows the answers and ends the round; those letters cannot be chosen again.
Try SET ate, then SUBMIT late."""

_VERDICTS: dict[Verdict, str] = {
    "valid": "is valid! +1 point.",
    "missing substring": 'does not contain "{}". -1 point.',
    "not in dictionary": "is not in the dictionary. -1 point.",
    "already submitted": "was already submitted. No points.",
}


def verdict_reply(word: str, verdict: Verdict, substring: str | None, score: int) -> Reply:
    fields = {"word": word, "valid": verdict == "valid", "points": POINTS[verdict], "score": score}
    said = _VERDICTS[verdict]
    if verdict != "valid":
        fields["reason"], said = verdict, said.format(substring)
    return Reply(f'"{word}" {said} Score: {score}', fields)


def list_reply(substring: str, dictionary: Dictionary) -> Reply:
    words = dictionary.containing(substring)
    listing = ", ".join(words) or "(none)"
    return Reply(f'Words containing "{substring}": {listing}', {"words": words})


def solo_reply(event: SoloEvent, game: SoloMatch, dictionary: Dictionary) -> Reply:
    if isinstance(event, Submitted):
        return verdict_reply(event.word, event.verdict, game.substring, game.score)
    if isinstance(event, Listed):
        return list_reply(event.substring, dictionary)
    return Reply(f'Substring set to "{event.substring}"', {"substring": event.substring})


def solo_glance(view: Fields) -> str:
    if view["substring"] is None:
        status = "No substring yet: choose one, as in SET ate."
    elif view["listed"]:
        status = f'The round of "{view["substring"]}" is over: SET a new substring.'
    else:
        status = f'Substring "{view["substring"]}", {plural(len(view["found"]), "word")} found.'
    return f"Three Letter Match. {status} Score: {view['players'][0]['score']}"


def solo_recount(event: SoloEvent | Carried, name: str) -> str:
    match event:
        case Submitted(word, "valid", points):
            return f'{name} found "{word}": {signed_points(points)}.'
        case Submitted(word, verdict, points):
            return f'{name} tried "{word}" ({verdict}): {signed_points(points)}.'
        case SubstringSet(substring):
            return f'{name} chose "{substring}".'
        case Listed(substring):
            return f'{name} listed the answers for "{substring}".'
        case Carried():
            return f"{name} begins on {plural(event.points, 'point')}."
