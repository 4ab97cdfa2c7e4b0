"""The optional parts, and what to say when one is not installed."""

from collections.abc import Iterator
from contextlib import contextmanager


class MissingExtra(Exception):
    """One line that says what to install."""

    def __init__(self, extra: str, needed_by: str) -> None:
        super().__init__(
            f"{needed_by} needs the {extra} extra."
            f" In the project's folder, run: pip install '.[{extra}]'"
        )


@contextmanager
def requiring(extra: str, needed_by: str) -> Iterator[None]:
    """Guards the import of an optional part."""
    try:
        yield
    except ImportError:
        raise MissingExtra(extra, needed_by) from None
