"""The dictionary's adapter: it turns a word file into a set of words.

docs/word-files.md gives six rules. The bytes become text (decoding, workbooks), the text becomes
entries (layouts, tables, jsonlists) and each entry gives its word (entries). Rule 6 is here: what
is skipped is counted, and a file that loses too much is refused.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from tlm.dictionary.bundled import bundled_path
from tlm.dictionary.decoding import Note, Unusable, decode
from tlm.dictionary.entries import MAX_LETTERS, trim, words_in
from tlm.dictionary.jsonlists import NOT_TEXT
from tlm.dictionary.layouts import find_entries
from tlm.dictionary.spelling import fold, quote
from tlm.dictionary.workbooks import SIGNATURES, workbook_entries

MAX_BYTES = 50_000_000  # Some five million words in UTF-8, two million in UTF-16.
MAX_ENTRIES = 5_000_000  # Distinct entries, because a repeated entry takes no more memory.

_REPEATED = "repeated"
_NAME = "a name or abbreviation; --keep-names keeps these"
_PUNCTUATED = "has an apostrophe or hyphen"
_OTHER = "has characters other than a to z"
_FIX = 'put one word, a to z, on each line, or add a column to the path, such as ":1" or ":all"'

Skipped = Mapping[str, Counter[str]]  # Entries, by the reason for skipping them.


class WordFileError(Exception):
    """A word file cannot be used. The message is one line: the file, the cause and the fix."""


@dataclass(frozen=True)
class WordFile:
    """The words of one file, the entries skipped by reason, and the choices made in reading it."""

    path: Path
    words: frozenset[str]
    skipped: Skipped
    notes: Sequence[str]
    respelled: frozenset[str] = frozenset()  # The words that it has only with accents.

    def summary(self) -> list[str]:
        """Lines for the log."""
        total = sum(entries.total() for entries in self.skipped.values())
        lines = [f"{len(self.words):,} loaded, {total:,} skipped", *self.notes]
        for reason, entries in self.skipped.items():
            examples = ", ".join(map(quote, islice(entries, 3)))
            lines.append(f"skipped {entries.total():,} ({reason}): {examples}")
        return [f"{display_path(self.path)}: {line}" for line in lines]


def read_word_file(
    path: Path, *, keep_names: bool = False, block: bool = False, partial: bool = False
) -> WordFile:
    """Read a file of at least one word, or raise WordFileError. The path may end in ":COLUMN".

    The capitalised names in a spell checker's list are dropped, unless `keep_names` or `block` is
    set. `block` also refuses a file that would leave a word unblocked. `partial` accepts a file
    however much of it is skipped.
    """
    notes: dict[str, None] = {}  # A set that keeps its order.
    note: Note = notes.setdefault
    try:
        entries = _read_entries(path, note)
        drop_names = not (keep_names or block) and _is_spell_checkers(entries)
        words, respelled, skipped = _sift(entries, note, drop_names=drop_names)
        if not words:
            raise Unusable(_why_no_words(entries))
        if not partial:
            _check_share(len(words), skipped, block=block)
        if block and not partial:
            _check_all_blocked(entries, words)
    except Unusable as error:
        raise WordFileError(f"Cannot use the word file {display_path(path)}: {error}.") from None
    return WordFile(path, words, skipped, list(notes), respelled)


def display_path(path: Path) -> str:
    """A path that cannot break a line of the log."""
    return str(path) if str(path).isprintable() else ascii(str(path))


def _read_entries(path: Path, note: Note) -> Counter[str]:
    source, column = _split_column(path)
    data = _read_bytes(source)
    if data.startswith(SIGNATURES):
        entries = workbook_entries(data, column, note)
    else:
        entries = find_entries(decode(data, note), source.suffix.lower(), column, note)
    counts: Counter[str] = Counter()
    while batch := list(islice(entries, 10_000)):
        counts.update(batch)
        if len(counts) > MAX_ENTRIES:
            raise Unusable(f"it has over {MAX_ENTRIES:,} different entries; use a shorter list")
    return counts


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
            too_large = os.fstat(file.fileno()).st_size > MAX_BYTES
            if not too_large and len(data := file.read(MAX_BYTES + 1)) <= MAX_BYTES:
                return data
    except FileNotFoundError:
        raise Unusable("it does not exist; check the path") from None
    except IsADirectoryError:
        raise Unusable("it is a folder; name a file inside it") from None
    except OSError as error:
        fix = "check the path and its permissions"
        raise Unusable(f"it cannot be read ({error.strerror}); {fix}") from None
    raise Unusable(f"it is over the limit of {MAX_BYTES // 1_000_000} MB; use a shorter list")


def _is_spell_checkers(entries: Counter[str]) -> bool:
    """Whether this is a list like /usr/share/dict/words, in which a capital marks a proper name."""
    capitalised = [entry for entry in entries if entry[:1].isupper()]
    if len(entries) >= 20_000:
        return 0 < len(capitalised) < len(entries) / 2
    # An excerpt of such a list still pairs each name with its possessive.
    pairs = sum(f"{entry}'s" in entries for entry in capitalised)
    return pairs >= 2 and len(capitalised) < len(entries)


def _sift(
    entries: Counter[str], note: Note, *, drop_names: bool
) -> tuple[frozenset[str], frozenset[str], Skipped]:
    """The words, those of them that come only with accents, and the skipped entries."""
    # Some large lists have ordinary words, such as "Home" and "OF", only with capitals.
    bundled = bundled_path("words") if drop_names else None
    ordinary = set(bundled.read_text("ascii", "replace").split()) if bundled else set()
    plain: set[str] = set()
    accented: set[str] = set()
    skipped: dict[str, Counter[str]] = defaultdict(Counter)
    with_note = ""
    for entry, count in entries.items():
        if not (spellings := words_in(entry)):
            skipped[_why_no_word(entry)][entry] = count
        elif not with_note and "/".join(spellings) != trim(entry):
            with_note = entry
            note(f"ignored the note after the word in entries like {quote(entry)}")
        for spelling in spellings:
            word = fold(spelling)
            if drop_names and not spelling.islower() and word not in ordinary:
                skipped[_NAME][entry] = count
                continue
            if repeats := count - (word not in plain and word not in accented):
                skipped[_REPEATED][entry] = repeats
            # Sharing the entry's string, where they are equal, saves memory.
            (plain if spelling.isascii() else accented).add(entry if entry == word else word)
    respelled = frozenset(accented - plain)
    return respelled.union(plain), respelled, dict(skipped)


def _why_no_word(entry: str) -> str:
    if entry in ("", NOT_TEXT):
        return "empty, or not text"
    if len(entry.split(maxsplit=1)) > 1:
        return "a title or several words"
    if len(entry) > MAX_LETTERS:
        return f"over {MAX_LETTERS} letters"
    return _PUNCTUATED if re.fullmatch(r"[a-z'\u2019-]+", fold(entry)) else _OTHER


def _why_no_words(entries: Counter[str]) -> str:
    if not entries:
        return "it has no words; put one word, a to z, on each line"
    first = next(iter(entries))
    # A very short file can be decoded wrongly, and then looks like another script.
    fix = _FIX if first.isascii() else "use a to z, and save it as UTF-8 with a byte-order mark"
    return f"it holds no usable word (its first entry is {quote(first)}); {fix}"


def _check_share(loaded: int, skipped: Skipped, *, block: bool) -> None:
    """Refuses a file of which over a third is unreadable. It is probably being misread."""
    unread = {why: entries for why, entries in skipped.items() if why not in (_REPEATED, _NAME)}
    # Spell checkers list many possessives, and block lists many disguises such as "c4t".
    for why in (_PUNCTUATED, _OTHER) if block else (_PUNCTUATED,):
        if len(unread.get(why, ())) <= 2 * (loaded + len(skipped.get(_NAME, ()))):
            unread.pop(why, None)
    # A long entry may hide many words, and so may the rows whose cell is empty.
    count = sum(
        1 + len(entry) // MAX_LETTERS if entry else times
        for entries in unread.values()
        for entry, times in entries.items()
    )
    if count > 2 and count > loaded / 2:  # Even the shortest list may have two titles.
        reason = max(unread, key=lambda why: unread[why].total())
        raise Unusable(
            "over a third of it cannot be read, such as "
            f"{quote(next(iter(unread[reason])))} ({reason}); {_FIX}; "
            "python -m tlm words --partial prints the words that can be read"
        )


def _check_all_blocked(entries: Counter[str], words: frozenset[str]) -> None:
    """Refuse a block list with a wildcard, or a word lost to punctuation ("cat, dog" or "cat!")."""
    for entry in entries:
        pieces = (piece.strip(" \"'*.!?:") for piece in re.split("[,;|\t/]", entry))
        missed = [w for piece in pieces for w in words_in(piece) if fold(w) not in words]
        if entry.endswith("*") or any(len(word) > 1 for word in missed):
            raise Unusable(
                f"the entry {quote(entry)} would leave a word unblocked; "
                "put each whole word on a line of its own, or # before the entry"
            )
