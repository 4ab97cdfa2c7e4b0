"""Events to JSON and back."""

import secrets
from collections.abc import Iterable
from functools import cache
from typing import Any, Generic, TypeVar

import orjson

from tlm.games.match.rules import SOLO_EVENTS, SoloEvent
from tlm.games.rules import Event, Rules
from tlm.rooms.events import ROOM_EVENTS
from tlm.store.gamelog import EventRow

# When an event's fields must change, raise this and upgrade the older rows in `decode`.
VERSION = 1

E = TypeVar("E", bound=Event)


def to_json(value: Any) -> str:
    return orjson.dumps(value).decode()


def new_id() -> str:
    return secrets.token_hex(10)


def encode(event: Event, seq: int, at: float, clock: float, *move: Any) -> EventRow:
    data = to_json({name: getattr(event, name) for name in event.__dataclass_fields__})
    return EventRow(seq, VERSION, type(event).__name__, data, at, clock, *move)


class Decoder(Generic[E]):
    """Turns stored rows back into events of these classes."""

    def __init__(self, kinds: Iterable[type[E]]) -> None:
        self._kinds = {kind.__name__: kind for kind in kinds}

    def decode(self, row: EventRow) -> E:
        if row.version != VERSION:
            raise ValueError(f"event version {row.version} is not known")
        fields = orjson.loads(row.data)
        if "[" in row.data:
            fields = {name: _frozen(value) for name, value in fields.items()}
        return self._kinds[row.type](**fields)


SOLO: Decoder[SoloEvent] = Decoder(SOLO_EVENTS)


@cache
def decoder_for(rules: type[Rules]) -> Decoder[Event]:
    """For a room's log, which has the room's own events and its game's."""
    return Decoder([*ROOM_EVENTS, *rules.events])


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
