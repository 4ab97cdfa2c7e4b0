"""Assemble the dictionary from the bundled lists and the operator's own files."""

from collections.abc import Callable, Sequence
from pathlib import Path

from tlm.dictionary.lexicon import Dictionary
from tlm.dictionary.wordfile import WordFileError, display_path, read_word_file

_PACKAGE = Path(__file__).parent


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
    # Blocking must never miss a word because it looks like a name.
    blocked = _read_files(block, report, keep_names=True)
    if family:
        lists = [_PACKAGE / "exclusions" / name for name in ("unsuitable.txt", "slurs.txt")]
        unsuitable = _read_files(lists, lambda line: None, keep_names=True)
        report(f"Family filter: {len(unsuitable):,} loaded")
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
    paths: Sequence[Path], report: Callable[[str], None], *, keep_names: bool = False
) -> set[str]:
    words: set[str] = set()
    for path in paths:
        file = read_word_file(path, keep_names=keep_names)
        for line in file.summary():
            report(line)
        words |= file.words
    return words


def _read_bundled(name: str) -> list[str]:
    """A list that build.py wrote. It is known to be clean, so it bypasses read_word_file."""
    # A wheel has `words` inside the package; a source tree has it at the top.
    for path in (_PACKAGE / name, _PACKAGE.parents[1] / name):
        if path.is_file():
            try:
                return path.read_text("ascii").split()
            except (OSError, UnicodeDecodeError):
                # Someone has edited it: read_word_file copes, or says what is wrong.
                return list(read_word_file(path).words)
    raise WordFileError(f'The bundled list "{name}" is missing; reinstall tlm, or give --words.')
