"""One deal of 13 tricks: where every card is."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tlm.games.hearts.cards import SEATS, Card, in_order
from tlm.games.hearts.events import Dealt
from tlm.games.hearts.levels import LEVELS, playable


class Trick(NamedTuple):
    leader: int
    cards: tuple[Card, ...]
    winner: int
    points: int


@dataclass
class Deal:
    level: int | None
    hands: list[list[Card]] = field(default_factory=lambda: [[] for _ in range(SEATS)])
    pass_cards: int = 0
    pass_offset: int = 0
    passes: dict[int, tuple[Card, ...]] = field(default_factory=dict)
    passing: bool = False
    leader: int = 0
    trick: list[Card] = field(default_factory=list)  # A finished one stays until the next lead.
    tricks: list[Trick] = field(default_factory=list)

    @classmethod
    def of(cls, dealt: Dealt) -> "Deal":
        hands = [in_order(hand) for hand in dealt.hands]
        passing = dealt.pass_cards > 0
        return cls(dealt.level, hands, dealt.pass_cards, dealt.pass_offset, passing=passing)

    def to_pass(self, seat: int) -> int:
        return self.pass_cards if self.passing and seat not in self.passes else 0

    def choose_pass(self, seat: int, cards: tuple[Card, ...]) -> None:
        self.passes[seat] = cards
        self.hands[seat] = [card for card in self.hands[seat] if card not in cards]

    def exchange(self) -> None:
        self.passing = False
        self.hands = [in_order([*hand, *self.received(n)]) for n, hand in enumerate(self.hands)]

    def received(self, seat: int) -> tuple[Card, ...]:
        return () if self.passing else self.passes.get((seat - self.pass_offset) % SEATS, ())

    def playable(self, seat: int) -> tuple[list[Card], str]:
        taken = [card for trick in self.tricks for card in trick.cards]
        return playable(LEVELS[self.level], self.hands[seat], self.trick, taken)

    def taken_by(self, seat: int) -> list[Card]:
        return [card for trick in self.tricks if trick.winner == seat for card in trick.cards]

    @property
    def points(self) -> list[int]:
        points = [0] * SEATS
        for trick in self.tricks:
            points[trick.winner] += trick.points
        return points
