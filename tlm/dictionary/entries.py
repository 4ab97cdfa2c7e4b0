"""Find the word in an entry, which is one line of a list or one cell of a table."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TypeVar

from tlm.dictionary.decoding import Note, Unusable
from tlm.dictionary.spelling import fold, is_word, quote

T = TypeVar("T")

SAMPLE = 1000  # A file's layout is judged from this many lines, and the rest is streamed.
MAX_LETTERS = 64

_BULLET = re.compile(r"(\(?\d++[.):]|\d++ +-|[-*+\u2013\u2022])\s*+(?=\S)(?<![-*+\u2013])")
_QUOTED = re.compile(r"""(["'`\u2018\u201c]|\*\*)(.*)(["'`\u2019\u201d]|\*\*)""")
_NUMBERED = re.compile(r"\d++ ++(?:- )?(?=\D)")
# What starts a count or a definition: "cat 35", "cat: a pet", "cat - a pet", "cat (n)", "cat n."
_MARK = re.compile(
    r"[:=(\[]| ([-\u2013\u2014]>? |/\S|\d++(?![.)] ?[^\W\d])|(n|v|ad[jv]|prep|pron|conj|det)\.)"
)
_LABEL = re.compile(r"[^:,;|]{1,64}?(: | - )")
_THREE_WORDS = re.compile(r" *+\w++, ?\w++, ?\w++(,|\s*$)")
_ARTICLES = ("a ", "an ", "the ", "to ")


def peek(items: Iterable[T], count: int = SAMPLE) -> tuple[list[T], Iterator[T]]:
    """The first few items, and an iterator that still gives them all."""
    rest = iter(items)
    first = list(islice(rest, count))
    return first, chain(first, rest)


def trim(entry: str) -> str:
    """An entry without its padding, bullet or number, and quotes."""
    if entry.isalpha():
        return entry
    entry = entry.strip().strip(",;|").strip()
    if bullet := _BULLET.match(entry):
        entry = entry[bullet.end() :]
    return quoted[2].strip() if (quoted := _QUOTED.fullmatch(entry)) else entry


def spellings(entry: str) -> list[str]:
    """Both sides of "grey/gray", or else the entry alone."""
    if "/" in entry and len(entry) <= 4 * MAX_LETTERS:
        parts = [part.strip() for part in entry.split("/")]
        # Neither "student/s" nor "otter/SM" is two words.
        if min(map(len, parts)) > 1 and len(set(map(str.isupper, parts))) == 1:
            return parts
    return [entry]


def word_in(entry: str) -> str:
    """The word that an entry holds, perhaps before a count or definition, or else ""."""
    return _as_word(_before_mark(entry))


def first_words(entries: Iterable[str], note: Note, *, asked: bool = False) -> Iterator[str]:
    """The entries, less the numbers, counts or definitions that most of them have.

    What only a few have stays, so that titles such as "Week 1" do not become words.
    asked says that the user chose this column, so what follows its words needs no mark.
    """
    sample, entries = peek(entries)
    numbered = [entry for entry in sample if _NUMBERED.match(entry) or _BULLET.match(entry)]
    if len(numbered) > len(sample) / 2 and any(map(_NUMBERED.match, numbered)):
        note("ignored the number before each word")
        sample, entries = peek(map(_without_number, entries))
    cut = find_cut(sample)
    if not cut and asked and sum(" " in entry for entry in sample) > len(sample) / 2:
        cut = _first_token
    if cut:
        note("took the first word of each entry, and ignored the text after it")
        return map(cut, entries)
    return entries


def find_cut(sample: Sequence[str]) -> Callable[[str], str] | None:
    """The function that cuts the word from its count or definition, if most entries have one."""
    # Counting different words rules out labels, as in "Week 1: cat" and "Week 2: dog".
    marked = len({word_in(entry) for entry in sample if _is_marked(entry)} - {""})
    unmarked = len({word_in(_first_token(entry)) for entry in sample if _is_unmarked(entry)} - {""})
    if max(marked, unmarked) <= len(sample) / 2:
        return None
    return _before_mark if marked >= unmarked else _first_token


def without_label(entry: str) -> str:
    """The "cat" of "Week 1: cat"."""
    return entry[label.end() :] if (label := _LABEL.match(entry)) else entry


def refuse_groups(sample: Sequence[str]) -> None:
    """Refuses lines like "pets: cat, dog, emu", which may be a word and its definition too."""
    groups = [e for e in sample if _LABEL.match(e) and _THREE_WORDS.match(without_label(e))]
    if len(groups) > len(sample) / 2:
        raise Unusable(
            f"{quote(groups[0])} may be a word and its definition, or a group of words; "
            'add ":1" to the path to take the first word, or ":all" to take the group'
        )


def _is_marked(entry: str) -> bool:
    """Whether a mark follows the word. "cat (n), dog (n)" does not count: it is two entries."""
    first, *others = re.split("[,;|\t]", trim(entry), maxsplit=2)[:2]
    return bool(_MARK.search(first)) and not any(_MARK.search(o) and word_in(o) for o in others)


def _is_unmarked(entry: str) -> bool:
    """Whether this is like "CAT small pet" or "cat a pet", and not "ice cream" or "cat dog"."""
    first, _, rest = trim(entry).partition(" ")
    if not (rest := rest.lstrip()) or re.search("[,;|\t]", first):
        return False
    is_other_script = rest[0].isalpha() and not is_word(fold(rest[0]))
    return first.isupper() != rest.isupper() or rest.startswith(_ARTICLES) or is_other_script


def _as_word(entry: str) -> str:
    word = fold(spellings(trim(entry))[0][: MAX_LETTERS + 1])
    return word if is_word(word) else ""


def _before_mark(entry: str) -> str:
    return _MARK.split(trim(entry), maxsplit=1)[0] or entry


def _first_token(entry: str) -> str:
    return _before_mark(trim(entry).partition(" ")[0])


def _without_number(entry: str) -> str:
    return entry[number.end() :] if (number := _NUMBERED.match(entry)) else entry
