"""The deck. A card is its name: rank, then suit."""

import re
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from tlm.messages import Refusal, quoted

Card: TypeAlias = str

SEATS = 4
SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
DECK: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)
INDEX = {card: index for index, card in enumerate(DECK)}

_WORD = re.compile("[^ ,]+")
# Both shapes of each symbol. A phone adds U+FE0F to make one an emoji.
_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤", "CDHSCDHS", "\ufe0e\ufe0f")
_SPELLINGS = (
    {card: card for card in DECK}
    | {f"T{suit}": f"10{suit}" for suit in SUITS}
    | {str(number): card for number, card in enumerate(DECK, 1)}
)


def suit(card: Card) -> str:
    return card[-1]


def rank(card: Card) -> int:
    """From 0 for a two to 12 for an ace."""
    return INDEX[card] % len(RANKS)


def in_order(cards: Iterable[Card]) -> list[Card]:
    return sorted(cards, key=INDEX.__getitem__)


def highest(trick: Sequence[Card]) -> Card:
    """The card that takes this trick, as it stands."""
    return max((card for card in trick if suit(card) == suit(trick[0])), key=rank)


def read_cards(typed: str) -> list[Card]:
    cards = []
    for word in _WORD.findall(typed):
        plain = word.translate(_SYMBOLS)
        card = _SPELLINGS.get(plain.upper()) if plain.isascii() else None  # U+017F's capital is S.
        if card is None:
            raise Refusal(
                "bad_card", f"{quoted(word)} is not a card: give its rank, then its suit."
            )
        cards.append(card)
    return cards
