"""Rules 2 and 3 of docs/word-files.md: the word in an entry (a line or a cell), and titles."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from tlm.dictionary.decoding import Note
from tlm.dictionary.spelling import fold, is_word, quote

SAMPLE = 1000  # A file's layout is judged from this many lines, and the rest is streamed.
TOP = 10  # Titles and headings are looked for in this many lines.
MAX_LETTERS = 64
_TITLES = ("Word", "Words", "WORD", "WORDS")

MARK = re.compile(r": | [-=\u2013\u2014] | [(\[]|\t")  # Between a word and its note.
CAPITALS = re.compile(r"([A-Z]{2,}) +[^A-Z\d ]")  # "CAT a pet"
_NUMBER_BEFORE = re.compile(r"\(?\d+[.): -]+(\D.*)")  # "10 fox"
_NUMBER_AFTER = re.compile(r"(\S+) +\d[\d.,%]*$")  # "cat 35"
_FIRST_TOKEN = re.compile(r"([^ :]+):? ")
_GROUP = re.compile(r"[^:]*: \w+, ?\w+, ?\w+(,|$)")  # "pets: cat, dog, emu"
_COMMENT = re.compile(r"\s(#|//)")
_BULLET = re.compile(r"^(\(?\d+[.):]|[-*+\u2013]\s|\u2022)\s*(?=\D)")  # "1." or "- "
_QUOTED = re.compile(r"""["'`\u2018\u201c](.*)["'`\u2019\u201d]""")
_UNDERLINE = re.compile(r"[-=_*~]{3,}")


def trim(entry: str) -> str:
    """An entry without its comment, padding, bullet or number, and quotes."""
    if entry.isalpha():
        return entry
    entry = _BULLET.sub("", _COMMENT.split(entry, maxsplit=1)[0].strip(" \t\n,;|"))
    return quoted[1].strip() if (quoted := _QUOTED.fullmatch(entry)) else entry


def words_in(entry: str) -> list[str]:
    """The word that an entry starts with, both words of "grey/gray", or none. Case is kept."""
    if not entry.isalpha() and not _GROUP.match(entry):
        entry = trim(MARK.split(trim(entry), maxsplit=1)[0])
    if len(entry) > MAX_LETTERS or len(fold(entry)) > MAX_LETTERS:  # Folding can add letters.
        return []
    words = entry.split("/")
    # What follows the slash in "cat/s" and "otter/SM" is no word.
    if len(words) > 1 and any(len(w) < 2 or w.isupper() != entry.isupper() for w in words):
        return []
    return words if all(is_word(fold(word)) for word in words) else []


def without_extras(entries: Iterable[str], note: Note, *, named: bool = False) -> Iterator[str]:
    """Strip numbers and notes that only a space separates from the word, as in "cat 35".

    With `named` (the user asked for a column), each entry is cut to its first token.
    """
    entries = _cut_if_most(map(str.strip, entries), _NUMBER_BEFORE, note)
    entries = _cut_if_most(map(trim, entries), _FIRST_TOKEN if named else _NUMBER_AFTER, note)
    return _cut_if_most(entries, CAPITALS, note)


def _cut_if_most(entries: Iterator[str], form: re.Pattern[str], note: Note) -> Iterator[str]:
    """Cut entries down to `form`'s first group, but only if most of them match it.

    If only a few match, they are probably titles such as "Week 1", and stay whole.
    """
    sample = list(islice(entries, SAMPLE))
    matches = [match for entry in sample if (match := form.match(entry))]
    if len(matches) <= len(sample) / 2:
        return chain(sample, entries)
    note(f"read entries like {quote(matches[0].string)} as {quote(matches[0][1])}")
    return (match[1] if (match := form.match(e)) else e for e in chain(sample, entries))


def without_title(entries: Iterator[str], note: Note) -> Iterator[str]:
    """Drop a title that could be mistaken for a word.

    Other titles are skipped later, as phrases.
    """
    opening = list(islice(entries, TOP))
    for top, (first, second) in enumerate(pairwise([*opening, ""])):
        if words_in(first):
            underlined = _UNDERLINE.fullmatch(second)
            stands_out = first[0].isupper() and is_word(second)
            if underlined or first in _TITLES or (stands_out and " " in first):
                note(f"took {quote(first)} as a title")
                del opening[top : top + (2 if underlined else 1)]
            elif stands_out:
                note(f"took {quote(first)} as an entry; if it is a title, put # before it")
            break
    return chain(opening, entries)
