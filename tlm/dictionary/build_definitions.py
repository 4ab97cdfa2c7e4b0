"""Build the definitions from WordNet: python -m tlm.dictionary.build_definitions.

The output depends only on WordNet's files, the lists in meanings/ and exclusions/slurs.txt, so a
rebuild is reproducible. `man 5 wndb` and `man 5 cntlist` describe WordNet's files.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tlm.dictionary.build import excluded
from tlm.dictionary.definitions import FOLDER, regular_bases
from tlm.dictionary.spelling import is_word

# The name that WordNet's files have for each part of speech, and ours.
PARTS = {"noun": "noun", "verb": "verb", "adj": "adjective", "adv": "adverb"}
SENSES_PER_PART = 4
SHORT_MEANING = 120  # In characters.
LONGEST_COMPOUND = 12  # In letters. Longer pairs of words are seldom written as one.
# This project's glosses have no tag counts, so they are given one. A function word's gloss ("can",
# "may") must sort before its WordNet senses.
FUNCTION_WORD_COUNT = 99_999
GLOSS_COUNT = 1
# WordNet's category for animals, and the count added to make an animal sense sort first.
ANIMAL, ANIMAL_COUNT = "05", 100

# WordNet's usage labels, by the first word of each label's synset.
OFFENSIVE_LABELS = {"obscenity", "disparagement", "ethnic_slur"}
# The labels miss many senses, so these two model-written patterns also search each meaning.
OFFENSIVE = re.compile(
    r"\b(offensive|derogatory|disparaging|pejorative|obscene|vulgar|insulting|contemptuous)"
    r" (terms?|names?|words?|slang|references?)\b|ethnic slur|street names?\b"
    r"|\((\w+ )?(offensive|derogatory|pejorative|disparaging|vulgar|obscene)\)"
    r"|(terms?|used) (of|as a term of) (abuse|disparagement|contempt)"
)
ADULT = re.compile(
    r"\b(sexual(?! reproduction)|sexy|(have|has|having|oral|anal|for) sex\b|sex (act|organ|appeal)"
    r"|erotic|intercourse|copulat(e|ion|ing)|coitus|orgasm|masturbat|ejaculat|semen\b|penis\b"
    r"|testicle|testes|vagina|vulva|genital|pubic|prostitut|whore|brothel|pimp\b|porn|homosexual"
    r"|promiscu|adulter(er|ous|y)|lust(ful)?\b|lewd|lascivious|lecher|seducti|unchaste|rape\b"
    r"|sodom|striptease|virginity|venereal|slut|hallucinogen|marijuana|cannabis|heroin\b|cocaine"
    r"|amphetamine|illicit drug|illegal drug)"
)


class Synset(NamedTuple):
    """A meaning in WordNet, with the words that have it."""

    words: list[tuple[str, int]]  # Each word, with the number that tells its senses apart.
    category: str  # WordNet's "lexicographer file" number.
    pointers: list[tuple[str, str]]  # Each link's symbol, and the offset that it points to.
    meaning: str


class Row(NamedTuple):
    """A line of senses.tsv."""

    word: str
    part: str
    tag_count: int  # How often the sense occurs in the texts that WordNet's authors tagged.
    meaning: str


def build_senses(wordnet: Path) -> list[Row]:
    """The rows of senses.tsv: sorted by word, and each word's most familiar sense first."""
    by_word: dict[str, list[Row]] = defaultdict(list)
    hidden = defaultdict(list)
    for words, start in read_list("hidden.txt"):
        for word in words.split():
            hidden[word].append(start)
    for row in _read_wordnet(wordnet):
        if not row.meaning.startswith((*hidden["*"], *hidden[row.word])):
            by_word[row.word].append(row)
    for word, rows in by_word.items():
        # An innocent word loses its adult senses. A word that has no other sense keeps them.
        by_word[word] = [row for row in rows if not ADULT.search(row.meaning)] or rows
    for words, part, meaning in reversed(read_list("glosses.txt")):
        count = GLOSS_COUNT if part in PARTS.values() else FUNCTION_WORD_COUNT
        for word in words.split():
            by_word[word].insert(0, Row(word, part, count, meaning))

    kept = []
    for word in sorted(by_word.keys() - excluded("slurs")):
        per_part: dict[str, int] = defaultdict(int)
        for row in sorted(by_word[word], key=lambda row: -row.tag_count):
            per_part[row.part] += 1
            if per_part[row.part] <= SENSES_PER_PART:
                kept.append(row._replace(meaning=shorten(row.meaning)))
    return kept


