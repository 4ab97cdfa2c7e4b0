"""Spelling Bee's statistics as a JSON file."""

import json
import os
import shutil
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from tlm.background import BackgroundJob
from tlm.store import statistics
from tlm.store.backend import Cursor, Unusable
from tlm.store.database import Database

log = Logger()

KIND = "bee"
KEYS = {
    "total_games": "games",
    "total_valid_words": "valid_words",
    "total_pangrams": "pangrams",
    "highest_score": "highest_score",
}
MAX_BYTES = 64 * 1024
MAX_FIGURE = 2**53  # A larger one is written as this, so that the file can be read back.


def read_file(path: Path) -> dict[str, int] | None:
    """The figures in the file, if there is one."""
    try:
        if not path.exists():
            if not os.access(path.parent, os.W_OK):
                raise ValueError("its folder is missing or cannot be written")
            return None
        if not path.is_file():  # Opening a named pipe would wait for ever.
            raise ValueError("it is not an ordinary file")
        with path.open("rb") as file:
            stored = json.loads(file.read(MAX_BYTES))
        for key in KEYS:
            figure = stored.get(key) if isinstance(stored, dict) else None
            if type(figure) is not int or not 0 <= figure <= MAX_FIGURE:
                raise ValueError(f"{key} is not a whole number from 0 to {MAX_FIGURE:,}")
        return {name: stored[key] for key, name in KEYS.items()}
    except (OSError, ValueError, RecursionError) as error:
        cause = getattr(error, "strerror", None) or error
        raise Unusable(
            f"Cannot use {path} for statistics: {cause}. It was left alone."
            " Mend or move it, or choose another --stats-json."
        ) from None


def take_over(cursor: Cursor, path: Path, figures: dict[str, int]) -> None:
    """A database with no figures of its own starts from the file's."""
    own = statistics.read(cursor, KIND)
    if not any(own.values()):
        statistics.add(cursor, KIND, figures)
        log.info("Took over the statistics in {path}.", path=str(path))
    elif any(figure > own.get(name, 0) for name, figure in figures.items()):
        try:
            shutil.copyfile(path, f"{path}.bak")
        except OSError as error:
            raise Unusable(
                f"Cannot copy {path} to {path}.bak: {error}. Move the .bak file away."
            ) from None
        log.warn(
            "{path} has higher figures than the database; a copy is kept as .bak.", path=str(path)
        )


def writer_job(
    clock: IReactorTime,
    database: Database,
    path: Path,
    in_thread: Callable[[Callable[[], None]], Awaitable[None]],
) -> BackgroundJob:
    written = None

    async def update() -> None:
        nonlocal written
        figures = await database.run(statistics.read, KIND)
        if figures != written:
            shown = {key: min(figures.get(name, 0), MAX_FIGURE) for key, name in KEYS.items()}
            await in_thread(partial(_replace, path, shown))
            written = figures

    return BackgroundJob(clock, f"Writing {path}", update)


def _replace(path: Path, figures: dict[str, int]) -> None:
    """Replace the file atomically, so that it is never seen half written, even after a crash."""
    draft = path.with_name(f".{path.name}.tmp")
    draft.unlink(missing_ok=True)
    with draft.open("x") as file:
        file.write(json.dumps(figures, indent=2) + "\n")
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
