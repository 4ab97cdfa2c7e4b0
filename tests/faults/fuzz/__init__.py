"""Fuzz targets. Each module has `check(data)`, which asserts, and `SEEDS` and `TOKENS` for it.

It may also have `mutate(data, random)`. Only the runner needs atheris, so the tests can replay
any input without it.
"""

TARGETS = ("framing", "commands", "options", "cards", "wordfiles")


def is_plain(text: str) -> bool:
    """One line of printable ASCII."""
    return text.isascii() and text.isprintable()
