"""Rules of thumb: keep low cards, duck tricks, and shed dangerous cards when you can."""

from random import Random

from tlm.games.game import Search
from tlm.games.hearts.cards import DECK, SEATS, Card, highest, rank, suit
from tlm.games.hearts.events import SeatView
from tlm.games.hearts.levels import LEVELS, points
from tlm.games.rules import Context, Move

QUEEN = rank("QS")


class EasyBot:
    """A bot that passes and plays by the rules of thumb below."""

    def patience(self, view: SeatView, random: Random) -> float | None:
        return random.uniform(0.7, 1.3) if view["to_pass"] or view["legal"] else None

    def search(self, view: SeatView) -> Search[SeatView] | None:
        return None

    def move(self, view: SeatView, context: Context) -> Move | None:
        if view["to_pass"]:
            return Move("PASS", " ".join(choose_pass(view)))
        return Move("PLAY", choose_card(view)) if view["legal"] else None


def _danger(card: Card, view: SeatView, queen_is_out: bool) -> int:
    """How much a card is worth being rid of."""
    if card == "QS":
        return 40
    if suit(card) == "S" and queen_is_out:
        return rank(card) + (15 if rank(card) > QUEEN else -10)  # Low spades guard against QS.
    if LEVELS[view["level"]].queen_of_clubs and suit(card) == "C" and rank(card) >= QUEEN:
        return -20  # These win the queen of clubs.
    return rank(card) + 3 * (suit(card) == "H")


def choose_pass(view: SeatView) -> list[Card]:
    by_danger = sorted(view["hand"], key=lambda card: -_danger(card, view, queen_is_out=True))
    return by_danger[: view["to_pass"]]


def choose_card(view: SeatView) -> Card:
    legal = view["legal"]
    trick = [play["card"] for play in view["trick"]]
    seen = {*trick, *(card for old in view["tricks"] for card in old["cards"])}
    queen_is_out = "QS" not in seen

    def danger(card: Card) -> int:
        return _danger(card, view, queen_is_out)

    if not trick:
        guarding = "QS" in view["hand"]
        # A suit that nobody else holds is sure to win the trick, and all that is discarded on it.
        unseen = set(DECK) - seen - set(view["hand"])
        held_by_others = {suit(card) for card in unseen}
        # QS is no better a lead, unless a higher spade is out to take her.
        risky = "QS" if unseen.isdisjoint(["KS", "AS"]) else None
        leads = [card for card in legal if suit(card) in held_by_others and card != risky] or legal
        return min(leads, key=lambda c: max(danger(c), rank(c)) + 8 * (guarding and suit(c) == "S"))
    if suit(legal[0]) != suit(trick[0]):
        return max(legal, key=danger)
    level = LEVELS[view["level"]]
    winners = [card for card in legal if highest([*trick, card]) == card]
    ducks = [card for card in legal if card not in winners]
    worth = {card: points(level, [*trick, card]) for card in winners}
    last = len(trick) == SEATS - 1
    if prizes := [card for card in winners if worth[card] < 0 and (last or card != "QC")]:
        return max(prizes, key=rank)
    if last and "QS" not in ducks and (free := [card for card in winners if not worth[card]]):
        return max(free, key=danger)
    if ducks:
        return max(ducks, key=danger)
    return min(winners, key=lambda card: (worth[card], -rank(card) if last else rank(card)))
