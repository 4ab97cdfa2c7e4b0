"""What a cell can hold."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TypeAlias

Cell: TypeAlias = str | int | float | bool | datetime | None
Row: TypeAlias = Sequence[Cell]


def moment(unix_time: float) -> datetime:
    return datetime.fromtimestamp(unix_time, UTC)


def iso(when: datetime) -> str:
    return when.isoformat(timespec="milliseconds").replace("+00:00", "Z")