def build_forms(wordnet: Path, senses: Iterable[Row]) -> list[tuple[str, str, str]]:
    """The rows of forms.tsv, sorted: a word, a headword that it is a form of, and its part."""
    known = {(row.word, row.part) for row in senses}
    forms: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for name, part in PARTS.items():
        for line in _lines(wordnet / f"{name}.exc"):
            word, *bases = line.split()
            forms[word] += [(base, part) for base in bases]
    for word, listed in forms.items():
        # The suffix rules also make "lives" a form of "live". WordNet turns those rules off for a
        # word by listing it as its own base, as in "seed seed".
        stopped = {part for base, part in listed if base == word}
        regular = [(base, part) for base, part in regular_bases(word) if part not in stopped]
        forms[word] = [base for base in listed + regular if base in known]
    for words, *bases in read_list("irregular.txt"):
        for word in words.split():
            forms[word] = [(base, part) for base, part in map(str.split, bases)]
    # A word with no base still needs a row, so that the suffix rules are not applied to it.
    rows = {(word, *base) for word in forms for base in forms[word] or [("-", "-")]}
    return sorted(row for row in rows if is_word(row[0]))


def shorten(meaning: str) -> str:
    """The first clauses of a meaning. A clause is never cut, as that could make it untrue."""
    if len(meaning) > SHORT_MEANING:
        meaning = re.sub(r" \([^()]*\)", "", meaning)
    short, *clauses = re.split(r"; (?![^(]*\))", meaning)
    for clause in clauses:
        # A first clause of one word, such as "quantifier", says too little alone.
        if " " in short and len(f"{short}; {clause}") > SHORT_MEANING:
            break
        short += f"; {clause}"
    return short


def read_list(name: str) -> list[list[str]]:
    """The lines of one of our lists in meanings/, split at bars."""
    lines = (FOLDER / name).read_text("ascii").splitlines()
    return [[cell.strip() for cell in line.split("|")] for line in lines if line and line[0] != "#"]


def _read_wordnet(wordnet: Path) -> Iterator[Row]:
    """Each inoffensive sense of each lower-case word."""
    counts = _read_tag_counts(wordnet)
    animals = {word for (words,) in read_list("animals.txt") for word in words.split()}
    data = {name: dict(map(_parse_synset, _lines(wordnet / f"data.{name}"))) for name in PARTS}
    index = {name: [line.split() for line in _lines(wordnet / f"index.{name}")] for name in PARTS}
    entries = {line[0] for lines in index.values() for line in lines}
    for name, part in PARTS.items():
        for word, _, sense_count, *rest in index[name]:
            # WordNet writes "trap_door" and "co-worker", where a player writes one word.
            joined = re.sub("[-_]", "", word) if _is_compound(word, name) else word
            if not re.fullmatch("[a-z]{2,}", joined) or (joined != word and joined in entries):
                continue
            synsets = [data[name][offset] for offset in rest[-int(sense_count) :]]
            # This orders the senses whose tag counts are equal. A synset lists its usual name
            # first, so a sense that is usually called something else is less familiar.
            synsets[1:] = sorted(synsets[1:], key=lambda synset: synset.words[0][0] != word)
            for synset in synsets:
                # The index is all in lower case. Only the synset shows "WA" or "Turkey".
                if word in dict(synset.words) and not _is_offensive(synset, data["noun"]):
                    count = counts.get(_sense_key(word, name, synset, data["adj"]), 0)
                    if word in animals and synset.category == ANIMAL:
                        animals.remove(word)  # Promote only the word's first animal sense.
                        count += ANIMAL_COUNT
                    yield Row(joined, part, count, synset.meaning)


def _is_compound(word: str, name: str) -> bool:
    """Whether an entry is a short pair of words: hyphenated, or for a noun, also spaced."""
    pattern = "[a-z]{2,}[-_][a-z]{2,}" if name == "noun" else "[a-z]{2,}-[a-z]{2,}"
    return bool(re.fullmatch(pattern, word)) and len(word) - 1 <= LONGEST_COMPOUND


