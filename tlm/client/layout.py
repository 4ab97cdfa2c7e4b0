"""Fits the server's text to a screen. It goes by the shape of the lines, never by their words."""

import re
from collections.abc import Sequence
from itertools import groupby

from wcwidth import wcswidth

NARROWEST = 16  # The least room for text that hangs under a table's last column.

_GAP = re.compile(r"(?<=\S) {2,}(?=\S)")


def width_of(text: str) -> int:
    """How many columns the text takes. A character such as 山 takes two, and an accent none."""
    return len(text) if text.isascii() else max(0, wcswidth(text))


def printable(text: str) -> str:
    """The server is not trusted, so it must not be able to send escape sequences."""
    return "".join(c for c in text if c.isprintable() or c in "\u200c\u200d")


def fit(text: str, width: int, as_paragraphs: bool = False) -> list[str]:
    """Wrap the text once, and keep its tables in line.

    With `as_paragraphs`, neighbouring lines of prose are run together first.
    """
    safe = "\n".join(map(printable, text.split("\n")))
    # A list that the server wrapped for its own width is joined again.
    lines = re.sub(",\n *", ", ", safe).split("\n")
    result: list[str] = []
    for is_table, group in groupby(lines, _is_row):
        block = list(group)
        if is_table and (len(block) > 1 or block[0].startswith(" ")):
            result += _fit_table(block, width)
        else:
            for line in [" ".join(block)] if as_paragraphs else block:
                result += wrap(line, width)
    return result


def wrap(line: str, width: int, indent: int = 0) -> list[str]:
    """Break a line at its spaces. Only a word that is wider than a whole line is split."""
    lines, current = [], ""
    for spaces, word in re.findall(r"( *)([^ ]+)", line):
        if current and width_of(current + spaces + word) > width:
            lines.append(current)
            current, spaces = "", " " * indent
        current += spaces + word
        while width_of(current[: 4 * width]) > width:
            cut = max(n for n in range(width + 1) if width_of(current[:n]) <= width)
            lines.append(current[:cut])
            current = current[cut:]
    return [*lines, current] if current else lines


def _is_row(line: str) -> bool:
    return line.startswith(" ") or _GAP.search(line) is not None


def _fit_table(rows: Sequence[str], width: int) -> list[str]:
    """Narrow the gaps between columns if that is enough, or else wrap the last column."""
    for widest_gap in (width, 2, 1):
        lines = _aligned(rows, widest_gap)
        if max(map(width_of, lines)) <= width:
            return lines
    wrapped = []
    for line in _aligned(rows, width):
        starts = [width_of(line[: gap.end()]) for gap in _GAP.finditer(line)]
        indent = max((start for start in starts if width - start >= NARROWEST), default=4)
        wrapped += wrap(line, width, indent)
    return wrapped


def _aligned(rows: Sequence[str], widest_gap: int) -> list[str]:
    """Realign the columns. The server pads by counting characters, but some are double width."""
    length = max(map(len, rows))
    padded = [row.ljust(length) for row in rows]
    filled = "".join(
        "x" if "".join(column).strip() else " " for column in zip(*padded, strict=True)
    )
    lines = [""] * len(rows)
    for column in re.finditer("( *)(x+)", filled):
        cells = [row[slice(*column.span(2))] for row in padded]
        room = max(width_of(cell.rstrip()) for cell in cells)
        for number, cell in enumerate(cell.rstrip() for cell in cells):
            lines[number] += column[1][:widest_gap] + cell + " " * (room - width_of(cell))
    return [line.rstrip() for line in lines]
