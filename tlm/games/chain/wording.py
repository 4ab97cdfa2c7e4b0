"""The text of Word Chain's replies and pushes."""

from collections.abc import Sequence

from tlm.games.chain.rules import QUICK_BONUS, ChainView, Missed, Played, TimedOut, TurnBegan
from tlm.games.game import name_of, signed_points
from tlm.games.guess import by_whom, held_by
from tlm.games.rules import Ended, Event, Started
from tlm.messages import Reply

RULES = """\
Word Chain: take turns. Each word starts with the last letter of the one before, and is new.
A word earns 1 a letter, and 2 more in the first 5 seconds of your turn. First to 50 wins.
A wrong word costs 1 and the turn stays yours. Running out of time costs 2.
While you play, just type your word. Type commands in capitals or with /, as in STATE or /help."""

_ENDINGS = {
    "last player": "Only one player is left.",
    "silence": "Nobody has played for three rounds.",
}


def reply(event: Played | Missed, view: ChainView) -> Reply:
    score = view["players"][event.seat]["score"]
    valid = isinstance(event, Played)
    fields = {"word": event.word, "valid": valid, "points": event.points, "score": score}
    if isinstance(event, Played):
        return Reply(f'"{event.word}" is valid! {_earned(event)}. Score: {score}', fields)
    fault = _fault(event, view) + by_whom(event.holder, view)
    text = f'"{event.word}" {fault}. {signed_points(event.points)}. Score: {score}'
    return Reply(text, fields | {"reason": event.fault} | held_by(event.holder, view))


def tell(event: Event, view: ChainView) -> str | None:
    match event:
        case Started():
            return f"Game starting! {name_of(view['turn'], view)} goes first."
        case TurnBegan():
            return _whose_turn(view)
        case Played():
            return f'{name_of(event.seat, view)} played "{event.word}": {_cost(event, view)}'
        case Missed():
            # A wrong guess can be any text. Showing it to others would get round the chat controls.
            what = f"tried a word that {_fault(event, view)}"
            return f"{name_of(event.seat, view)} {what}: {_cost(event, view)}"
        case TimedOut():
            return f"{name_of(event.seat, view)} ran out of time: {_cost(event, view)}"
        case Ended():
            return _ENDINGS.get(event.reason)
    return None


def glance(view: ChainView) -> Sequence[str]:
    last = f'Last word: "{view["last_word"]}".' if view["last_word"] else "No word yet."
    target = view["options"]["target"]
    goal = f"First to {target} wins."
    if view["options"].get("even"):
        goal = f"It ends once someone has {target}, and all have had as many turns."
    return [f"{last} {goal}", _whose_turn(view)]


def recount(event: Event, names: Sequence[str]) -> str | None:
    match event:
        case Played(seat, word, points):
            return f'{names[seat]} played "{word}": {signed_points(points)}.'
        case Missed(seat, _, points, fault):
            return f"{names[seat]} missed ({fault}): {signed_points(points)}."
        case TimedOut(seat, points):
            return f"{names[seat]} ran out of time: {signed_points(points)}."
    return None


def _whose_turn(view: ChainView) -> str:
    need = f"word must start with '{view['letter']}'" if view["letter"] else "any word will do"
    text = f"{name_of(view['turn'], view)}'s turn ({need}), {view['seconds_left']:.0f} s left."
    return f"{text} Type your word." if view["turn"] == view["you"] else text


def _earned(event: Played) -> str:
    return signed_points(event.points) + (f" ({QUICK_BONUS} for speed)" if event.quick else "")


def _cost(event: Played | Missed | TimedOut, view: ChainView) -> str:
    return f"{signed_points(event.points)}, now {view['players'][event.seat]['score']}."


def _fault(event: Missed, view: ChainView) -> str:
    return {
        "wrong letter": f"does not start with '{view['letter']}'",
        "not in dictionary": "is not in the dictionary",
        "already played": "was already played",
    }[event.fault]
