"""The optional parts, and what to say when one is not installed."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType


class MissingExtra(Exception):
    def __init__(self, extra: str, needed_by: str) -> None:
        super().__init__(
            f"{needed_by} needs the {extra} extra."
            f" In the project's folder, run: pip install '.[{extra}]'"
        )


def require(module: str, extra: str, flag: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise MissingExtra(extra, flag) from None


@contextmanager
def requiring(extra: str, needed_by: str) -> Iterator[None]:
    """Guards the import of an optional part."""
    try:
        yield
    except ImportError:
        raise MissingExtra(extra, needed_by) from None
