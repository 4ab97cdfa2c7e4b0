"""The text of Hearts' replies and pushes. It names a card only if the view contains it."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from tlm.games.game import name_of
from tlm.games.hearts import events
from tlm.games.hearts.cards import SEATS, Card, suit
from tlm.games.hearts.events import HeartsFields, HeartsView
from tlm.games.hearts.levels import LEVELS
from tlm.games.rules import Event, Started
from tlm.messages import Reply, plural

RULES = """\
Hearts: follow suit if you can. The highest card of the suit led takes the trick, and leads.
Each heart counts 1 and the queen of spades 13. The lowest total wins. A match is three deals:
Level I has no other rule. At Level II everyone first passes 2 cards to the next seat.
At Level III hearts cannot be led until a heart or the queen of spades is taken, the queen of clubs
counts -10, and the queens of hearts and spades together count nothing.
With rules=standard, deals go on until someone has 100. You pass 3 cards left, then right, then
across, then none. The two of clubs leads, no points may go on that trick, and hearts are led as at
Level III. Take every heart and the queen of spades to shoot the moon: the others get 26, you none.
Write a card as rank then suit: 2C, 10H, QS, AD. After a game, REVIEW shows your mistakes."""

_MOON = "shot the moon, by taking every heart and the queen of spades! The others get 26."


def reply(event: events.Passed | events.Played, view: HeartsView) -> Reply:
    if isinstance(event, events.Played):
        return Reply(f"You played {event.card}.", {"card": event.card})
    text = f"You passed {_list(event.cards)} to {name_of(view['pass_to'], view)}."
    return Reply(text, {"cards": event.cards})


def hand_reply(view: HeartsFields) -> Reply:
    return Reply(f"{_hand(view)}\n{advice(view)}", {"hand": view["hand"], "legal": view["legal"]})


def advice(view: HeartsFields) -> str:
    """The legal choices."""
    if view["to_pass"]:
        return f"PASS {view['to_pass']} of: {_list(view['hand'])}"
    if view["legal"]:
        return f"PLAY one of: {_list(view['legal'])}"
    if not view["hand"]:
        return "You have no cards now."
    return "Wait for the others to pass." if view["passing"] else "Wait for your turn."


def tell(event: Event, view: HeartsView) -> str | None:
    you = view["you"]
    match event:
        case Started():
            return f"Game starting! In seat order: {', '.join(p['name'] for p in view['players'])}."
        case events.Dealt():
            lines = [f"{_title(view, len(view['deals']) + 1)}. {view['briefing']}"]
            if event.pass_cards:
                lines += _pass_prompt(view)
            elif you not in (None, view["turn"]):
                lines.append(_hand(view))
            return "\n".join(lines)
        case events.Passed(seat) if seat == you:
            return f"You passed {_list(view['passed'])}."
        case events.Passed(seat):
            return f"{name_of(seat, view)} has passed."
        case events.Exchanged() if you is not None and view["pass_to"] is not None:
            giver = name_of((2 * you - view["pass_to"]) % SEATS, view)
            got = f"You received {_list(view['received'])} from {giver}."
            return got if you == view["turn"] else f"{got}\n{_hand(view)}"
        case events.TurnBegan(seat) if seat != you and _is_automatic(seat, view):
            return None  # A bot's card follows at once, so no prompt is needed.
        case events.TurnBegan():
            return "\n".join(_turn_prompt(view))
        case events.Played(seat, card):
            return f"{name_of(seat, view)} played {card}."
        case events.TimedOut(seat):
            return f"{name_of(seat, view)} ran out of time, so a bot makes this move."
        case events.TrickTaken(seat, points):
            took = _taken(view)
            return took if len(view["tricks"]) == 13 or not points else f"{took}\n{_tally(view)}"
        case events.DealScored(points, moon):
            shot = "" if moon is None else f"{name_of(moon, view)} {_MOON}\n"
            added = _by_name((f"{number:+}" for number in points), view)
            name = _title(view, len(view["deals"])).partition(",")[0]
            over = f"{shot}{name} is over: {added}."
            return over if view["phase"] == "over" else f"{over}\n{_tally(view)}"
    return None


def glance(view: HeartsView) -> Sequence[str]:
    if len(view["tricks"]) == 13:
        return ["The next deal is about to begin.", _tally(view)]
    title = _title(view, len(view["deals"]) + 1)
    # Someone who comes back before the first trick may have missed the briefing.
    lines = [f"{title}." + ("" if view["tricks"] else f" {view['briefing']}"), _tally(view)]
    if view["to_pass"]:
        return lines + _pass_prompt(view)
    if view["legal"]:
        return lines + _turn_prompt(view)
    if view["passing"]:
        lines.append(
            f"Still to pass: {', '.join(name_of(seat, view) for seat in view['passing'])}."
        )
    elif view["trick"]:
        lines.append(_trick(view))
    if view["turn"] is not None:
        lines += _turn_prompt(view)
    return lines if view["you"] is None else [*lines, _hand(view)]


def recount(event: Event, names: Sequence[str]) -> str | None:
    match event:
        case events.Dealt(level, hands):
            title = "A new deal" if level is None else LEVELS[level].title
            held = (f"  {name}: {_list(hand)}" for name, hand in zip(names, hands, strict=True))
            return "\n".join([f"{title}.", *held])
        case events.Passed(seat, cards):
            return f"{names[seat]} passed {_list(cards)}."
        case events.Exchanged():
            return "The passes change hands."
        case events.Played(seat, card):
            return f"{names[seat]} played {card}."
        case events.TimedOut(seat):
            return f"{names[seat]} ran out of time, so a bot made the next move."
        case events.TrickTaken(seat, points):
            return f"{names[seat]} took the trick: {plural(points, 'point')}."
        case events.DealScored(points, moon):
            shot = "" if moon is None else f"{names[moon]} {_MOON} "
            taken = (f"{name} {number}" for name, number in zip(names, points, strict=True))
            return f"{shot}The deal is over: {', '.join(taken)}."
    return None


def _title(view: HeartsView, number: int) -> str:
    if view["level"] is None:
        return f"Deal {number}, playing to {view['options']['target']}"
    return LEVELS[view["level"]].title


def _is_automatic(seat: int, view: HeartsView) -> bool:
    return view["players"][seat]["bot"] or view["players"][seat]["covered"]


def _taken(view: HeartsView) -> str:
    trick = view["tricks"][-1]
    return (
        f"{name_of(trick['winner'], view)} takes trick {len(view['tricks'])}:"
        f" {plural(trick['points'], 'point')}" + (f" ({trick['note']})." if trick["note"] else ".")
    )


def last_trick(view: HeartsView) -> Reply:
    if not view["tricks"]:
        return Reply("No trick has been taken in this deal yet.", {"trick": None})
    trick = view["tricks"][-1]
    seats = ((trick["leader"] + place) % SEATS for place in range(SEATS))
    plays = (f"{name_of(s, view)} {card}" for s, card in zip(seats, trick["cards"], strict=True))
    return Reply(f"Last trick: {', '.join(plays)}.\n{_taken(view)}", {"trick": trick})


def _pass_prompt(view: HeartsView) -> list[str]:
    if view["you"] is None:
        return ["The players are choosing cards to pass."]
    return [
        _hand(view),
        f"Choose {view['to_pass']} cards for {name_of(view['pass_to'], view)}, and type"
        f" PASS{' card' * view['to_pass']}. {view['seconds_left']:.0f} s left.",
    ]


def _turn_prompt(view: HeartsView) -> list[str]:
    if view["turn"] != view["you"]:
        return [f"{name_of(view['turn'], view)}'s turn."]
    table = _trick(view) if view["trick"] else "You lead."
    return [f"Your turn, {view['seconds_left']:.0f} s left. {table}", _hand(view), advice(view)]


def _trick(view: HeartsView) -> str:
    plays = (f"{name_of(play['seat'], view)} {play['card']}" for play in view["trick"])
    return f"On the table: {', '.join(plays)}."


def _hand(view: HeartsFields) -> str:
    suits = (_list(cards) for _, cards in groupby(view["hand"], key=suit))
    return f"Your hand: {'   '.join(suits) or '(empty)'}"


def _tally(view: HeartsView) -> str:
    """Each player's running total. After the last trick, the view's scores include this deal."""
    pending = view["points"] if len(view["tricks"]) < 13 else [0] * SEATS
    totals = (player["score"] + now for player, now in zip(view["players"], pending, strict=True))
    return f"Scores: {_by_name(totals, view)}."


def _by_name(numbers: Iterable[object], view: HeartsView) -> str:
    return ", ".join(f"{name_of(seat, view)} {number}" for seat, number in enumerate(numbers))


def _list(cards: Iterable[Card]) -> str:
    return " ".join(cards)
