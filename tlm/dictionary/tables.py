"""Find the words in rows of cells: a CSV or TSV file, a sheet, or a JSON array of arrays."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from tlm.dictionary.decoding import Note, Unusable
from tlm.dictionary.entries import SAMPLE, first_words, trim, without_label, word_in
from tlm.dictionary.spelling import fold, quote

Row = Sequence[str]

ALL = "all"  # Names every column.
HEADING_ROWS = 10  # Titles and notes come before the headings, but not many.
_SAMPLE_CELLS = 100_000
_NAME_A_COLUMN = 'add ":{}" to the path to take that column, or ":all" to take every cell'

# Headings of a word column, best first: a teacher's sheet may have both "Word" and "Term".
_HEADINGS = (
    re.compile(r"(head)?words?( ?\d+| ?list)?"),
    re.compile(r"[a-z]+ words?"),
    re.compile(r"lemmas?|vocab(ulary)?|spellings?|english"),
    re.compile(r"terms?"),
)
_NUMBER = re.compile(r"[-+]?\d[\d.,% ]*")
_MISSING = {"", "nan", "na", "n a", "null", "none", "inf", "infinity"}  # In place of a number.
# These fill whole columns without making them columns of words.
_LABELS = _MISSING | {"noun", "verb", "adjective", "adverb", "n", "v"}


def is_heading(text: str) -> bool:
    """Whether text is "Word", "Words" or the like."""
    return _HEADINGS[0].fullmatch(_plain(text)) is not None


def headed_columns(row: Row, name: str | None = None) -> list[int]:
    """The cells of a row that have this name, or by default the best name for a word column."""
    cells = [_plain(cell) for cell in row[:SAMPLE]]
    for pattern in [re.compile(re.escape(_plain(name)))] if name else _HEADINGS:
        if found := [i for i, cell in enumerate(cells) if cell and pattern.fullmatch(cell)]:
            return found
    return []


def find_headings(rows: Sequence[Row], name: str | None = None) -> tuple[int, list[int]] | None:
    """The row of headings, and the columns that it marks as words."""
    widths = [_filled(row) for row in rows[:HEADING_ROWS]]
    for top, width in enumerate(widths):
        columns = headed_columns(rows[top], name)
        if columns and name:
            return top, columns
        # One cell alone is a title, and beside a number or below a full row, "word" is an entry.
        if columns and width >= min(2, max(widths)) and not any(map(_NUMBER.fullmatch, rows[top])):
            above = (_cell(rows[i], columns[0]) for i in range(top) if widths[i] >= width)
            if not any(map(word_in, above)):
                return top, columns
    return None


def table_entries(rows: Iterable[Row], column: str | None, note: Note) -> Iterator[str]:
    """The cells that should hold words. column is a heading, a number from 1, or ALL."""
    sample, rows = _peek_rows(row for row in rows if any(row))
    number = int(column) if column and re.fullmatch("[1-9][0-9]{0,5}", column) else None
    name = None if number or column == ALL else column
    headings = find_headings(sample, name)
    if name and not headings:
        known = ", ".join(map(quote, max(sample[:HEADING_ROWS], key=_filled, default=[])[:8]))
        raise Unusable(f"it has no column {quote(name)}; give a number, or one of {known}")

    if column == ALL or (not column and _is_run(sample, headings)):
        note("took every cell as a word")
        return first_words(filter(None, chain.from_iterable(map(_run_cells, rows))), note)
    if not headings and len(sample) > 1 and _heads_numbers(sample[0], sample[1]):
        headings = 0, []
    top, columns = headings or (-1, [])
    heading_row, body = sample[top] if headings else [], sample[top + 1 :]
    if not body:
        raise Unusable(
            "it has headings and no words; put the words below them, "
            'or add ":all" to the path if these are the words'
        )
    candidates = word_columns(body)
    if number:
        columns = [number - 1]
    elif not columns:
        columns, rows = candidates, _no_wider(rows, max(map(len, sample)))
        _refuse_rivals(candidates, sample)
    elif not (name or is_heading(heading_row[columns[0]]) or columns[0] in candidates):
        # A column headed "Term" may hold "autumn" and "spring", with the words elsewhere.
        _refuse_rivals([candidates[0], columns[0]], sample)

    for i in columns:
        title = _cell(heading_row, i)
        label = f"headed {quote(title)}" if title else f"from {_example(body, i)} on"
        note(f"took column {i + 1}, {label}")
    if top > 0:
        note(f"left out what is above the headings, from {quote(' '.join(sample[0]).strip())}")
    if others := [i for i in candidates if i not in columns]:
        note(f"left out column {others[0] + 1}, which also holds words")
    # Joined exports repeat their headings.
    rows = (row for row in islice(rows, top + 1, None) if row != heading_row)
    return first_words(_cells(_without_totals(rows, note), columns), note, asked=bool(number))


def word_columns(rows: Iterable[Row]) -> list[int]:
    """The column with the most different words, and any other that is mostly different words."""
    columns: dict[int, list[str]] = defaultdict(list)
    for row in rows:
        for index, cell in enumerate(row[:SAMPLE]):
            if cell:
                columns[index].append(word_in(cell))
    counts = {index: len(set(words) - _LABELS) for index, words in sorted(columns.items())}
    best = max(counts, key=counts.__getitem__, default=0)
    return [i for i in counts if i == best or counts[i] > 0.6 * len(columns[i])]


def _refuse_rivals(columns: Sequence[int], rows: Sequence[Row]) -> None:
    if len(columns) > 1:
        found = " and ".join(f"{i + 1} ({_example(rows, i)})" for i in columns[:2])
        raise Unusable(f"columns {found} both hold words; {_NAME_A_COLUMN.format(columns[0] + 1)}")


def _is_run(rows: Sequence[Row], headings: tuple[int, list[int]] | None) -> bool:
    """Whether the delimiter separates words, as in "cat, dog, emu", and not fields."""
    widths = [_filled(row) for row in rows]
    if len(rows) == 1 and headings:
        # In "Week,Word" and "word,count" it is a heading. In "cat,word,dog" it is one of the words.
        first = headings[1][0]
        return widths[0] > 20 or (widths[0] > 2 and first > 0 and rows[0][first].islower())
    if not headings and sum(width > 1 for width in widths) == 1 and max(widths) >= len(rows) - 1:
        return True
    columns = word_columns(rows)
    inside = sum(bool(_cell(row, i)) for row in rows for i in columns)
    if len(columns) < 3 or inside < 0.8 * sum(min(width, SAMPLE) for width in widths):
        return False
    if not headings:
        return True
    top, (first, *_) = headings
    if (first and rows[top][first].islower()) or widths[top] < max(widths):
        fix = _NAME_A_COLUMN.format(first + 1)
        raise Unusable(f"{quote(rows[top][first])} may be a heading or one of the words; {fix}")
    return False


def _run_cells(row: Row) -> Iterable[str]:
    """The cells of "Week 1: cat, dog" without the label. In "cat: pet, emu: bird" there is none."""
    if len(row) > 1 and without_label(row[1]) == row[1]:
        return chain([without_label(row[0])], islice(row, 1, None))
    return row


def _heads_numbers(first: Row, second: Row) -> bool:
    """Whether the first row has no number, and a name above a number in the second."""
    return not any(map(_NUMBER.fullmatch, first)) and any(
        _NUMBER.fullmatch(below) and not re.search(r"\d", above) and _plain(above) not in _MISSING
        for above, below in zip(first, second, strict=False)
    )


def _peek_rows(rows: Iterator[Row]) -> tuple[list[Row], Iterator[Row]]:
    sample, cells = [], 0
    for row in rows:
        sample.append(row)
        cells += len(row)
        if len(sample) == SAMPLE or (cells > _SAMPLE_CELLS and len(sample) > 1):
            break
    return sample, chain(sample, rows)


def _no_wider(rows: Iterable[Row], width: int) -> Iterator[Row]:
    """Guards a column that was chosen from the sample against words in columns that start later."""
    for row in rows:
        if len(row) > width and any(map(word_in, row[width:])):
            cause = f"the row {quote(','.join(row))} has more columns than the first rows"
            raise Unusable(f"{cause}; {_NAME_A_COLUMN.format(1)}")
        yield row


def _without_totals(rows: Iterator[Row], note: Note) -> Iterator[Row]:
    """Drops a last row such as "Total,6". Only a list in lower case shows that it is no word."""
    previous: Row = []
    last = next(rows, previous)
    for row in rows:
        yield last
        previous, last = last, row
    is_sum = {"Total", "TOTAL", "Totals"}.intersection(last) and any(map(_NUMBER.fullmatch, last))
    if is_sum and any(word_in(cell) and cell.islower() for cell in previous):
        note("left out the last row, of totals")
    else:
        yield last


def _cells(rows: Iterable[Row], columns: Sequence[int]) -> Iterator[str]:
    for row in rows:
        if cells := [row[i] for i in columns if i < len(row) and row[i]]:
            yield from cells
        elif any(map(word_in, row)):
            yield ""  # Counted as skipped, because the word may be in the wrong column.


def _example(rows: Iterable[Row], column: int) -> str:
    return quote(next(filter(None, (_cell(row, column) for row in rows)), ""))


def _cell(row: Row, column: int) -> str:
    return row[column] if column < len(row) else ""


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]+", " ", fold(trim(heading[:200]))).strip()
