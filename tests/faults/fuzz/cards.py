"""Cards are read exactly as a second reader, written from the manual, reads them."""

import re

from tests.faults.fuzz import is_plain
from tlm.games.hearts.cards import read_cards
from tlm.messages import Refusal

_SUITS = {"C": "Cc♣♧", "D": "Dd♦♢", "H": "Hh♥♡", "S": "Ss♠♤"}
_RANKS = [*map(str, range(2, 11)), *"JQKA"]

SEEDS = [b"2C 10h,TH", "Q♠\ufe0f, a♡".encode(), b"1 52 53 0", b"QS AH 07"]
# Among them, characters that change into others with their case, and digits that are not ASCII.
TOKENS = [c.encode() for c in "♣♧♦♢♥♡♠♤\ufe0e\ufe0f\xdf\u017f\u212a\xb2\u0663\uff12"] + [b"10"]


def check(data: bytes) -> None:
    typed = data.decode(errors="replace")
    expected = [_card(word) for word in typed.replace(",", " ").split(" ") if word]
    try:
        cards = read_cards(typed)
    except Refusal as refusal:
        assert None in expected, expected
        assert refusal.code == "bad_card" and is_plain(refusal.text), refusal.text
    else:
        assert cards == expected
        assert read_cards(" ".join(cards)) == cards


def _card(word: str) -> str | None:
    word = word.replace("\ufe0e", "").replace("\ufe0f", "")  # They only choose a symbol's look.
    if re.fullmatch("[1-9][0-9]?", word) and int(word) <= 52:
        suit, rank = divmod(int(word) - 1, 13)
        return _RANKS[rank] + "CDHS"[suit]
    if named := re.fullmatch("([2-9TJQKAtjqka]|10)(.)", word):
        rank = named[1].upper().replace("T", "10")
        return next((rank + suit for suit in _SUITS if named[2] in _SUITS[suit]), None)
    return None
