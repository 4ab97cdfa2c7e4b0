"""Events to JSON and back."""

import secrets
from collections.abc import Iterable
from typing import Any

import orjson

from tlm.games.rules import Event
from tlm.store.games import EventRow

# When an event's fields must change, raise this and upgrade the older rows in `decode`.
VERSION = 1


def to_json(value: Any) -> str:
    return orjson.dumps(value).decode()


def new_id() -> str:
    return secrets.token_hex(10)


def encode(event: Event, seq: int, at: float, clock: float, *move: Any) -> EventRow:
    data = to_json({name: getattr(event, name) for name in event.__slots__})
    return EventRow(seq, VERSION, type(event).__name__, data, at, clock, *move)


class Decoder:
    def __init__(self, kinds: Iterable[type]) -> None:
        self._kinds = {kind.__name__: kind for kind in kinds}

    def decode(self, row: EventRow) -> Event:
        if row.version != VERSION:
            raise ValueError(f"event version {row.version} is not known")
        fields = orjson.loads(row.data)
        if "[" in row.data:
            fields = {name: _frozen(value) for name, value in fields.items()}
        return self._kinds[row.type](**fields)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
