"""Assemble the dictionary from the bundled lists and the operator's own files."""

from collections.abc import Callable, Sequence
from pathlib import Path

from tlm.dictionary.lexicon import Dictionary

_PACKAGE = Path(__file__).parent


def load_dictionary(
    words: Path | None = None,
    add: Sequence[Path] = (),
    block: Sequence[Path] = (),
    report: Callable[[str], None] = lambda line: None,
) -> Dictionary:
    """Load the bundled dictionary."""
    packaged = _PACKAGE / "words"
    bundled = words or (packaged if packaged.is_file() else _PACKAGE.parents[1] / "words")
    common = None if words else (_PACKAGE / "common").read_text("ascii").split()
    return Dictionary(bundled.read_text("ascii").split(), common)
