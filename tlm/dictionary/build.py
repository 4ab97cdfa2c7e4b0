"""Build the bundled word lists from SCOWL: python -m tlm.dictionary.build.

The output depends only on SCOWL's files and those in exclusions/, so a rebuild is reproducible.
"""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

from tlm.dictionary.spelling import fold, is_word
from tlm.dictionary.wordfile import read_word_file

_PACKAGE = Path(__file__).parent

# SCOWL ranks words by "size", from 10 (everyone knows them) to 95 (hardly anyone does).
ACCEPTED_SIZE = 80
COMMON_SIZE = 50
# Any spelling is accepted, but only one is common, or a puzzle would ask for the same word twice.
COMMON_SPELLINGS = ("english", "american")
ACCEPTED_SPELLINGS = (
    *COMMON_SPELLINGS,
    *("british", "british_z", "british_variant_1", "british_variant_2"),
    *("variant_1", "variant_2", "variant_3"),
)


def build_tiers(scowl: Path) -> tuple[set[str], set[str]]:
    """The accepted words and the common ones among them, from a folder of SCOWL's lists."""
    accepted = _read_scowl(scowl, ACCEPTED_SPELLINGS, ACCEPTED_SIZE)
    accepted -= excluded("slurs") | excluded("nonwords")
    common = _read_scowl(scowl, COMMON_SPELLINGS, COMMON_SIZE) & accepted
    common -= excluded("unsuitable") | excluded("oddities")
    # SCOWL has "I" only as a capital, among the names.
    return accepted | {"a", "i"}, common | {"a", "i"}


def excluded(name: str) -> frozenset[str]:
    """The words of one list in exclusions/."""
    return read_word_file(_PACKAGE / "exclusions" / f"{name}.txt").words


def _read_scowl(scowl: Path, spellings: Iterable[str], max_size: int) -> set[str]:
    # Names, abbreviations, contractions and Roman numerals are in files not named "-words".
    entries: list[str] = []
    for spelling in spellings:
        for path in scowl.glob(f"{spelling}-words.[0-9][0-9]"):
            if int(path.suffix[1:]) <= max_size:
                entries += path.read_text("utf-8").splitlines()
    words = {fold(entry) for entry in entries if entry.islower()}
    return {word for word in words if is_word(word) and not _names_a_letter(word)}


def _names_a_letter(word: str) -> bool:
    """Whether word is a single letter, or the plural of one, such as "cs"."""
    is_plural = len(word) == 2 and word.endswith("s") and word not in {"as", "is", "us"}
    return len(word) == 1 or is_plural


def main(argv: Sequence[str] | None = None) -> None:
    """Write both tiers: sorted, a word a line."""
    parser = argparse.ArgumentParser(
        prog="python -m tlm.dictionary.build",
        description="Build the bundled word lists from SCOWL.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument(
        "--scowl", type=Path, default="/usr/share/dict/scowl", help="SCOWL's lists, in UTF-8"
    )
    parser.add_argument(
        "--root", type=Path, default=_PACKAGE.parents[1], help="the source tree to write into"
    )
    options = parser.parse_args(argv)
    package = options.root / "tlm" / "dictionary"
    if not any(options.scowl.glob("english-words.*")):
        parser.error(f"no SCOWL lists in {options.scowl}: install Debian's scowl, or give --scowl")
    if not package.is_dir():
        parser.error(f"{options.root} is not a tlm source tree: give --root")

    accepted, common = build_tiers(options.scowl)
    for path, words in ((options.root / "words", accepted), (package / "common", common)):
        path.write_text("".join(f"{word}\n" for word in sorted(words)), "ascii", newline="\n")
        print(f"{path}: {len(words):,} words")


if __name__ == "__main__":
    main()
