"""Turn the bytes of a word file into text, whichever program saved it."""

import re
from collections.abc import Callable

from charset_normalizer import from_bytes

Note = Callable[[str], None]
"""Records a choice that the reader made about a file, for the log."""


class Unusable(Exception):
    """Content that is no word list. The message gives the cause and the fix."""


# Given every encoding to choose from, the library takes Windows-1252 for Windows-1250.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_SAVE_AS_TEXT = "save it as plain text or CSV, in UTF-8"
_OTHER_FORMATS = {
    "a PDF": re.compile(rb"%PDF"),
    "a rich text (RTF) document": re.compile(rb"\{\\rtf"),
    "compressed with gzip": re.compile(rb"\x1f\x8b"),
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_MARKUP = re.compile(r"\s*<(\?xml|!doctype|html)", re.IGNORECASE)
# Left by joining files and pasting from the web: marks, zero widths, soft hyphens, DOS's Ctrl-Z.
_INVISIBLE = "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\xad\x1a"


def decode(data: bytes, note: Note) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252."""
    for kind, signature in _OTHER_FORMATS.items():
        if signature.match(data):
            raise Unusable(f"it is {kind}, not text; {_SAVE_AS_TEXT}")
    # A word list is not prose, so the library's tests for natural language are turned off.
    match = from_bytes(
        data,
        cp_isolation=_ENCODINGS,
        threshold=100,
        language_threshold=2,
        preemptive_behaviour=False,
    ).best()
    if match is None or _CONTROL.search(text := str(match).rstrip("\0")):
        raise Unusable(f"it is binary data or damaged text; {_SAVE_AS_TEXT}")
    if match.encoding != "utf_8":
        note(f"read it in the encoding {match.encoding}")
    text = tidy(text)
    if _MARKUP.match(text):
        raise Unusable(f"it is HTML or XML; {_SAVE_AS_TEXT}")
    return text


def tidy(text: str) -> str:
    """Text with LF for every line end, plain spaces and no invisible characters."""
    for character in _INVISIBLE:
        text = text.replace(character, "")
    for line_end in ("\r\n", *"\r\v\f\x85\u2028\u2029"):
        text = text.replace(line_end, "\n")
    return text.replace("\xa0", " ")
