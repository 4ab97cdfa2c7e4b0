"""Find the entries in the text of a word file: a plain list, a table or JSON."""

import json
import math
import re

from tlm.dictionary.decoding import Note, Unusable
from tlm.dictionary.spelling import fold, is_word, quote
from tlm.dictionary.tables import HEADING_ROWS, Row, is_heading, split_rows, word_cells

# Narrow enough that a list with the title "[Animals]" is not taken for JSON.
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*["{\[\]])')
# Whole lines around a pasted list: comments and Markdown fences.
_WRAPPING = re.compile(r"^[ \t]*(#|//|```).*", re.MULTILINE)
# A # after a quotation mark may be inside a quoted cell, so that line is left whole.
_COMMENT = re.compile(r'([^"#]*|"[^"]*"\s*)\s#')
_SPREADSHEET_HINT = re.compile(r'"?sep=.', re.IGNORECASE)
_UNDERLINE = re.compile(r"[-=_*~]{3,}")
# What may surround each word of a list. One is removed only where most lines have it, so that
# a stray "Week 1" or "100 words" is not mistaken for a word.
_DECORATIONS = {
    "numbers or bullets": re.compile(r"\s*(?:\(?\d+(?:[.):] *| +(?:- )?)|[-*•] +)([^\W\d].*)"),
    "counts": re.compile(r"\s*([^\s,;|]+) +\d[\d.,]*\s*"),
    "definitions": re.compile(r"\s*([^\s,;|]+)(?::| +[-=\u2013\u2014]) .*"),
}


def find_entries(text: str, suffix: str, note: Note) -> list[str]:
    """What the file offers as words, not yet checked. suffix is that of its name, like ".csv"."""
    # Lines are emptied, not removed, so that an error in JSON names the right one.
    text = _WRAPPING.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
    if _JSON_START.match(text) or (suffix == ".json" and text.lstrip().startswith(("[", "{"))):
        return _json_entries(_parse_json(text), note)
    lines = _undecorate(_content_lines(text), note)
    if rows := split_rows(lines, note):
        return word_cells(rows, note)
    return _without_title(lines, note, is_table=suffix in {".csv", ".tsv"})


def _content_lines(text: str) -> list[str]:
    lines = []
    for line in text.splitlines():
        if "#" in line and (comment := _COMMENT.match(line)):
            line = comment[1]
        # A spreadsheet saves an empty row as nothing but delimiters.
        if line.strip(",;|").strip():
            lines.append(line)
    return lines[1:] if lines and _SPREADSHEET_HINT.match(lines[0]) else lines


def _undecorate(lines: list[str], note: Note) -> list[str]:
    for name, pattern in _DECORATIONS.items():
        if sum(1 for line in lines if pattern.fullmatch(line)) > len(lines) / 2:
            note(f"ignored the {name} beside the words")
            lines = [match[1] if (match := pattern.fullmatch(line)) else line for line in lines]
    return lines


def _without_title(lines: list[str], note: Note, *, is_table: bool) -> list[str]:
    """Drop a title of one word. A longer title needs no care: it is skipped as a phrase."""
    opening = [line.strip(' \t",;') for line in lines[:HEADING_ROWS]]
    top = next((index for index, line in enumerate(opening) if is_word(fold(line))), None)
    if top is None:
        return lines
    first, second, *_ = *opening[top:], ""
    underlined = _UNDERLINE.fullmatch(second)
    if underlined or (is_heading(first) and (is_table or not first.islower())):
        note(f"took {quote(first)} as a title")
        return lines[:top] + lines[top + (2 if underlined else 1) :]
    # Nothing tells the title "Animals" from the word, and a lost word is the worse mistake.
    if is_heading(first) or (not first.islower() and second.islower()):
        note(f"took {quote(first)} as an entry; if it is a title, put # before it")
    return lines


def _parse_json(text: str) -> object:
    try:
        # Numbers are never words, and Python refuses to convert very long ones.
        return json.loads(text, parse_int=float)
    except json.JSONDecodeError as error:
        cause = f"at line {error.lineno}, column {error.colno} ({error.msg})"
    except RecursionError:
        cause = "(nested too deeply)"
    raise Unusable(f'its JSON is broken {cause}; write it as ["one", "two"]')


def _json_entries(value: object, note: Note) -> list[str]:
    while isinstance(value, dict) and (key := _wrapper_key(value)) is not None:
        note(f"took the words under {quote(key)}")
        value = value[key]
    if isinstance(value, dict):
        note("took the keys of the JSON object as the words")
        return list(value)
    items = value if isinstance(value, list) else []
    if any(items[:HEADING_ROWS]) and (rows := _json_rows(items)):
        return word_cells(rows, note, headed=isinstance(items[0], dict))
    return [_json_cell(item) for item in items]


def _wrapper_key(members: dict[str, object]) -> str | None:
    """The key of the real list in an object such as {"title": "Pets", "words": [...]}."""
    nested = [key for key, value in members.items() if isinstance(value, list | dict)]
    if len(nested) == 1 and (is_heading(nested[0]) or isinstance(members[nested[0]], list)):
        return nested[0]
    # Where all the values are alike, as with definitions, "words" is a word like the others.
    if len({type(value) for value in members.values()}) > 1 and len(members) < 10:
        return next(filter(is_heading, nested), None)
    return None


def _json_rows(items: list[object]) -> list[Row] | None:
    """An array of arrays, or of objects, as a table."""
    arrays = [item for item in items if isinstance(item, list)]
    if len(arrays) == len(items):
        return [[_json_cell(cell) for cell in array] for array in arrays]
    records = [item for item in items if isinstance(item, dict)]
    if len(records) == len(items):
        keys = list(dict.fromkeys(key for record in records[:HEADING_ROWS] for key in record))
        return [keys, *([_json_cell(record.get(key, "")) for key in keys] for record in records)]
    return None


def _json_cell(value: object) -> str:
    # JSON's null, true and NaN must not pass for words.
    if isinstance(value, str):
        return value.strip()
    return f"{value:g}" if isinstance(value, float) and math.isfinite(value) else ""
