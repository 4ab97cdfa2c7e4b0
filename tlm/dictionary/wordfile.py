"""The dictionary's adapter: it turns a word file of any encoding or layout into a set of words.

The bytes become text (decoding, workbooks), the text becomes entries (layouts, tables, jsonlists),
and here each entry becomes a word or is skipped for a stated reason.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from tlm.dictionary.bundled import bundled_path
from tlm.dictionary.decoding import Unusable, decode
from tlm.dictionary.entries import MAX_LETTERS, spellings, trim
from tlm.dictionary.layouts import find_entries
from tlm.dictionary.spelling import fold, is_word, quote
from tlm.dictionary.workbooks import SIGNATURES, workbook_entries

MAX_BYTES = 50_000_000  # Some five million words in UTF-8, two million in UTF-16.
MAX_ENTRIES = 5_000_000  # Different ones. A repeated entry takes no more memory.
_MAX_NOTES = 30
_EXAMPLES = 3
# No list that a person typed is this long, so its capitals mean something.
_SPELL_CHECKER_ENTRIES = 20_000

_REPEATED = "repeated"
_NAME = "a name or abbreviation; --keep-names keeps these"
_PUNCTUATED = "has an apostrophe or hyphen"
_PHRASE = "a title or several words"
_OTHER = "has characters other than a to z"
_JOINED_WORDS = re.compile(r"[a-z'\u2019-]+")
# A word that only punctuation keeps from being read, as in "cat, dog", "cat - a pet" or "cat*".
_HIDDEN_WORD = re.compile(r'(?:^|[,;|\t"]) ?\*?([a-z]{3,}+)(?= ?[,;|\t":(/]| - |[*.!?]?$)')


class WordFileError(Exception):
    """A word file cannot be used. The message is one line: the file, the cause and the fix."""


@dataclass(frozen=True)
class WordFile:
    """The words of one file, the entries skipped by reason, and the choices made in reading it."""

    path: Path
    words: frozenset[str]
    skipped: Mapping[str, Counter[str]]
    notes: Sequence[str]
    respelled: frozenset[str] = frozenset()  # The words that it has only with accents.

    def summary(self) -> list[str]:
        """Lines for the log."""
        total = sum(entries.total() for entries in self.skipped.values())
        lines = [f"{len(self.words):,} loaded, {total:,} skipped", *self.notes]
        for reason, entries in self.skipped.items():
            examples = ", ".join(map(quote, islice(entries, _EXAMPLES)))
            lines.append(f"skipped {entries.total():,} ({reason}): {examples}")
        return [f"{display_path(self.path)}: {line}" for line in lines]


def read_word_file(
    path: Path, *, keep_names: bool = False, block: bool = False, partial: bool = False
) -> WordFile:
    """Read a file of at least one word, or raise WordFileError. The path may end in ":COLUMN".

    A spell checker's list loses its names and abbreviations, unless keep_names or block is set.
    block also refuses a file that would leave a word unblocked. partial accepts a file however
    much of it is skipped.
    """
    notes: dict[str, None] = {}  # A set that keeps its order.

    def note(text: str) -> None:
        notes[text if len(notes) < _MAX_NOTES else "made more choices than are listed"] = None

    try:
        source, column = _split_column(path)
        data = _read_bytes(source)
        if data.startswith(SIGNATURES):
            entries = _count(workbook_entries(data, column, note))
        else:
            entries = _count(find_entries(decode(data, note), source.suffix.lower(), column, note))
        drop_names = not (keep_names or block) and _capitals_mark_names(entries)
        words, skipped = _sift(entries, drop_names=drop_names)
        if not words:
            raise Unusable(_why_no_words(entries))
        if block and not partial:
            _check_none_hidden(words, skipped)
        if not partial:
            _check_share(len(words), skipped, block=block)
    except Unusable as error:
        raise WordFileError(f"Cannot use the word file {display_path(path)}: {error}.") from None
    accented = words & {fold(entry) for entry in filter(_is_short, entries) if not entry.isascii()}
    respelled = accented.difference(map(str.lower, entries) if accented else ())
    return WordFile(path, words, skipped, list(notes), respelled)


def display_path(path: Path) -> str:
    """A path that cannot break a line of the log."""
    return str(path) if str(path).isprintable() else ascii(str(path))


def _split_column(path: Path) -> tuple[Path, str | None]:
    """Splits "list.csv:word" at the last colon that follows the name of a file."""
    name = str(path)
    # Unlike Path.exists, this does not raise for a name that is too long or not permitted.
    while name and not os.path.exists(name):  # noqa: PTH110
        name = name.rpartition(":")[0]
    return (Path(name), str(path)[len(name) + 1 :] or None) if name else (path, None)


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


def _count(entries: Iterator[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    while batch := list(islice(entries, 10_000)):
        counts.update(spelling for entry in batch for spelling in spellings(trim(entry)))
        if len(counts) > MAX_ENTRIES:
            raise Unusable(f"it has over {MAX_ENTRIES:,} different entries; use a shorter list")
    return counts


def _capitals_mark_names(entries: Counter[str]) -> bool:
    """Whether this is a spell checker's list, like /usr/share/dict/words.

    There "Aaron" is a name. In a list that someone typed, "Apple" and "APPLE" are just words.
    """
    capitalised = [entry for entry in entries if entry != entry.lower()]
    if not capitalised or len(entries) >= _SPELL_CHECKER_ENTRIES:
        return 0 < len(capitalised) < len(entries) / 2
    # An excerpt of such a list still pairs each name with its possessive.
    pairs = sum(f"{entry}'s" in entries for entry in capitalised)
    return pairs >= 2 and len(capitalised) < len(entries)


def _sift(
    entries: Counter[str], *, drop_names: bool
) -> tuple[frozenset[str], dict[str, Counter[str]]]:
    # Some large lists have ordinary words, such as "Home" and "OF", only with capitals.
    bundled = bundled_path("words") if drop_names else None
    ordinary = set(bundled.read_text("ascii", "replace").split()) if bundled else set()
    words: set[str] = set()
    skipped: dict[str, Counter[str]] = defaultdict(Counter)
    for entry, count in entries.items():
        word = fold(entry) if _is_short(entry) else ""
        if not is_word(word):
            skipped[_why_no_word(entry, word)][entry] = count
        elif drop_names and not entry.islower() and word not in ordinary:
            skipped[_NAME][entry] = count
        else:
            if repeats := count - (word not in words):
                skipped[_REPEATED][entry] = repeats
            words.add(entry if entry == word else word)  # One string serves both tables.
    return frozenset(words), dict(skipped)


def _is_short(entry: str) -> bool:
    return len(entry) <= MAX_LETTERS


def _why_no_word(entry: str, folded: str) -> str:
    if not entry:
        return "empty, or not text"
    if len(entry.split(maxsplit=1)) > 1:
        return _PHRASE
    if not _is_short(entry):
        return f"over {MAX_LETTERS} letters"
    return _PUNCTUATED if _JOINED_WORDS.fullmatch(folded) and folded.strip("-") else _OTHER


def _why_no_words(entries: Counter[str]) -> str:
    if not entries:
        return "it has no words; put one word, a to z, on each line"
    first = next(filter(None, entries), "")
    return f"it holds no usable word (its first entry is {quote(first)}); {_fix(first)}"


def _check_share(loaded: int, skipped: Mapping[str, Counter[str]], *, block: bool) -> None:
    """Refuses a file of which over a third is unreadable. It is probably being misread."""
    expected = {_REPEATED, _NAME}
    # Spell checkers list many possessives, and block lists many disguises such as "c4t".
    for why in (_PUNCTUATED, _OTHER) if block else (_PUNCTUATED,):
        if len(skipped.get(why, ())) <= 2 * (loaded + len(skipped.get(_NAME, ()))):
            expected.add(why)
    unread = {why: entries for why, entries in skipped.items() if why not in expected}
    # A title that is repeated counts once, but each row that lacks a word counts.
    count = sum(len(entries) + max(entries[""] - 1, 0) for entries in unread.values())
    if count > 2 and count > loaded / 2:  # Even the shortest list may have two titles.
        reason = max(unread, key=lambda why: unread[why].total())
        example = next(iter(unread[reason]))
        raise Unusable(
            f"only {loaded:,} of {loaded + count:,} entries are words, and the rest are like "
            f"{quote(example)} ({reason}); {_fix(example)}; "
            "python -m tlm words --partial prints the words that can be read"
        )


def _check_none_hidden(words: frozenset[str], skipped: Mapping[str, Counter[str]]) -> None:
    for entry in (*skipped.get(_PHRASE, ()), *skipped.get(_OTHER, ())):
        for match in _HIDDEN_WORD.finditer(entry.lower()):
            if match[1] not in words or entry.endswith("*"):
                raise Unusable(
                    f"the entry {quote(entry)} would block nothing; "
                    "put each whole word on a line of its own, or # before the entry"
                )


def _fix(example: str) -> str:
    if not example.isascii():
        return "use words in the letters a to z, and save it as UTF-8 with a byte-order mark"
    if len(example.split(maxsplit=1)) > 1:
        return 'add ":1" to the path to take the first word of each line, or ":all" for every word'
    return 'put one word, a to z, on each line, or name the column, as by adding ":2" to the path'
