"""The rules of a match of Hearts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import add
from random import Random
from typing import Any, TypeAlias

from tlm.games.hearts import explaining, wording
from tlm.games.hearts.bots import easy
from tlm.games.hearts.cards import DECK, SEATS, Card, highest, in_order, read_cards
from tlm.games.hearts.events import (
    CardInTrick,
    DealResult,
    DealScored,
    Dealt,
    Exchanged,
    HeartsFields,
    Passed,
    Played,
    SeatView,
    TimedOut,
    Trick,
    TrickTaken,
    TurnBegan,
)
from tlm.games.hearts.levels import LEVELS, MOON, after_moon, playable, points
from tlm.games.rules import Context, Event, ExportedMove, Move, OwnFields, Rules, View
from tlm.messages import Fields, Refusal, Reply, plural

TRICKS = 13
# Views share this, so that a patch need not compare one empty list with another.
_EMPTY: list[Any] = []

Hands: TypeAlias = tuple[tuple[Card, ...], ...]


def shuffled(random: Random) -> Hands:
    deck = random.sample(DECK, len(DECK))
    return tuple(tuple(in_order(deck[seat::SEATS])) for seat in range(SEATS))


def dealing(level: int | None, deals_before: int, hands: Hands) -> list[Event]:
    offsets = LEVELS[level].pass_offsets
    offset = offsets[deals_before % len(offsets)]
    dealt = Dealt(level, hands, LEVELS[level].pass_cards if offset else 0, offset)
    if dealt.pass_cards:
        return [dealt]
    return [dealt, TurnBegan(next(seat for seat in range(SEATS) if "2C" in hands[seat]))]


@dataclass
class Deal:
    """Where every card is in one deal: in a hand, a pass or a trick.

    Views share its lists, so those other than `trick` are replaced, never changed.
    """

    level: int | None
    hands: list[list[Card]] = field(default_factory=lambda: [[] for _ in range(SEATS)])
    pass_cards: int = 0
    pass_offset: int = 0
    passes: dict[int, list[Card]] = field(default_factory=dict)
    passing: bool = False
    leader: int = 0
    trick: list[Card] = field(default_factory=list)  # A finished one stays until the next lead.
    plays: list[CardInTrick] = field(default_factory=list)  # The same, with each card's seat.
    tricks: list[Trick] = field(default_factory=list)
    taken: list[Card] = field(default_factory=list)  # The cards of `tricks`.
    points: list[int] = field(default_factory=lambda: [0] * SEATS)

    def to_pass(self, seat: int) -> int:
        return self.pass_cards if self.passing and seat not in self.passes else 0

    def choose_pass(self, seat: int, cards: tuple[Card, ...]) -> None:
        self.passes[seat] = list(cards)
        self.remove(seat, cards)

    def remove(self, seat: int, cards: Sequence[Card]) -> None:
        self.hands[seat] = [card for card in self.hands[seat] if card not in cards]

    def lead(self, seat: int) -> None:
        self.leader, self.trick, self.plays = seat, [], []

    def play(self, seat: int, card: Card) -> None:
        self.remove(seat, [card])
        self.trick.append(card)
        self.plays = [*self.plays, {"seat": seat, "card": card}]

    def take(self, trick: Trick) -> None:
        self.tricks, self.taken = [*self.tricks, trick], self.taken + trick["cards"]
        self.points = self.points.copy()
        self.points[trick["winner"]] += trick["points"]

    def exchange(self) -> None:
        self.passing = False
        self.hands = [in_order([*hand, *self.received(n)]) for n, hand in enumerate(self.hands)]

    def receiver(self, seat: int) -> int | None:
        return (seat + self.pass_offset) % SEATS if self.pass_cards else None

    def received(self, seat: int) -> list[Card]:
        giver = (seat - self.pass_offset) % SEATS
        return _EMPTY if self.passing else self.passes.get(giver, _EMPTY)

    def playable(self, seat: int) -> tuple[list[Card], str]:
        return playable(LEVELS[self.level], self.hands[seat], self.trick, self.taken)

    def taken_by(self, seat: int) -> list[Card]:
        return [card for trick in self.tricks if trick["winner"] == seat for card in trick["cards"]]


class Hearts(Rules):
    """The state machine of one match: a series of deals, each a pass and then 13 tricks."""

    events = (Dealt, Passed, Exchanged, TurnBegan, Played, TimedOut, TrickTaken, DealScored)
    unsent_moves = (Passed, Played)  # The server chooses them when a player's time runs out.
    fresh_starts = (Dealt,)
    views_are_snapshots = True

    def __init__(self, options: Fields) -> None:
        super().__init__(options)
        # Views share this list, so it is replaced, never changed.
        self.results: list[DealResult] = []
        self.deal = Deal(self._next_level())
        self.deals_begun = 0
        self.asked_at = 0.0
        self._briefing = ""
        self._spectators_view: HeartsFields | None = None  # Kept until the next event.

    def rank(self, score: int) -> int:
        return score

    # Deciding.

    def begin(self, seats: int, context: Context) -> Sequence[Event]:
        number = len(self.results)
        # With a seed, every table of a tournament's round gets the same deals.
        random = Random(f"{self.served['seed']} {number}") if self.served else context.random
        return dealing(self._next_level(), number, shuffled(random))

    def _next_level(self) -> int | None:
        if self.options["rules"] == "standard":
            return None
        return int(self.options["level"] or len(self.results) + 1)

    def decide(self, seat: int, move: Move, context: Context) -> Sequence[Event]:
        try:
            if move.verb == "PASS":
                passed = Passed(seat, self._check_pass(seat, move.text))
                return [passed, *self._after_passes({seat: passed.cards})]
            return self._play(seat, self._check_play(seat, move.text))
        except Refusal as refusal:  # Every refusal ends with the legal choices.
            advice = wording.advice(self.view(seat))
            raise Refusal(refusal.code, f"{refusal.text} {advice}") from None

    def _check_pass(self, seat: int, typed: str) -> tuple[Card, ...]:
        hand, wanted = self.deal.hands[seat], self.deal.to_pass(seat)
        if not wanted:
            raise Refusal("no_pass", "You have nothing to pass now.")
        cards = read_cards(typed)
        if missing := [card for card in cards if card not in hand]:
            raise Refusal("card_not_held", f"You do not hold {missing[0]}.")
        if len(cards) != wanted:
            raise Refusal("bad_pass", f"That is {plural(len(cards), 'card')}.")
        if len(set(cards)) != wanted:
            raise Refusal("bad_pass", "That names one card twice.")
        return tuple(in_order(cards))

    def _check_play(self, seat: int, typed: str) -> Card:
        if seat != self.turn:
            raise Refusal("not_your_turn", "It is not your turn to play.")
        cards = read_cards(typed)
        if len(cards) != 1:
            raise Refusal("bad_card", "Play one card at a time.")
        (card,), (legal, rule) = cards, self.deal.playable(seat)
        if card not in self.deal.hands[seat]:
            raise Refusal("card_not_held", f"You do not hold {card}.")
        if card not in legal:
            raise Refusal("illegal_card", f"Not {card}: {rule}.")
        return card

    def _after_passes(self, latest: Mapping[int, tuple[Card, ...]]) -> list[Event]:
        passes = {**self.deal.passes, **latest}
        if len(passes) < SEATS:
            return []
        for seat, cards in passes.items():
            if "2C" in cards:
                return [Exchanged(), TurnBegan((seat + self.deal.pass_offset) % SEATS)]
        return [Exchanged(), TurnBegan(next(s for s in passes if "2C" in self.deal.hands[s]))]

    def _play(self, seat: int, card: Card) -> list[Event]:
        deal, level = self.deal, LEVELS[self.deal.level]
        trick = [*deal.trick, card]
        if len(trick) < SEATS:
            return [Played(seat, card), TurnBegan((seat + 1) % SEATS)]
        winner = (deal.leader + trick.index(highest(trick))) % SEATS
        totals = deal.points.copy()
        # Score all of the winner's cards together, because a queen's points can depend on an
        # earlier trick.
        gained = points(level, deal.taken_by(winner) + trick) - totals[winner]
        events: list[Event] = [Played(seat, card), TrickTaken(winner, gained)]
        if len(deal.tricks) + 1 < TRICKS:
            return events
        totals[winner] += gained
        return events + self._score(totals)

    def _score(self, taken: list[int]) -> list[Event]:
        level = LEVELS[self.deal.level]
        moon = taken.index(MOON) if level.moon and MOON in taken else None
        scored = DealScored(tuple(after_moon(level, taken)), moon)
        scores = list(map(add, self.scores, scored.points))
        if self.deal.level is None:
            over = max(scores) >= self.options["target"]
        else:
            over = self.deal.level == (self.options["level"] or 3)
        # A bot played on for anyone who left, so their seat can still have the lowest total.
        return [scored, self.ending("scored", scores, among=range(SEATS))] if over else [scored]

    def expire(self, context: Context) -> Sequence[Event]:
        deal = self.deal
        if deal.passing:
            late = {
                seat: tuple(in_order(easy.choose_pass(self._own_view(seat))))
                for seat in range(SEATS)
                if deal.to_pass(seat)
            }
            made = [event for s in late for event in (TimedOut(s), Passed(s, late[s]))]
            return [*made, *self._after_passes(late)]
        if self.turn is not None:
            card = easy.choose_card(self._own_view(self.turn))
            return [TimedOut(self.turn), *self._play(self.turn, card)]
        if len(deal.tricks) < TRICKS:  # The pause after a trick is over.
            return [TurnBegan(deal.tricks[-1]["winner"])]
        return self.begin(SEATS, context)

    def _own_view(self, seat: int) -> SeatView:
        return {**self.view(seat), "you": seat}

    def answer(self, viewer: int | None, question: Move, context: Context) -> Reply:
        if viewer is None:
            raise Refusal("watching", "You are only watching, so you have no hand. Try STATE.")
        return wording.hand_reply(self.view(viewer))

    # Applying.

    def apply(self, event: Event, at: float) -> None:
        deal, self._spectators_view = self.deal, None
        match event:
            case Dealt(level, hands, count, offset):
                self.deal = Deal(level, [*map(in_order, hands)], count, offset, passing=count > 0)
                self._briefing = explaining.briefing(
                    level, self.deals_begun, self.options["target"]
                )
                self.deals_begun += 1
                self._ask(None, at)
            case Passed():
                deal.choose_pass(event.seat, event.cards)
            case Exchanged():
                deal.exchange()
            case TurnBegan():
                if len(deal.trick) in (0, SEATS):
                    deal.lead(event.seat)
                self._ask(event.seat, at)
            case Played():
                deal.play(event.seat, event.card)
            case TrickTaken(seat, gained):
                note = explaining.trick_note(deal.level, deal.trick, deal.taken_by(seat))
                cards = deal.trick.copy()
                won = Trick(leader=deal.leader, cards=cards, winner=seat, points=gained, note=note)
                deal.take(won)
                self.turn, self.deadline = None, at + self.options["pace"]
            case DealScored():
                self.results = [*self.results, {"level": deal.level, "points": list(event.points)}]
                self.scores = list(map(add, self.scores, event.points))

    def _ask(self, seat: int | None, at: float) -> None:
        self.turn, self.asked_at, self.deadline = seat, at, at + self.options["seconds"]

    def awaits(self, seat: int) -> bool:
        return seat == self.turn or self.deal.to_pass(seat) > 0

    def waiting_since(self, seat: int) -> float:
        return self.asked_at

    def tally(self, events: Sequence[Event]) -> dict[str, int]:
        scored = next((event for event in events if isinstance(event, DealScored)), None)
        return {"deals": 1, "moons_shot": int(scored.moon is not None)} if scored else {}

    # Showing. Only these methods decide which cards a viewer may see.

    def view(self, viewer: int | None) -> HeartsFields:
        """A seat sees all that a spectator does, and its own cards."""
        deal = self.deal
        self._spectators_view = public = self._spectators_view or self._public_fields()
        if viewer is None:
            return public.copy()
        legal, rule = deal.playable(viewer) if viewer == self.turn else (_EMPTY, "")
        return {
            **public,
            "hand": deal.hands[viewer],
            "legal": legal,
            "why_not": rule if 0 < len(legal) < len(deal.hands[viewer]) else "",
            "to_pass": deal.to_pass(viewer),
            "pass_to": deal.receiver(viewer),
            "passed": deal.passes.get(viewer, _EMPTY),
            "received": deal.received(viewer),
        }

    def _public_fields(self) -> HeartsFields:
        deal = self.deal
        return {
            "level": deal.level,
            "briefing": self._briefing,
            "trick": deal.plays,
            "tricks": deal.tricks,
            "points": deal.points,
            "deals": self.results,
            "passing": [*filter(deal.to_pass, range(SEATS))] if deal.passing else _EMPTY,
            "hand": [],
            "legal": [],
            "why_not": "",
            "to_pass": 0,
            "pass_to": None,
            "passed": [],
            "received": [],
        }

    def censor(self, view: OwnFields, viewer: int | None, context: Context) -> OwnFields:
        return {**view, "trick": [], "tricks": []} if self.is_sealed and viewer is None else view

    def laid_open(self, context: Context) -> Fields:
        scored = len(self.results) == self.deals_begun
        return {
            "points": [0] * SEATS if scored else self.deal.points,
            "hands": [hand.copy() for hand in self.deal.hands],
            "trick": self.view(None)["trick"],
        }

    def redact(self, event: Event, view: View) -> Event:
        """Remove the cards from an event. The viewer's own cards are in the view."""
        match event:
            case Dealt():
                return replace(event, hands=())
            case Passed():
                return replace(event, cards=())
        return event

    @staticmethod
    def export_move(event: Event, sent: bool, over: bool) -> ExportedMove | None:
        verdict = None if sent else "timed out"
        match event:
            case Played():
                return ExportedMove("play", event.card, verdict)
            case Passed():
                # An export may be shared while the game runs, when a pass is still a secret.
                return ExportedMove("pass", " ".join(event.cards) if over else None, verdict)
        return None
