"""Where the word lists that come with tlm are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


def bundled_path(name: str) -> Path | None:
    """The file of a list such as "words" or "exclusions/slurs.txt", or None if it is missing."""
    # A wheel has `words` inside the package; a source tree has it at the top.
    return next(filter(Path.is_file, (_PACKAGE / name, _PACKAGE.parents[1] / name)), None)
