"""Find the words in rows of cells: a CSV or TSV file, or a JSON array of records."""

import csv
import re
from collections.abc import Sequence

from tlm.dictionary.decoding import Note, Unusable
from tlm.dictionary.spelling import fold, is_word, quote

Row = Sequence[str]

# Titles and notes come before the headings, but not many.
HEADING_ROWS = 10

# In order of preference: the cells of a file split by tabs or semicolons often hold commas.
_DELIMITERS = "\t;|,"
# Headings of a word column, best first: a teacher's sheet may have both "Word" and "Term".
_HEADINGS = (
    re.compile(r"(head)?words?|word ?list"),
    re.compile(r"[a-z]+ words?"),
    re.compile(r"lemmas?|vocab(ulary)?|spellings?|english"),
    re.compile(r"terms?"),
)
_NUMBER = re.compile(r"[-+]?\d[\d.,% ]*")
_NOT_A_NUMBER = {"nan", "inf", "infinity", "na", "none", "null"}
_TOTALS = {"Total", "TOTAL", "Totals", "TOTALS"}
# A column competes for the role if it has this share of the best column's distinct words.
_RIVAL_SHARE = 0.8


def is_heading(text: str) -> bool:
    """Whether text, alone on the first line, more likely names a list than belongs to it."""
    return _HEADINGS[0].fullmatch(fold(text)) is not None


def split_rows(lines: Sequence[str], note: Note) -> list[Row] | None:
    """The lines as rows of cells, or None if no delimiter divides at least half of them."""
    divided = {
        delimiter: sum(delimiter in line for line in lines)
        for delimiter in _DELIMITERS
        # One that is only ever at the edge of a line is padding.
        if any(delimiter in line.strip(delimiter + " ") for line in lines)
    }
    delimiter = max(divided, key=divided.__getitem__, default=None)
    if delimiter is None or divided[delimiter] < len(lines) / 2:
        return None
    try:
        rows = _parse(lines, delimiter, strict=True)
    except Unusable:
        # An unclosed quote would swallow every row after it.
        note("found a stray quotation mark, so read each line as a row of its own")
        rows = [row for line in lines for row in _parse([line], delimiter, strict=False)]
    return [[cell.strip() for cell in row] for row in rows]


def word_cells(rows: Sequence[Row], note: Note, *, headed: bool = False) -> list[str]:
    """The cells of the word column, or every cell if the rows are just a run of words.

    headed says that the first row is known to hold headings, whatever they are.
    """
    if _ends_in_totals(rows):
        note("left out the last row, of totals")
        rows = rows[:-1]
    if heading := _find_heading(rows):
        top, column = heading
        note(f"took column {column + 1}, headed {quote(rows[top][column])}")
        if top:
            note(f"left out what is above the headings, from {quote(' '.join(rows[0]).strip())}")
        # Joined exports repeat their headings.
        return _column([row for row in rows[top:] if row != rows[top]], column)
    if headed:
        return _guess_column(rows[1:], note)
    if _is_run_of_words(rows):
        note("took every cell as a word")
        return [cell for row in rows for cell in row if cell]
    return _guess_column(rows, note)


def _parse(lines: Sequence[str], delimiter: str, *, strict: bool) -> list[list[str]]:
    # The line ends go back in so that a quoted cell of two lines does not fuse into one word.
    ended = (f"{line}\n" for line in lines)
    try:
        return list(csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=strict))
    except csv.Error as error:
        raise Unusable(f"it is not a readable table ({error}); put one word on each line") from None


def _ends_in_totals(rows: Sequence[Row]) -> bool:
    """Whether the last row is a spreadsheet's sum. A list in lower case gives it away."""
    return (
        len(rows) > 2
        and not _TOTALS.isdisjoint(rows[-1])
        and any(map(_NUMBER.fullmatch, rows[-1]))
        and "".join(rows[-2]).islower()
    )


def _find_heading(rows: Sequence[Row]) -> tuple[int, int] | None:
    """The row and column of a heading such as "Word"."""
    if len(rows) == 1:
        return None
    fewest_headings = min(2, max(map(_filled, rows[:HEADING_ROWS])))
    for top, row in enumerate(rows[:HEADING_ROWS]):
        if _filled(row) < fewest_headings or any(map(_NUMBER.fullmatch, row)):
            continue
        for pattern in _HEADINGS:
            for column, cell in enumerate(row):
                # Below a full row with a word in this column, "word" is only another entry.
                full_rows = [above for above in rows[:top] if _filled(above) >= _filled(row)]
                named = pattern.fullmatch(re.sub(r"[\W_]+", " ", fold(cell)).strip())
                if named and not _distinct_words(_column(full_rows, column)):
                    return top, column
    return None


def _is_run_of_words(rows: Sequence[Row]) -> bool:
    """Whether the delimiter separates words, as in "cat, dog, emu", and not fields."""
    widths = [_filled(row) for row in rows]
    if sum(width > 1 for width in widths) == 1:
        return True
    cells = [cell for row in rows for cell in row if cell]
    return max(widths) > 2 and _distinct_words(cells) >= _RIVAL_SHARE * len(cells)


def _guess_column(rows: Sequence[Row], note: Note) -> list[str]:
    # Counting distinct words passes over numbers, definitions and labels such as "noun".
    columns: dict[int, list[str]] = {}
    for row in rows:
        for index, cell in enumerate(row):
            columns.setdefault(index, []).append(cell)
    scores = {index: _distinct_words(cells) for index, cells in columns.items()}
    enough = _RIVAL_SHARE * max(scores.values())
    column, *rivals = [index for index, score in scores.items() if score >= enough]

    if len(rows) > 1 and _heads_numbers(rows[0], rows[1]):
        note(f"took {quote(', '.join(rows[0]))} as headings")
        rows = rows[1:]
    cells = _column(rows, column)
    first = next(filter(None, cells), "")
    note(f'took column {column + 1}, from {quote(first)} on; to choose a column, head it "word"')
    if rivals and enough:
        note(f"left out column {rivals[0] + 1}, which also holds words")
    return cells


def _heads_numbers(first: Row, second: Row) -> bool:
    """Whether the first row has no number, and text above a number in the second."""
    return not any(map(_NUMBER.fullmatch, first)) and any(
        is_word(fold(above)) and fold(above) not in _NOT_A_NUMBER and _NUMBER.fullmatch(below)
        for above, below in zip(first, second, strict=False)
    )


def _column(rows: Sequence[Row], column: int) -> list[str]:
    # A row with nothing in this column gives an empty entry, so that it is counted as skipped.
    return [row[column] if column < len(row) else "" for row in rows if any(row)]


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _distinct_words(cells: Sequence[str]) -> int:
    return sum(map(is_word, set(map(fold, cells))))
