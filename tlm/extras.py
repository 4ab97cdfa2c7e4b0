"""The optional parts, and what to say when one is not installed."""

from collections.abc import Iterator
from contextlib import contextmanager


class MissingExtra(Exception):
    """An optional dependency is missing. The message is one line that says what to install."""

    def __init__(self, extra: str, needed_by: str, cause: ImportError) -> None:
        # The cause distinguishes a package that is too old or broken from one that is missing.
        detail = " ".join(str(cause).split())
        super().__init__(
            f"{needed_by} needs the {extra} extra ({detail})."
            f" In the project's folder, run: pip install '.[{extra}]'"
        )


@contextmanager
def requiring(extra: str, needed_by: str) -> Iterator[None]:
    """Guards the import of an optional part."""
    try:
        yield
    except ImportError as error:
        raise MissingExtra(extra, needed_by, error) from None
