"""Rule 1 of docs/word-files.md: turn the bytes of a word file into text."""

from collections.abc import Callable

from charset_normalizer import from_bytes

Note = Callable[[str], None]  # Records a choice that the reader made, for the log.

# Given every encoding to choose from, the library takes Windows-1252 for Windows-1250.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_DOCUMENTS = ("%pdf", "{\\rtf", "<?xml", "<!doctype", "<html")
_INVISIBLE = "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\xad\x1a"


class Unusable(Exception):
    """Content that is no word list. The message gives the cause and the fix."""


def decode(data: bytes, note: Note) -> str:
    # A word list is not prose, so the library's tests for natural language are turned off.
    match = from_bytes(
        data,
        cp_isolation=_ENCODINGS,
        threshold=100,
        language_threshold=2,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in (text := tidy(str(match))):
        raise Unusable("it is binary data or damaged text; save it as plain text or CSV, in UTF-8")
    if text.lstrip()[:10].lower().startswith(_DOCUMENTS):
        raise Unusable("it is PDF, RTF, HTML or XML; save it as plain text or CSV, in UTF-8")
    if match.encoding != "utf_8":
        note(f"read it in the encoding {match.encoding}")
    return text


def tidy(text: str) -> str:
    """Text with LF for every line end, and without the invisible characters that pasting leaves."""
    for character in _INVISIBLE:
        text = text.replace(character, "")
    for line_end in ("\r\n", *"\r\v\f\x85\u2028\u2029"):
        text = text.replace(line_end, "\n")
    return text.replace("\xa0", " ")
