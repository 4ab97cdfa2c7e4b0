"""Noticing that an open SQLite database has lost its files, and writing it back.

A file that is deleted while it is open can still be read and written, so SQLite reports no error.
Its contents vanish when the process ends. Until then they can be copied to a new file.
"""

import os
import shutil
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeAlias

FileId: TypeAlias = tuple[int, int] | None  # The device and the inode; None if there is no file.
FileIds: TypeAlias = dict[str, FileId]


def file_id(name: str) -> FileId:
    try:
        status = os.stat(name)  # noqa: PTH116 - This runs for every commit, and a Path is slow.
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_dev, status.st_ino


def file_ids(path: Path) -> FileIds:
    """Which files now have the names of the database, its write-ahead log and the log's index."""
    return {name: file_id(name) for name in (str(path), f"{path}-wal", f"{path}-shm")}


def log_was_emptied(path: Path) -> bool:
    """Whether SQLite has gone on writing to a log that someone has emptied, as with `>`.

    The log then begins with a hole, and the next start would ignore all of it. SQLite keeps no
    lock on this file, so opening and closing it is safe.
    """
    try:
        with open(f"{path}-wal", "rb", buffering=0) as log:  # noqa: PTH123
            return log.read(4) == bytes(4)
    except FileNotFoundError:
        return False


def write_back(
    source: sqlite3.Connection,
    path: Path,
    ours: FileIds,
    connect: Callable[[Path], sqlite3.Connection],
) -> Path | None:
    """Puts a copy of the open database at its path.

    If other files were there, returns where they were moved to.
    """
    (size,) = source.execute(
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    ).fetchone()
    # Without this check, every retry would fill the disk.
    if shutil.disk_usage(path.parent).free < size:
        raise OSError(f"a copy needs {size / 1e6:,.0f} MB of free space")
    draft = Path(f"{path}.draft")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(0o600)
        with closing(connect(draft)) as copy:
            source.backup(copy)
        aside = _move_others_aside(path, ours)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    for suffix in ("-wal", "-shm"):  # The copy has all that was in the log.
        Path(f"{path}{suffix}").unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)  # The new name must outlive a power cut too.
    finally:
        os.close(folder)
    return aside


def _move_others_aside(path: Path, ours: FileIds) -> Path | None:
    """Move aside, rather than delete, any other database that someone has put at this path."""
    aside, moved = Path(f"{path}.found-{time.time_ns()}"), False
    for suffix in ("", "-wal"):
        name = f"{path}{suffix}"
        if file_id(name) not in (None, ours[name]) and Path(name).stat().st_size:
            Path(name).rename(f"{aside}{suffix}")
            moved = True
    return aside if moved else None
