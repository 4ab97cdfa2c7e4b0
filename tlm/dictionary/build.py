"""Build the bundled word lists from SCOWL: python -m tlm.dictionary.build.

The output depends only on SCOWL's files and those in supplement/ and exclusions/, so a rebuild is
reproducible.
"""

import argparse
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from tlm.dictionary.spelling import fold, is_word, quote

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


def build_tiers(scowl: Path, lists: Path) -> tuple[set[str], set[str]]:
    """The accepted words and the common ones among them.

    scowl is the folder of SCOWL's lists, and lists is the one with supplement/ and exclusions/.
    """
    accepted = _read_scowl(scowl, ACCEPTED_SPELLINGS, ACCEPTED_SIZE)
    accepted |= read_lists(lists.glob("supplement/*.txt"))
    # Exclusions come last, so that no source can bring a slur back.
    accepted -= excluded("slurs", lists) | excluded("nonwords", lists)

    common = _read_scowl(scowl, COMMON_SPELLINGS, COMMON_SIZE)
    common |= read_lists([lists / "supplement" / "common.txt"])
    common &= accepted
    for name in ("unsuitable", "sensitive", "oddities"):
        common -= excluded(name, lists)
    # SCOWL has "I" only as a capital, among the names.
    return accepted | {"a", "i"}, common | {"a", "i"}


def excluded(name: str, lists: Path = _PACKAGE) -> set[str]:
    """The words of one list in exclusions/."""
    return read_lists([lists / "exclusions" / f"{name}.txt"])


def read_lists(paths: Iterable[Path]) -> set[str]:
    """The words in some of this project's lists.

    White space separates words; # starts a comment.
    """
    words: set[str] = set()
    for path in paths:
        for word in re.sub("#.*", "", path.read_text("utf-8")).split():
            # The server trusts the built lists without checking them, so a typo must be caught
            # here.
            if not is_word(word):
                raise ValueError(f"{path}: write {quote(word)} in the lower-case letters a to z")
            words.add(word)
    return words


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
        "--root", type=Path, default=_PACKAGE.parents[1], help="the source tree to build in"
    )
    options = parser.parse_args(argv)
    package = options.root / "tlm" / "dictionary"
    if not any(options.scowl.glob("english-words.*")):
        parser.error(f"no SCOWL lists in {options.scowl}: install Debian's scowl, or give --scowl")
    if not package.is_dir():
        parser.error(f"{options.root} is not a tlm source tree: give --root")

    try:
        accepted, common = build_tiers(options.scowl, package)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    for path, words in ((options.root / "words", accepted), (package / "common", common)):
        path.write_text("".join(f"{word}\n" for word in sorted(words)), "ascii", newline="\n")
        print(f"{path}: {len(words):,} words")


if __name__ == "__main__":
    main()