def _is_offensive(synset: Synset, nouns: dict[str, Synset]) -> bool:
    labels = {nouns[offset].words[0][0] for symbol, offset in synset.pointers if symbol == ";u"}
    return bool(labels & OFFENSIVE_LABELS or OFFENSIVE.search(synset.meaning))


def _parse_synset(line: str) -> tuple[str, Synset]:
    """A line of a data file, and the offset by which the other files refer to it."""
    head, gloss = line.split(" | ", 1)
    offset, category, kind, word_count, *rest = head.split()
    end = 2 * int(word_count, 16)
    words = [(_unmarked(rest[i]), int(rest[i + 1], 16)) for i in range(0, end, 2)]
    pointers = [(rest[i], rest[i + 1]) for i in range(end + 1, end + 1 + 4 * int(rest[end]), 4)]
    if kind != "s":
        # Only a "satellite" adjective is named after the synset that its & points to.
        pointers = [pointer for pointer in pointers if pointer[0] != "&"]
    return offset, Synset(words, category, pointers, _without_examples(gloss))


def _without_examples(gloss: str) -> str:
    meaning = re.split(r'([;:,] *|\) +| \()((e\.g\.|as in|for example),? *)?"|; *e\.g\.', gloss)[0]
    if meaning.count('"') % 2:  # An example has lost its opening quotation mark.
        meaning = meaning.rsplit(";", 1)[0].rstrip('" ')
    meaning += ")" * (meaning.count("(") - meaning.count(")"))
    return " ".join(meaning.replace("`", "'").split()).strip(" ;:,")


def _read_tag_counts(wordnet: Path) -> dict[str, int]:
    rows = map(str.split, _lines(wordnet / "cntlist.rev"))
    return {_unmarked(key): int(count) for key, _, count in rows}


def _sense_key(word: str, name: str, synset: Synset, adjectives: dict[str, Synset]) -> str:
    """The name that cntlist.rev has for a sense, such as "goose%1:05:00::"."""
    kind, head = list(PARTS).index(name) + 1, ":"
    if offset := dict(synset.pointers).get("&"):
        head_word, head_number = adjectives[offset].words[0]
        kind, head = 5, f"{head_word.lower()}:{head_number:02}"
    return f"{word}%{kind}:{synset.category}:{dict(synset.words)[word]:02}:{head}"


def _unmarked(text: str) -> str:
    """Text without the mark that says where an adjective may stand, as in "galore(ip)"."""
    return re.sub(r"\((a|p|ip)\)", "", text)


def _lines(path: Path) -> list[str]:
    """The lines of a WordNet file, without the licence, which is indented."""
    return [line for line in path.read_text("ascii").splitlines() if not line.startswith(" ")]


def _write(path: Path, heading: str, rows: Sequence[Iterable[object]]) -> None:
    lines = [heading.split(), *rows]
    text = "".join("\t".join(map(str, line)) + "\n" for line in lines)
    path.write_text(text, "ascii", newline="\n")
    print(f"{path}: {len(rows):,} rows")


def main(argv: Sequence[str] | None = None) -> None:
    """Write senses.tsv and forms.tsv."""
    parser = argparse.ArgumentParser(
        prog="python -m tlm.dictionary.build_definitions",
        description="Build the bundled definitions from WordNet 3.0.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument(
        "--wordnet", type=Path, default="/usr/share/wordnet", help="WordNet's database"
    )
    parser.add_argument("--output", type=Path, default=FOLDER, help="the folder to write into")
    options = parser.parse_args(argv)
    if not (options.wordnet / "data.noun").is_file():
        parser.error(
            f"no WordNet in {options.wordnet}: install Debian's wordnet-base, or give --wordnet"
        )
    if not options.output.is_dir():
        parser.error(f"{options.output} is not a folder: give --output")

    senses = build_senses(options.wordnet)
    _write(options.output / "senses.tsv", "word part tag_count meaning", senses)
    _write(options.output / "forms.tsv", "word base part", build_forms(options.wordnet, senses))


if __name__ == "__main__":
    main()
