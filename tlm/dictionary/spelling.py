"""The one spelling in which words are stored and compared: lower-case a to z."""

import json
import re
import unicodedata

# Unicode treats these as letters in their own right, so decomposing them yields no base letter.
_UNDECOMPOSED = str.maketrans(
    {"æ": "ae", "œ": "oe", "ß": "ss", "ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ŧ": "t"}
    | {"\N{LATIN SMALL LETTER DOTLESS I}": "i"}
)
_ACCENTS_ON_LATIN = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")


def fold(text: str) -> str:
    """Lower-case text and reduce accented Latin letters to their base: "Café" gives "cafe".

    Other scripts keep their accents; digits, spaces and punctuation stay.
    """
    text = text.lower()
    if text.isascii():
        return text
    decomposed = unicodedata.normalize("NFD", text).translate(_UNDECOMPOSED)
    return unicodedata.normalize("NFC", _ACCENTS_ON_LATIN.sub("", decomposed))


def is_word(text: str) -> bool:
    """Whether text is one or more of the letters a to z, and nothing else."""
    return text.isascii() and text.isalpha() and text.islower()


def quote(text: str) -> str:
    """Text from a file, made safe for a log: in quotes, short, and escaped to printable ASCII."""
    return json.dumps(text if len(text) <= 30 else text[:27] + "...")
