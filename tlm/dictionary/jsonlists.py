"""Find the entries in JSON: arrays of words, pairs or records, and the objects that hold them."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from tlm.dictionary.decoding import Note, Unusable
from tlm.dictionary.entries import SAMPLE, word_in
from tlm.dictionary.spelling import quote
from tlm.dictionary.tables import ALL, headed_columns, is_heading, table_entries, word_columns

MAX_VALUES = 5_000_000  # The whole document is held in memory.

_KEYS = "keys"  # Names the keys of an object, as a column.
_DICTIONARY_KEYS = 20  # An object with this many keys is a dictionary, and no record.
_BETWEEN_VALUES = re.compile(r"\s*")


def json_entries(text: str, column: str | None, note: Note) -> Iterator[str]:
    """The entries of a JSON document. column is a key, a number from 1, "keys" or "all"."""
    if sum(map(text.count, ",[{")) > MAX_VALUES:
        raise Unusable(f"its JSON has over {MAX_VALUES:,} values; put one word on each line")
    try:
        value = _parse(text)
        if column == ALL:
            yield from _strings(value)
        elif column and column != _KEYS and not column.isdecimal():
            if not (found := list(_under(value, column.casefold()))):
                raise Unusable(f"it has no key {quote(column)}; name one that it has")
            note(f"took the words under {quote(column)}")
            for each in found:
                yield from _entries(each, None, note)
        else:
            yield from _entries(value, column, note)
        return
    except json.JSONDecodeError as error:
        cause = f"at line {error.lineno}, column {error.colno} ({error.msg})"
    except RecursionError:
        cause = "(nested too deeply)"
    raise Unusable(f'its JSON is broken {cause}; write it as ["one", "two"]')


def _parse(text: str) -> object:
    """The value in the text, or a list of them if there are several, as in JSON Lines."""
    # Numbers are never words, and Python refuses to convert very long ones.
    decoder = json.JSONDecoder(parse_int=float)
    values, end = [], 0
    while (space := _BETWEEN_VALUES.match(text, end)) and space.end() < len(text):
        if text[space.end()] not in "[{":
            raise json.JSONDecodeError("Extra data", text, space.end())
        value, end = decoder.raw_decode(text, space.end())
        values.append(value)
    return values[0] if len(values) == 1 else values


def _entries(value: object, column: str | None, note: Note) -> Iterator[str]:
    if isinstance(value, dict):
        yield from _object_entries(value, column, note)
    elif not isinstance(value, list):
        yield value if isinstance(value, str) else ""  # null and true must not pass for words.
    elif value and all(isinstance(item, list) and not _nested(item) for item in value):
        yield from table_entries(([*map(_cell, row)] for row in value), column, note)
    else:
        key = _word_key([item for item in value[:SAMPLE] if isinstance(item, dict)], note)
        for item in value:
            yield from _entries(item.get(key) if isinstance(item, dict) else item, None, note)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "0"  # It matters only that it is a number.
    return value if isinstance(value, str) else ""


def _word_key(records: list[dict[str, object]], note: Note) -> str:
    """The key under which records have their words, chosen as a table's column is."""
    keys = list(dict.fromkeys(key for record in records for key in record))[:SAMPLE]
    if not keys:
        return ""
    chosen = headed_columns(keys)
    if not chosen:
        firsts = ({key: next(_strings(value), "") for key, value in r.items()} for r in records)
        chosen = word_columns([first.get(key, "") for key in keys] for first in firsts) or [0]
    if len(chosen) > 1:
        one, other = (quote(keys[index]) for index in chosen[:2])
        fix = f'add {quote(":" + keys[chosen[0]])} or another key to the path, or ":all"'
        raise Unusable(f"the keys {one} and {other} both hold words; {fix}")
    note(f"took the words under {quote(keys[chosen[0]])}")
    return keys[chosen[0]]


def _object_entries(members: dict[str, object], column: str | None, note: Note) -> Iterator[str]:
    keys = list(islice(members, SAMPLE))
    if column == _KEYS:
        yield from members
    elif (key := _wrapper_key(members)) is not None:
        note(f"took the words under {quote(key)}")
        yield from _entries(members[key], column, note)
    elif _count_words(keys) <= len(keys) / 2:  # Keys such as "A1" and "Week 2" name groups.
        note("took the values of the JSON object as the words")
        for value in _nested(members.values()) or members.values():
            yield from _entries(value, column, note)
    elif _count_words(islice(_listed(members.values()), SAMPLE)) > len(keys):
        raise Unusable(
            f"both its keys, such as {quote(keys[0])}, and its values hold words; add "
            '":keys" to the path to take the keys, ":all" to take the values, or one key\'s name'
        )
    else:
        note("took the keys of the JSON object as the words")
        yield from members


def _wrapper_key(members: dict[str, object]) -> str | None:
    """The key of the real list in an object such as {"title": "Pets", "words": [...]}."""
    if len(members) >= _DICTIONARY_KEYS:
        return None
    nested = [key for key, value in members.items() if isinstance(value, list | dict)]
    if len(nested) == 1:
        return nested[0]
    # Where all the values are alike, as with definitions, "words" is a word like the others.
    if len({type(value) for value in members.values()}) > 1:
        return next(filter(is_heading, nested), None)
    return None


def _count_words(entries: Iterable[str]) -> int:
    return len(set(map(word_in, entries)) - {""})


def _listed(values: Iterable[object]) -> Iterator[str]:
    """What may be lists of words inside these values: arrays, and the keys of large objects."""
    for value in values:
        if isinstance(value, list):
            yield from _strings(value)
        elif isinstance(value, dict):
            yield from value if len(value) >= _DICTIONARY_KEYS else _listed(value.values())


def _nested(values: Iterable[object]) -> list[object]:
    return [value for value in values if isinstance(value, list | dict)]


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _under(value: object, name: str) -> Iterator[object]:
    """The values of every key with this name, at any depth."""
    if isinstance(value, list | dict):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if str(key).casefold() == name:
                yield item
            else:
                yield from _under(item, name)
