"""Output files, which are replaced atomically and never overwrite a database."""

import argparse
import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tlm.store.sqlite import files_of
from tlm.tools.console import Failure


def name(typed: str) -> str:
    if "://" in typed:
        raise argparse.ArgumentTypeError("give a file's name, not a URL")
    return typed


def check_is_not(database: Path, output: Path) -> None:
    """Refuses an output that is one of the database's files, under any name or link."""
    for own in files_of(database):
        linked = own.exists() and output.exists() and own.samefile(output)
        if linked or os.path.realpath(output) == str(own):
            raise Failure(f"{output} is the database's own file. Choose another --output.")


@contextmanager
def writing_to(output: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        where, cause = "the output" if output == "-" else output, error.strerror or error
        raise Failure(f"Cannot write {where}: {cause}. Check --output and the disk.") from None


@contextmanager
def replacing(output: Path, private: bool = False) -> Iterator[Path]:
    """Yields an empty temporary file, which replaces the output only if all goes well."""
    output = Path(os.path.realpath(output))  # This replaces the target of a link, not the link.
    draft = output.with_name(f".tlm-{secrets.token_hex(6)}.part")
    mode = 0o600 if private or output.exists() else 0o666
    try:
        draft.touch(mode, exist_ok=False)
        yield draft
        _sync(draft)
        if output.exists() and not private:
            draft.chmod(stat.S_IMODE(output.stat().st_mode))
        draft.replace(output)
    finally:
        with suppress(OSError):
            draft.unlink()
    with suppress(OSError):  # Some file systems cannot sync a folder.
        _sync(output.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
