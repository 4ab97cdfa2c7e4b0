"""`python -m tlm words`: show what the server would make of a word file."""

import argparse
import json
import sys
from pathlib import Path

from tlm.dictionary.wordfile import WordFile, WordFileError, read_word_file
from tlm.tools.console import Failure, say


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Prints the words that a server would load from a file, sorted, one a line. "
        "Then says on stderr how it read the file, and what it skipped and why."
    )
    parser.epilog = "Example: python -m tlm words class.csv:spelling > class.txt"
    flag = parser.add_argument
    flag(
        "file",
        type=Path,
        metavar="FILE[:COLUMN]",
        help="COLUMN is a heading, a number, a sheet, keys or all",
    )
    flag("--keep-names", action="store_true", help="keep names, as the server's flag does")
    flag("--block", action="store_true", help="read it as --block-words does")
    flag("--partial", action="store_true", help="go on even if much of it cannot be read")
    flag("--skipped", action="store_true", help="print the skipped entries instead of the words")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    try:
        file = read_word_file(
            arguments.file,
            keep_names=arguments.keep_names,
            block=arguments.block,
            partial=arguments.partial or arguments.skipped,
        )
    except WordFileError as error:
        raise Failure(str(error)) from None
    try:
        lines = _skipped(file) if arguments.skipped else sorted(file.words)
        sys.stdout.writelines(f"{line}\n" for line in lines)
        sys.stdout.flush()
    finally:
        # The summary comes last so that it stays on the screen, and is given after `| head` too.
        for line in file.summary():
            say(line)


def _skipped(file: WordFile) -> list[str]:
    # JSON's escapes keep a file's control characters away from the terminal.
    return [
        f"{json.dumps(entry[:200])}\t{reason}"
        for reason, entries in file.skipped.items()
        for entry in entries
    ]
