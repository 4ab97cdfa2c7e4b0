"""What the crash test's players did, and what they were told."""

from dataclasses import dataclass, field
from typing import NamedTuple

ANY_TABLE = "a table"  # The room of a move in a tournament.


class Move(NamedTuple):
    game: str
    room: str | None
    line: str
    acknowledged: bool  # If not, no reply came, or it was `outcome_unknown`.
    points: int | None = None  # If the reply gave any.


@dataclass
class Ledger:
    """By each player's name, their moves in order. A refused move is left out."""

    moves: dict[str, list[Move]] = field(default_factory=dict)
    complaints: list[str] = field(default_factory=list)  # What a view showed to be lost.
    tally: list[str] = field(default_factory=list)  # Not a Counter, as threads add to it.
    standings: list[tuple[str, dict]] = field(default_factory=list)  # Final ones, as told.

    @property
    def acknowledged(self) -> int:
        return sum(move.acknowledged for record in self.moves.values() for move in record)
