"""Look up what a word means, following its inflection: "geese" finds "goose".

The data is two sorted files of tab-separated values in meanings/, which build_definitions.py
writes. A lookup is a binary search in the files themselves, so nothing stays in memory.
"""

import os
import re
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

FOLDER = Path(__file__).parent / "meanings"
MAX_SENSES = 6

# A headword's tag count covers all of its forms, so any one inflection gets only a share.
# This puts the noun "building" before the verb "build", but leaves "see" before the tool "saw".
_INFLECTION_SHARE = 0.25

_SUFFIXES = {"noun": ("s",), "verb": ("s", "ed", "ing"), "adjective": ("er", "est")}

# Words that WordNet lacks but that are regularly made from one that it has.
# Each row is: prefix, suffix, the base's part of speech, the word's, and the word's meaning.
_DERIVATIONS = (
    ("", "ness", "adjective", "noun", "the quality of being {}"),
    ("", "ly", "adjective", "adverb", "in a way that is {}"),
    ("", "er", "verb", "noun", "someone or something that can {}"),
    ("", "able", "verb", "adjective", "that one can {}"),
    ("", "less", "noun", "adjective", "without any {}"),
    ("un", "", "adjective", "adjective", "not {}"),
    ("non", "", "adjective", "adjective", "not {}"),
    ("re", "", "verb", "verb", "{} again"),
    ("mis", "", "verb", "verb", "{} wrongly"),
)
# Shorter bases mostly match by chance: "reach" is not "ach" again.
_MIN_BASE_LETTERS = 4


class Sense(NamedTuple):
    """One meaning of a word."""

    word: str  # The headword that was found: "goose" for "geese".
    part: str  # The part of speech, such as "noun".
    meaning: str


def define(word: str) -> list[Sense]:
    """The senses of a word in the letters a to z, the most familiar first; [] if it is unknown.

    This does not check spelling: regular endings are followed even in "gooses".
    """
    if not re.fullmatch("[a-z]+", word):
        return []
    with (FOLDER / "senses.tsv").open("rb") as senses, (FOLDER / "forms.tsv").open("rb") as forms:
        return _listed_senses(senses, forms, word) or _derived_senses(senses, word)


def _listed_senses(senses: BinaryIO, forms: BinaryIO, word: str) -> list[Sense]:
    """The senses of the word itself, and of each headword that it is an inflection of."""
    counts = {
        Sense(word, part, meaning): float(count) for part, count, meaning in _rows(senses, word)
    }
    # If forms.tsv lists the word, it gives every base, so the suffix rules are not needed.
    for base, base_part in _rows(forms, word) or regular_bases(word):
        for part, count, meaning in _rows(senses, base):
            if part == base_part:
                counts.setdefault(Sense(base, part, meaning), int(count) * _INFLECTION_SHARE)
    return _choose(sorted(counts, key=lambda sense: -counts[sense]))


def _choose(ranked: list[Sense]) -> list[Sense]:
    """The senses to show. Each headword and part of speech gets one before any gets a second."""
    unique: dict[str, Sense] = {}
    for sense in ranked:
        unique.setdefault(sense.meaning, sense)
    firsts: dict[tuple[str, str], Sense] = {}
    for sense in unique.values():
        firsts.setdefault((sense.word, sense.part), sense)
    others = [sense for sense in unique.values() if sense not in firsts.values()]
    return sorted([*firsts.values(), *others][:MAX_SENSES], key=ranked.index)


def _derived_senses(senses: BinaryIO, word: str) -> list[Sense]:
    """For a word such as "aptness": a sense that names its base, then the base's own senses."""
    for headword, inflected_part in [(word, None), *regular_bases(word)]:
        for prefix, suffix, base_part, part, template in _DERIVATIONS:
            if inflected_part not in (None, part) or not headword.startswith(prefix):
                continue
            for base in _stems(headword.removeprefix(prefix), suffix):
                rows = _rows(senses, base) if len(base) >= _MIN_BASE_LETTERS else []
                found = [Sense(base, base_part, row[2]) for row in rows if row[0] == base_part]
                if found:
                    return [Sense(headword, part, template.format(base)), *found]
    return []


def regular_bases(word: str) -> Iterator[tuple[str, str]]:
    """Each (base, part of speech) that would give word by a regular inflection, real or not."""
    for part, suffixes in _SUFFIXES.items():
        for suffix in suffixes:
            for stem in _stems(word, suffix):
                yield stem, part
    if word.endswith("men"):
        yield word.removesuffix("men") + "man", "noun"


def _stems(word: str, suffix: str) -> list[str]:
    """The stems that are spelled as word once they have the suffix."""
    if not suffix:
        return [word]
    if not word.endswith(suffix):
        return []
    cut = word.removesuffix(suffix)
    guesses = (cut + "e", cut, cut[:-1], cut[:-1] + "y", cut[:-2] + "y", cut + "le")
    # Spelling each guess forwards rejects false stems: "hop" gives "hopped", never "hoped".
    return [stem for stem in dict.fromkeys(guesses) if word in _spellings(stem, suffix)]


def _spellings(stem: str, suffix: str) -> list[str]:
    """The ways in which English adds a suffix to a stem."""
    if not re.search("[aeiouy]", stem):
        return []
    if re.search("[^aeiou]y$", stem) and suffix != "ing":
        changed = stem[:-1] + ("ies" if suffix == "s" else "i" + suffix)
        return [changed, stem + suffix]  # "flies", but also "standbys" and "shyer".
    if suffix == "s":
        if re.search("(s|x|z|sh)$", stem):
            return [stem + "es"]
        return [stem + "s", stem + "es"] if stem.endswith(("ch", "o")) else [stem + "s"]
    if suffix == "ly" and stem.endswith(("le", "ic", "ll")):
        return [stem + "ally" if stem.endswith("ic") else stem[:-1] + "y"]
    if suffix[0] not in "aei":
        return [stem + suffix]
    if stem.endswith("e"):
        # "baking", but also "seeing" and "likeable".
        return [stem[:-1] + suffix] if suffix[0] == "e" else [stem[:-1] + suffix, stem + suffix]
    if re.search("(^|[^aeiou]|qu)[aeiou][^aeiouwxy]$", stem):
        # One syllable always doubles its last letter. In longer words that depends on the stress.
        doubled = stem + stem[-1] + suffix
        return [doubled] if re.fullmatch("[^aeiou]*(qu)?..", stem) else [doubled, stem + suffix]
    return [stem + suffix]


def _rows(file: BinaryIO, word: str) -> list[list[str]]:
    """The other columns of each row that starts with word, in a file sorted by its first column."""

    def row_after(offset: int) -> bytes:
        # The offset may be inside a row, so skip to the next. The first row is only a heading.
        file.seek(offset)
        file.readline()
        return file.readline()

    start = word.encode("ascii") + b"\t"
    offsets = range(file.seek(0, os.SEEK_END))
    # The end of the file reads as b"", which must sort after every word, as "~" does.
    row = row_after(bisect_left(offsets, start, key=lambda offset: row_after(offset) or b"~"))
    rows = []
    while row.startswith(start):
        rows.append(row.decode("ascii").rstrip("\r\n").split("\t")[1:])
        row = file.readline()
    return rows
