"""Find the entries in the text of a word file: a plain list, a table or JSON."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from tlm.dictionary.decoding import Note, Unusable
from tlm.dictionary.entries import SAMPLE, find_cut, first_words, peek, refuse_groups, trim, word_in
from tlm.dictionary.jsonlists import json_entries
from tlm.dictionary.spelling import fold, is_word, quote
from tlm.dictionary.tables import (
    ALL,
    HEADING_ROWS,
    Row,
    find_headings,
    headed_columns,
    is_heading,
    table_entries,
)

MAX_CELLS = 1_000_000  # On one line, which is held in memory whole.

# In order of preference: the cells of a file split by tabs or semicolons often hold commas.
_DELIMITERS = "\t;|,"
_LINE = re.compile(r"[^\n]+")
# A # starts a comment, unless it starts a cell such as "#", "#1" or a spreadsheet's "#N/A".
_HASH = r"#(?!(\d++|N/A|[A-Z/0]++[!?]) ?[,;|\t]| ?[,;|]|\t(?i:word))"
_COMMENT_LINE = re.compile(rf'\s*+({_HASH}|//|```|"?sep=.)')
_COMMENT_AFTER = re.compile(rf"\s{_HASH}")
# Narrow enough that a list with the title "[Animals]" is not taken for JSON.
_JSON_START = re.compile(r"""\{\s*["'}]|\[\s*["'{\[\]]""")
_UNDERLINE = re.compile(r"[-=_*~|: ]{3,}")


def find_entries(text: str, suffix: str, column: str | None, note: Note) -> Iterator[str]:
    """What the file offers as words, not yet checked. suffix is that of its name, like ".csv"."""
    sample, lines = peek(_lines(text))
    if not sample:
        return iter(())
    opening = "".join(line.strip()[:100] for line in sample[:2])
    if _JSON_START.match(opening) or (suffix == ".json" and opening.startswith(("[", "{"))):
        # Comments are emptied, not removed, so that an error names the right line.
        return json_entries(_LINE.sub(_unless_comment, text), column, note)
    if sample[0].strip().isdecimal() and (suffix == ".dic" or "/" in "".join(sample)):
        note("read it as a Hunspell dictionary, which gives stems only: no plurals or tenses")
        return (re.split("[/\t]", line, maxsplit=1)[0] for line in islice(lines, 1, None))
    if delimiter := _find_delimiter(sample, column):
        return table_entries(_rows(text, delimiter, note), column, note)
    if column:
        return table_entries((_split(line, column) for line in lines), column, note)
    lines = _without_title(map(str.strip, lines), note, is_table=suffix in {".csv", ".tsv"})
    return first_words(lines, note)


def _lines(text: str) -> Iterator[str]:
    """The lines that have content, without their comments."""
    for match in _LINE.finditer(text):
        line = match[0]
        if not line.isalpha():
            if _COMMENT_LINE.match(line):
                continue
            if "#" in line and (comment := _COMMENT_AFTER.search(line)):
                before, after = line[: comment.start()], line[comment.end() :].strip()
                # Inside quotes, or before a tab, it is part of a cell.
                if before.count('"') % 2 == 0 and "\t" not in after:
                    line = before
            # A spreadsheet saves an empty row as nothing but delimiters.
            if not line.strip(" " + _DELIMITERS):
                continue
        yield line


def _unless_comment(line: re.Match[str]) -> str:
    return "" if _COMMENT_LINE.match(line[0]) else line[0]


def _find_delimiter(lines: Sequence[str], column: str | None) -> str | None:
    """The delimiter that sets a word apart in the most lines, or None for a plain list."""

    def score(delimiter: str) -> int:
        rows = (line.split(delimiter, 20)[:20] for line in lines if delimiter in line)
        return sum(any(map(word_in, row)) for row in rows)

    # One that is only ever at the edge of a line is padding.
    present = [d for d in _DELIMITERS if any(d in line.strip(d + " ") for line in lines)]
    if not present:
        return None
    delimiter = max(present, key=score)
    is_common = sum(line.count(delimiter) for line in lines) >= len(lines) / 2
    top = [line.split(delimiter, SAMPLE) for line in lines[:HEADING_ROWS]]
    if headings := find_headings(top):
        # Rows that people type often stop after the first cell.
        return delimiter if is_common or headings[1] == [0] else None
    # The commas in "cat - small, furry" are part of a definition.
    if not column and find_cut(lines):
        refuse_groups(lines)
        return None
    return delimiter if is_common else None


def _rows(text: str, delimiter: str, note: Note) -> Iterator[Row]:
    def parse(lines: Iterable[str], *, strict: bool = False) -> Iterator[list[str]]:
        # The line ends go back in so that a quoted cell of two lines does not fuse into one word.
        ended = (f"{_bounded(line, delimiter)}\n" for line in lines)
        return csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=strict)

    rows = parse(_lines(text))
    try:
        if '"' in text and sum("\n" in "".join(row) for row in parse(_lines(text), strict=True)):
            note("found a quoted cell of several lines, and read it as one cell")
    except csv.Error:
        # An unclosed quote would swallow every row after it.
        note("found a stray quotation mark, so read each line as a row of its own")
        rows = chain.from_iterable(parse([line]) for line in _lines(text))
    try:
        for row in rows:
            if not _UNDERLINE.fullmatch("".join(row)):  # As below a Markdown table's headings.
                yield [cell.strip() for cell in row]
    except csv.Error as error:
        raise Unusable(f"it is not a readable table ({error}); put one word on each line") from None


def _split(line: str, column: str) -> Row:
    """A line of a plain list as a row. A heading may have spaces, so only a number splits it."""
    if not (column == ALL or column.isdecimal()):
        return [line.strip()]
    return trim(_bounded(line, " ")).split()


def _bounded(line: str, delimiter: str) -> str:
    if line.count(delimiter) >= MAX_CELLS:
        raise Unusable(f"a line has over {MAX_CELLS:,} cells; put one word on each line")
    return line


def _without_title(lines: Iterator[str], note: Note, *, is_table: bool) -> Iterator[str]:
    """Drop a title of one word. A longer title needs no care: it is skipped as a phrase."""
    opening = list(islice(lines, HEADING_ROWS))
    top = next((i for i, line in enumerate(opening) if is_word(fold(trim(line[:SAMPLE])))), None)
    if top is not None:
        first, second, *_ = *map(trim, opening[top:]), ""
        underlined = _UNDERLINE.fullmatch(second)
        is_named = headed_columns([first]) if is_table else is_heading(first)
        if underlined or (is_named and not first.islower()) or (is_table and is_heading(first)):
            note(f"took {quote(first)} as a title")
            del opening[top : top + (2 if underlined else 1)]
        # Nothing tells the title "Animals" from the word, and a lost word is the worse mistake.
        elif is_heading(first) or (not first.islower() and second.islower()):
            note(f"took {quote(first)} as an entry; if it is a title, put # before it")
    return chain(opening, lines)
