"""Sets of cards as integers, for speed. Bit n is card n of the deck.

A single card is a set of one, and within a suit the higher card is the greater number.
"""

from collections.abc import Iterable
from typing import TypeAlias

from tlm.games.hearts.cards import DECK, INDEX, SUITS, Card, suit

Mask: TypeAlias = int


def mask_of(cards: Iterable[Card]) -> Mask:
    return sum(1 << INDEX[card] for card in cards)


def cards_of(mask: Mask) -> list[Card]:
    return [card for index, card in enumerate(DECK) if mask >> index & 1]


def singles(mask: Mask) -> list[Mask]:
    cards = []
    while mask:
        cards.append(mask & -mask)
        mask &= mask - 1
    return cards


def lowest(mask: Mask) -> Mask:
    return mask & -mask


def highest(mask: Mask) -> Mask:
    return 1 << mask.bit_length() >> 1


SUIT_MASKS = tuple(mask_of(card for card in DECK if suit(card) == name) for name in SUITS)
CLUBS, DIAMONDS, HEARTS, SPADES = SUIT_MASKS
SUIT_OF = {card: whole for whole in SUIT_MASKS for card in singles(whole)}
ALL = mask_of(DECK)
TWO_OF_CLUBS, QC, QH, QS = singles(mask_of(["2C", "QC", "QH", "QS"]))
PENALTIES = HEARTS | QS
