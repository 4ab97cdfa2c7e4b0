"""Tell JSON, a table and a plain list apart, and split the text into lines or rows."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from tlm.dictionary.decoding import Note, Unusable
from tlm.dictionary.entries import CAPITALS, MARK, SAMPLE, TOP, trim, without_extras, without_title
from tlm.dictionary.jsonlists import json_entries
from tlm.dictionary.tables import ALL, find_headings, table_entries

MAX_CELLS = 1_000_000  # On one line, which is held in memory whole.

_SEPARATORS = "\t;|,"
_SEPARATOR = re.compile(r"[\t;|]|,(?!\d)|(?<!\d),")  # Not the comma of "1,200".
_TOKEN = re.compile(r"[^\s,;|]+")
_LINE = re.compile(r"[^\n]+")
# A # starts a comment, unless it starts a cell such as "#", "#1" or a spreadsheet's "#N/A".
_COMMENT = re.compile(r'\s*(#(?![A-Z\d/!?]*[,;|\t])|//|```|"?sep=)')
_JSON_START = re.compile(r'\{["}]|\[["{\[\]]')  # The title "[Animals]" does not match.


def find_entries(text: str, suffix: str, column: str | None, note: Note) -> Iterator[str]:
    """The file's entries, not yet checked. `suffix` is the file name's, such as ".csv"."""
    sample = [line.strip() for line in islice(_lines(text), SAMPLE)]
    opening = "".join(line[:100] for line in sample[:2]).replace(" ", "")
    if _JSON_START.match(opening) or (suffix == ".json" and opening.startswith(("[", "{"))):
        # Comments are emptied, not removed, so that an error names the right line.
        text = _LINE.sub(lambda line: "" if _COMMENT.match(line[0]) else line[0], text)
        return json_entries(text, column, note)
    if suffix == ".dic" and sample and sample[0].isdecimal():
        note("read it as a Hunspell dictionary, which gives stems only: no plurals or tenses")
        return (trim(line.partition("/")[0]) for line in islice(_lines(text), 1, None))
    if separator := _find_separator(sample):
        return table_entries(_rows(text, separator, note), column, note)
    if column == ALL:
        return (token[0] for line in _lines(text) for token in _TOKEN.finditer(trim(line)))
    if column != "1" and (column or suffix in (".csv", ".tsv")):
        return table_entries(([line] for line in _lines(text)), column, note)
    return without_title(without_extras(_lines(text), note, named=column == "1"), note)


def _lines(text: str) -> Iterator[str]:
    """The lines that are neither blank nor comments."""
    for match in _LINE.finditer(text):
        # A spreadsheet saves an empty row as nothing but separators.
        if match[0].strip(_SEPARATORS + " ") and not _COMMENT.match(match[0]):
            yield match[0]


def _find_separator(lines: list[str]) -> str | None:
    """The separator that comes first in half of the lines, or that divides a row of headings."""
    firsts = [_first_separator(line) for line in lines]
    separator = max(_SEPARATORS, key=firsts.count)
    if separator not in firsts:
        return None
    if headings := find_headings([line.split(separator, SAMPLE) for line in lines[:TOP]]):
        # Hand-typed rows may omit trailing cells, but at least half must reach the word's column.
        reach = sum(line.count(separator) >= headings[1][0] for line in lines)
        return separator if reach >= len(lines) / 2 else None
    return separator if firsts.count(separator) >= len(lines) / 2 else None


def _first_separator(line: str) -> str | None:
    """A separator does not count in quotes, or in a note, as in "cat - small, furry"."""
    line = re.sub(r'"[^"]*"', "", line).partition(" #")[0]
    found = _SEPARATOR.search(line)
    if not found or MARK.search(before := line[: found.start()]) or CAPITALS.match(before):
        return None
    return found[0]


def _rows(text: str, separator: str, note: Note) -> Iterator[list[str]]:
    def parse(lines: Iterable[str], *, strict: bool = False) -> Iterator[list[str]]:
        # The line ends go back in so that a quoted cell of two lines does not fuse into one word.
        ended = (f"{line}\n" for line in lines)
        return csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=strict)

    if any(line[0].count(separator) >= MAX_CELLS for line in _LINE.finditer(text)):
        raise Unusable(f"a line has over {MAX_CELLS:,} cells; put one word on each line")
    rows = parse(_lines(text))
    try:
        if '"' in text and sum("\n" in "".join(row) for row in parse(_lines(text), strict=True)):
            note("found a quoted cell of several lines, and read it as one cell")
    except csv.Error:
        # An unclosed quote would swallow every row after it.
        note("found a stray quotation mark, so read each line as a row of its own")
        rows = chain.from_iterable(parse([line]) for line in _lines(text))
    try:
        yield from rows
    except csv.Error as error:
        raise Unusable(f"it is not a readable table ({error}); put one word on each line") from None
