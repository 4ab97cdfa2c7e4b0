"""The dictionary's adapter: it turns a word file of any encoding or layout into a set of words.

The bytes become text (decoding), the text becomes entries (layouts, tables), and here each entry
becomes a word or is skipped for a stated reason.
"""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tlm.dictionary.decoding import Unusable, decode
from tlm.dictionary.layouts import find_entries
from tlm.dictionary.spelling import fold, is_word, quote

MAX_BYTES = 50_000_000  # Some five million words in UTF-8, two million in UTF-16.

_EXAMPLES = 3
# No list that a person typed is this long, so its capitals mean something.
_SPELL_CHECKER_ENTRIES = 20_000
_QUOTED = re.compile(r"""["'\u2018\u201c](.*)["'\u2019\u201d]""")


class WordFileError(Exception):
    """A word file cannot be used. The message is one line: the file, the cause and the fix."""


@dataclass(frozen=True)
class WordFile:
    """The words of one file, the entries skipped by reason, and the choices made in reading it."""

    path: Path
    words: frozenset[str]
    skipped: Mapping[str, Sequence[str]]
    notes: Sequence[str]
    respelled: frozenset[str] = frozenset()  # The words that it has only with accents.

    def summary(self) -> list[str]:
        """Lines for the log."""
        total = sum(map(len, self.skipped.values()))
        lines = [f"{len(self.words):,} loaded, {total:,} skipped", *self.notes]
        for reason, entries in self.skipped.items():
            examples = ", ".join(map(quote, entries[:_EXAMPLES]))
            lines.append(f"skipped {len(entries):,} ({reason}): {examples}")
        return [f"{display_path(self.path)}: {line}" for line in lines]


def read_word_file(path: Path, *, keep_names: bool = False) -> WordFile:
    """Read a file of at least one word, or raise WordFileError.

    A spell checker's list loses its capitalised names and abbreviations, unless keep_names is set.
    """
    notes: list[str] = []
    try:
        text = decode(_read_bytes(path), notes.append)
        entries = [_trim(entry) for entry in find_entries(text, path.suffix.lower(), notes.append)]
        words, skipped = _sift(entries, drop_names=not keep_names and _capitals_mark_names(entries))
        if not words:
            found = f"its first entry is {quote(entries[0])}" if entries else "it has no entries"
            raise Unusable(f"it holds no usable word ({found}); put one word, a to z, on each line")
    except Unusable as error:
        raise WordFileError(f"Cannot use the word file {display_path(path)}: {error}.") from None
    respelled = {fold(entry) for entry in entries if not entry.isascii()} & words
    respelled.difference_update(map(str.lower, entries) if respelled else ())
    return WordFile(path, frozenset(words), skipped, notes, frozenset(respelled))


def display_path(path: Path) -> str:
    """A path that cannot break a line of the log."""
    return str(path) if str(path).isprintable() else ascii(str(path))


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            # Pipes and devices report no size, so the read is bounded too.
            if os.fstat(file.fileno()).st_size <= MAX_BYTES:
                data = file.read(MAX_BYTES + 1)
                if len(data) <= MAX_BYTES:
                    return data
    except FileNotFoundError:
        raise Unusable("it does not exist; check the path") from None
    except IsADirectoryError:
        raise Unusable("it is a folder; name a file inside it") from None
    except OSError as error:
        raise Unusable(
            f"it cannot be read ({error.strerror}); check the path and its permissions"
        ) from None
    raise Unusable(f"it is over the limit of {MAX_BYTES // 1_000_000} MB; use a shorter list")


def _trim(entry: str) -> str:
    if entry.isalpha():
        return entry
    entry = entry.strip().strip(",;").strip()
    return quoted[1].strip() if (quoted := _QUOTED.fullmatch(entry)) else entry


def _capitals_mark_names(entries: Sequence[str]) -> bool:
    """Whether this is a spell checker's list, like /usr/share/dict/words.

    There "Aaron" is a name. In a list that someone typed, "Apple" and "APPLE" are just words.
    """
    capitalised = [entry for entry in entries if entry != entry.lower()]
    if len(entries) >= _SPELL_CHECKER_ENTRIES:
        return len(capitalised) < len(entries) / 2
    # An excerpt of such a list still pairs each name with its possessive.
    pairs = set(capitalised).intersection(f"{entry}'s" for entry in capitalised)
    return len(pairs) >= 2 and len(capitalised) < len(entries)


def _sift(entries: Sequence[str], *, drop_names: bool) -> tuple[set[str], dict[str, list[str]]]:
    words: set[str] = set()
    skipped: dict[str, list[str]] = {}
    for entry in entries:
        word = fold(entry)
        if not is_word(word):
            reason = _why_no_word(word)
        elif drop_names and not entry.islower():
            reason = "a name or abbreviation; write it in lower case to keep it"
        elif word in words:
            reason = "repeated"
        else:
            words.add(word)
            continue
        skipped.setdefault(reason, []).append(entry)
    return words, skipped


def _why_no_word(text: str) -> str:
    if not text:
        return "empty, or not text"
    if len(text.split()) > 1:
        return "a title or several words"
    if "'" in text or "\u2019" in text:
        return "has an apostrophe"
    return "has characters other than a to z"
