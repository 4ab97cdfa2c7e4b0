"""Writes each game of a contest to a file of its own, as JSON lines."""

import json
from dataclasses import fields
from pathlib import Path

from tlm.messages import Fields
from tlm.tools.arena.table import Table
from tlm.tools.console import Failure


class Logs:
    """A folder that holds the games of one contest, and nothing else."""

    def __init__(self, folder: Path, seed: int) -> None:
        self._folder, self._seed = folder, seed
        self._count = 0
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if any(folder.iterdir()):
                raise Failure(f"{folder} is not empty. Give --logs a new folder.")
        except OSError as error:
            raise self._cannot_write(error) from None

    def write(self, round_number: int, table: Table) -> None:
        state = table.state
        summary = {
            "game": state.game.key,
            "seed": self._seed,
            "round": round_number,
            "options": state.shown_options,
            "players": table.names,
            "scores": state.rules.scores,
            "faults": [str(fault) for fault in table.faults.values()],
        }
        lines: list[Fields] = [summary]
        for at, event in table.log:
            text = state.game.wording.recount(event, table.names)
            values = {field.name: getattr(event, field.name) for field in fields(event)}
            lines.append({"at": round(at, 3), "event": type(event).__name__, "text": text} | values)
        self._count += 1
        try:
            self._path(self._count).write_text("".join(f"{json.dumps(line)}\n" for line in lines))
        except OSError as error:
            raise self._cannot_write(error) from None

    def begin_again(self) -> None:
        """Remove the games so far, which no longer count."""
        for number in range(self._count):
            self._path(number + 1).unlink(missing_ok=True)
        self._count = 0

    def _path(self, number: int) -> Path:
        return self._folder / f"{number:05}.jsonl"

    def _cannot_write(self, error: OSError) -> Failure:
        return Failure(f"Cannot write to {self._folder}: {error.strerror}. Check --logs.")
