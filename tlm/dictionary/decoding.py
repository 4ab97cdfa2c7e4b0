"""Turn the bytes of a word file into text, whichever program saved it."""

import codecs
import re
from collections.abc import Callable

Note = Callable[[str], None]
"""Records a choice that the reader made about an ambiguous file, for the log."""


class Unusable(Exception):
    """Content that is no word list. The message gives the cause and the fix."""


_SAVE_AS_TEXT = "save it as plain text or CSV, in UTF-8"
_OTHER_FORMATS = {
    b"PK\x03\x04": "a spreadsheet, document or zip archive (such as xlsx or docx)",
    b"\xd0\xcf\x11\xe0": "an Office file (such as xls or doc)",
    b"%PDF": "a PDF",
    b"{\\rtf": "a rich text (RTF) document",
    b"\x1f\x8b": "compressed with gzip",
}
# UTF-32 comes first because its little-endian mark begins with that of UTF-16.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32",
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_MARKUP = re.compile(r"\s*<(\?xml|!doctype|html)", re.IGNORECASE)
# Left by joining files and pasting from the web: marks, zero widths, soft hyphens, DOS's Ctrl-Z.
_INVISIBLE = re.compile(r"[\ufeff\u200b-\u200f\u2060\xad\x1a]")


def decode(data: bytes, note: Note) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252, less invisible characters."""
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise Unusable(f"it is {kind}, not text; {_SAVE_AS_TEXT}")
    encoding = _wide_encoding(data)
    try:
        text = data.decode(encoding) if encoding else _decode_narrow(data, note)
    except UnicodeDecodeError:
        raise Unusable(f"it is binary data or damaged {encoding}; {_SAVE_AS_TEXT}") from None
    text = _INVISIBLE.sub("", text).rstrip("\0")
    if _CONTROL.search(text):
        raise Unusable(f"it is binary data, not text; {_SAVE_AS_TEXT}")
    if _MARKUP.match(text):
        raise Unusable(f"it is HTML or XML; {_SAVE_AS_TEXT}")
    return text


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows itself by the zero half of every Latin letter.
    sample = data[:4096]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if abs(even - odd) > len(sample) / 4:
        return "UTF-16-BE" if even > odd else "UTF-16-LE"
    return None


def _decode_narrow(data: bytes, note: Note) -> str:
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        note("read the lines that are not UTF-8 as Windows-1252")
        # Line by line, because a file that two editors added to can hold both.
        return "\n".join(map(_decode_line, data.splitlines()))


def _decode_line(line: bytes) -> str:
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.decode("cp1252", "replace")
