"""Rule 5 of docs/word-files.md: find the entries in JSON."""

import json
from collections.abc import Iterator

from tlm.dictionary.decoding import Note, Unusable
from tlm.dictionary.entries import SAMPLE, words_in
from tlm.dictionary.spelling import quote
from tlm.dictionary.tables import ALL, headed_columns, table_entries, word_columns

MAX_VALUES = 5_000_000  # The whole document is held in memory.
NOT_TEXT = "(not text)"  # Stands for null, true or a number, to be counted as skipped.
# An object with this many keys is taken to have words as its keys, not to wrap a list of words.
_DICTIONARY_KEYS = 20


def json_entries(text: str, column: str | None, note: Note) -> Iterator[str]:
    """The entries of a JSON document. column is a key, a number from 1, "keys" or ALL."""
    if sum(map(text.count, ",[{")) > MAX_VALUES:
        raise Unusable(f"its JSON has over {MAX_VALUES:,} values; put one word on each line")
    try:
        value = json.loads(text, parse_int=float)  # Python refuses very long integers.
        yield from _strings(value) if column == ALL else _entries(value, column, note)
    except (json.JSONDecodeError, RecursionError) as error:
        cause = "nested too deeply" if isinstance(error, RecursionError) else error
        raise Unusable(f'its JSON is broken ({cause}); write it as ["one", "two"]') from None


def _entries(value: object, column: str | None, note: Note) -> Iterator[str]:
    if isinstance(value, dict):
        yield from _object_entries(value, column, note)
    elif not isinstance(value, list):
        yield value if isinstance(value, str) else NOT_TEXT
    elif all(isinstance(item, list) for item in value):
        yield from table_entries(([*map(_cell, row)] for row in value), column, note)
    else:
        records = [item for item in value if isinstance(item, dict)]
        key = _word_key(records[:SAMPLE], column, note) if records else ""
        for item in value:
            yield from _entries(item.get(key, "") if isinstance(item, dict) else item, None, note)


def _word_key(records: list[dict[str, object]], name: str | None, note: Note) -> str:
    """The key that holds each record's word, chosen in the same way as a table's column."""
    keys = list(dict.fromkeys(key for record in records for key in record))[:SAMPLE] or [""]
    chosen = headed_columns(keys, name)
    if name and not chosen:
        raise Unusable(f"it has no key {quote(name)}; name one that it has")
    rows = [[next(_strings(record.get(key)), "") for key in keys] for record in records]
    chosen = chosen or word_columns(rows)
    if len(chosen) > 1:
        one, other = (quote(keys[i]) for i in chosen[:2])
        raise Unusable(f'the keys {one} and {other} both hold words; add ":KEY" to the path')
    note(f"took the words under {quote(keys[chosen[0]])}")
    return keys[chosen[0]]


def _object_entries(members: dict[str, object], column: str | None, note: Note) -> Iterator[str]:
    nested = [key for key, value in members.items() if isinstance(value, list | dict)]
    named = [nested[i] for i in headed_columns(nested, column)]
    # If all the values have one type, as in a map of definitions, a key such as "words" is just
    # another word.
    is_mixed = len(set(map(type, members.values()))) > 1
    wrapped = named if named and (column or is_mixed) else nested
    if column != "keys" and len(wrapped) == 1 and (column or len(members) < _DICTIONARY_KEYS):
        note(f"took the words under {quote(wrapped[0])}")
        yield from _entries(members[wrapped[0]], None if named else column, note)
    elif column not in ("keys", None):
        raise Unusable(f"it has no list under {quote(column or '')}; name a key that has one")
    elif not column and _count_listed(members) > len(members):
        raise Unusable('its keys and its lists both hold words; add ":keys" or ":all" to the path')
    else:
        note("took the keys of the JSON object as the words")
        yield from members


def _count_listed(members: dict[str, object]) -> int:
    """How many different words are in the arrays and the dictionaries that an object holds."""
    listed: set[str] = set()
    for value in members.values():
        if isinstance(value, list):
            listed.update(_strings(value))
        elif isinstance(value, dict) and len(value) >= _DICTIONARY_KEYS:
            listed.update(value)
    return sum(1 for entry in listed if words_in(entry))


def _cell(value: object) -> str:
    """A value as a table's cell. null and true must not pass for words."""
    return value if isinstance(value, str) else "0" if isinstance(value, float) else ""


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
