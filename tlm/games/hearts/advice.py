"""The text of ADVICE. It gives a reason only if the player can check it from the cards."""

from tlm.games.hearts.cards import DECK, SEATS, SUITS, Card, highest, rank, suit
from tlm.games.hearts.events import SeatView
from tlm.games.hearts.levels import LEVELS, points
from tlm.games.rules import Move
from tlm.messages import Reply

_HIGH_SPADES = ("QS", "KS", "AS")


def reply(view: SeatView, move: Move) -> Reply:
    cards = move.text.split()
    reason = _for_pass(view, cards) if move.verb == "PASS" else _for_card(view, cards[0])
    text = f"The hard bot would {move.verb.lower()} {move.text}. {reason or ''}".rstrip()
    return Reply(text, {"cards": cards, "reason": reason})


def _for_pass(view: SeatView, cards: list[Card]) -> str | None:
    kept = [card for card in view["hand"] if card not in cards]
    reasons = []
    if "QS" in cards:
        reasons.append("The queen of spades costs 13 to whoever takes her.")
    elif "QS" not in kept and (high := [card for card in cards if card in _HIGH_SPADES]):
        reasons.append(f"{' and '.join(high)} could take the queen of spades.")
    if voids := [SUITS[s] for s in SUITS if s in map(suit, cards) and s not in map(suit, kept)]:
        reasons.append(f"It leaves you no {' or '.join(voids)}, unless you are passed some.")
    if not reasons and min(map(rank, cards)) >= max(map(rank, kept)):
        reasons.append("They are your highest cards.")
    return " ".join(reasons) or None


def _for_card(view: SeatView, card: Card) -> str | None:
    if len(view["legal"]) == 1:
        return "It is your only legal card."
    trick = [play["card"] for play in view["trick"]]
    if not trick:
        return _for_lead(view, card)
    if suit(card) != suit(trick[0]):
        return _for_discard(view, card, SUITS[suit(trick[0])])
    top = highest(trick)
    if rank(card) < rank(top):
        if card == "QS":
            return f"{top} is higher, so someone else takes the queen of spades."
        is_best = not any(rank(card) < rank(other) < rank(top) for other in view["legal"])
        return f"It is {'your highest card ' * is_best}under {top}, so you do not take this trick."
    worth = points(LEVELS[view["level"]], [*trick, card])
    if len(trick) == SEATS - 1 and worth < 0 and "QC" in (*trick, card):
        return "You play last, so you take the queen of clubs, who counts -10."
    if len(trick) == SEATS - 1 and not worth:
        return "You play last and the trick has no points, so taking it costs nothing."
    ranks = [rank(other) for other in view["legal"]]
    if min(ranks) > rank(top) and rank(card) == max(ranks):
        return f"All your {SUITS[suit(card)]} beat {top}, and this rids you of the highest."
    if min(ranks) == rank(card) and len(trick) < SEATS - 1:
        return f"All your {SUITS[suit(card)]} beat {top}, and the lowest is the easiest to beat."
    return None


def _for_lead(view: SeatView, card: Card) -> str | None:
    seen = {*view["hand"], *(each for trick in view["tricks"] for each in trick["cards"])}
    out = [other for other in DECK if suit(other) == suit(card) and other not in seen]
    if out and rank(out[0]) > rank(card):
        return f"The {SUITS[suit(card)]} that others hold are all higher, so you lose the lead."
    if "QS" in out and rank(card) < rank("QS"):
        return "It is under the queen of spades, and a spade lead may force her out."
    return _if_last(view, card)


def _for_discard(view: SeatView, card: Card, led: str) -> str | None:
    if card == "QS":
        return f"You have no {led}, so whoever takes this trick takes the queen of spades."
    if suit(card) == "H":
        return f"You have no {led}, so whoever takes this trick takes the heart."
    played = [each for trick in view["tricks"] for each in trick["cards"]]
    played += [play["card"] for play in view["trick"]]
    if card in _HIGH_SPADES and "QS" not in (*played, *view["hand"]):
        return f"You have no {led}, and {card} could later take the queen of spades."
    is_highest = rank(card) == max(rank(own) for own in view["hand"] if suit(own) == suit(card))
    if (last := _if_last(view, card)) or not is_highest:
        return last
    own = SUITS[suit(card)]
    return (
        f"With no {led} you cannot take this trick, and this rids you of the highest of your {own}."
    )


def _if_last(view: SeatView, card: Card) -> str | None:
    if sum(suit(other) == suit(card) for other in view["hand"]) > 1:
        return None
    return f"It is the last of your {SUITS[suit(card)]}, so you need not follow when they are led."
