"""What the crash test's players did, and what they were told."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Move(NamedTuple):
    game: str
    room: str | None
    line: str
    acknowledged: bool  # If not, the server died before it replied.
    points: int | None = None  # If the reply gave any.


@dataclass
class Ledger:
    """By each player's name, their moves in order. A refused move is left out."""

    moves: dict[str, list[Move]] = field(default_factory=dict)
    complaints: list[str] = field(default_factory=list)  # What a RESUME showed to be lost.
    resumes: list[str] = field(default_factory=list)
