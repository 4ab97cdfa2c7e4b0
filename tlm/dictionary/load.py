"""Assemble the dictionary from the bundled lists and the operator's own files."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from string import ascii_lowercase

from tlm.dictionary.bundled import bundled_path
from tlm.dictionary.lexicon import Dictionary
from tlm.dictionary.wordfile import WordFileError, display_path, read_word_file

_FAMILY_LISTS = ("exclusions/unsuitable.txt", "exclusions/slurs.txt")


def load_dictionary(
    words: Path | None = None,
    add: Sequence[Path] = (),
    block: Sequence[Path] = (),
    report: Callable[[str], None] = lambda line: None,
    *,
    keep_names: bool = False,
    family: bool = False,
) -> Dictionary:
    """The words of `words` (by default, the bundled list) and `add`, less those of `block`.

    The operator's own words all count as common. report is given each line for the log.
    keep_names keeps the capitalised names of a spell checker's list. family also blocks the
    bundled lists of unsuitable words and slurs.
    Raises WordFileError if a file is unusable or no word is left.
    """
    own = _read_files([words, *add] if words else add, report, keep_names=keep_names)
    blocked = _read_files(block, report, block=True)
    if family:
        unsuitable = {word for name in _FAMILY_LISTS for word in _read_bundled(name)}
        report(f"Family filter: {len(unsuitable):,} words to block, if they are in the dictionary")
        blocked |= unsuitable

    accepted, common = list(own), None
    if words is None:
        bundled = _read_bundled("words")
        report(f"Bundled dictionary: {len(bundled):,} loaded")
        accepted = bundled + accepted
        common = [*_read_bundled("common"), *own]
    allowed = [word for word in accepted if word not in blocked] if blocked else accepted
    if not allowed:
        names = ", ".join([*map(display_path, block), *(["--family"] if family else [])])
        raise WordFileError(f"Every word is blocked by {names}; block fewer words, or add some.")

    dictionary = Dictionary(allowed, common, blocked, bundled=words is None)
    totals = f"Dictionary: {len(dictionary):,} words, {len(dictionary.common):,} of them common"
    if blocked:
        totals += f", after blocking {len(blocked.intersection(accepted)):,}"
    report(totals)
    return dictionary


def _read_files(
    paths: Sequence[Path],
    report: Callable[[str], None],
    *,
    keep_names: bool = False,
    block: bool = False,
) -> set[str]:
    words: set[str] = set()
    for path in paths:
        file = read_word_file(path, keep_names=keep_names, block=block)
        for line in file.summary():
            report(line)
        words |= file.words
    return words


def _read_bundled(name: str) -> list[str]:
    if (path := bundled_path(name)) is None:
        raise WordFileError(
            f'The bundled list "{name}" is missing; reinstall tlm, or give --words.'
        )
    # A list in build.py's exact format needs no checks, which would slow every start.
    with suppress(OSError):  # read_word_file says what is wrong.
        data = path.read_bytes()
        if not data.translate(None, f"{ascii_lowercase}\n".encode()):
            return data.decode().split()
    return list(read_word_file(path, keep_names=True).words)
