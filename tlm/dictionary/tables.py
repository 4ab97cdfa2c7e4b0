"""Rule 4 of docs/word-files.md: find the column of words in a table."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise

from tlm.dictionary.decoding import Note, Unusable
from tlm.dictionary.entries import SAMPLE, TOP, trim, without_extras, without_title, words_in
from tlm.dictionary.spelling import quote

Row = Sequence[str]

ALL = "all"  # The column name that selects every column.
# Best first: a teacher's sheet may have both "Word" and "Term".
_HEADINGS = (
    r"(head)?words?( ?list| ?\d+)?",
    r"[a-z]+ words?",
    r"lemmas?|vocab(ulary)?|spellings?|english",
    r"terms?",
)
_MAX_HEADINGS = 20  # A longer row of words is a list that happens to have "word" in it.
_NUMBER = re.compile(r"[-+]?\d[\d.,% ]*|NaN|NA|N/A|null|None")
_FIX = 'add ":{}" to the path to take that column, or ":all" to take every cell'


def headed_columns(row: Row, name: str | None = None) -> list[int]:
    """The cells of a row that have this name, or by default the best name for a column of words."""
    cells = [trim(cell).lower().replace("_", " ") for cell in row[:SAMPLE]]
    for heading in [re.escape(name.lower().replace("_", " "))] if name else _HEADINGS:
        if found := [i for i, cell in enumerate(cells) if re.fullmatch(heading, cell)]:
            return found
    return []


def find_headings(rows: Sequence[Row], name: str | None = None) -> tuple[int, list[int]] | None:
    """The index of the row of headings, and the columns that it marks as words."""
    widest = max(map(_width, rows[:TOP]), default=0)
    for top, row in enumerate(rows[:TOP]):
        columns = headed_columns(row, name)
        if name and columns:
            return top, columns
        # A single cell above a table is a title. "word" next to a number is an entry, not a
        # heading.
        if columns and _width(row) >= min(2, widest) and not any(map(_NUMBER.fullmatch, row)):
            above = [other for other in rows[:top] if _width(other) >= _width(row)]
            if not any(map(words_in, _column(above, columns[0]))):
                return top, columns
    return None


def word_columns(rows: Sequence[Row]) -> list[int]:
    """The column with the most different words, and then any other that is a column of words."""
    columns = [_column(rows, i) for i in range(min(max(map(len, rows)), SAMPLE))]
    best = max(range(len(columns)), key=lambda i: _count_words(columns[i]), default=0)
    return [best] + [i for i, cells in enumerate(columns) if i != best and _are_words(cells)]


def table_entries(rows: Iterable[Row], column: str | None, note: Note) -> Iterator[str]:
    """The cells that should hold words. column is a heading, a number from 1, or ALL."""
    rest = ([cell.strip() for cell in row] for row in rows if any(row))
    sample = _sample(rest)
    number = int(column) if column and re.fullmatch("[1-9][0-9]{0,5}", column) else None
    name = None if number or column == ALL else column
    headings = find_headings(sample, name)
    if name and not headings:
        known = ", ".join(map(quote, max(sample[:TOP], key=_width, default=[])[:8]))
        raise Unusable(f"it has no column {quote(name)}; give a number, or one of {known}")
    if not sample or column == ALL or (not column and _is_run(sample, headings)):
        note("took every cell as a word")
        return without_extras(filter(None, chain.from_iterable(chain(sample, rest))), note)

    top, headed = headings or (_unknown_headings(sample), [])
    heading_row, body = sample[top] if top >= 0 else [], sample[top + 1 :]
    if not body:
        raise Unusable('it has headings and no words; add the words, or add ":all" to the path')
    if not column:
        _refuse_rivals(body, headed)
    chosen = [number - 1] if number else headed or word_columns(body)
    if top > 0:
        note(f"left out what is above the headings, from {quote(' '.join(sample[0]).strip())}")
    _note_columns(heading_row, body, chosen, note)

    # Joined exports repeat their headings.
    below = _without_totals((row for row in chain(body, rest) if row != heading_row), note)
    known_width = None if headed or number else max(map(len, sample))
    entries = without_extras(_cells(below, chosen, known_width), note, named=bool(number))
    return entries if heading_row else without_title(entries, note)


def _refuse_rivals(body: Sequence[Row], headed: list[int]) -> None:
    """Refuse a table in which two columns could be the words.

    A heading decides between them, unless its column is mostly repeats, as when "Term" holds
    "autumn" in every row.
    """
    found = word_columns(body)
    chosen = (headed or found)[0]
    rivals = [i for i in found if i != chosen and _are_words(_column(body, i))]
    if rivals and not (headed and _are_words(_column(body, chosen), share=0.5)):
        both = " and ".join(f"{i + 1} ({_first(body, i)})" for i in (chosen, rivals[0]))
        raise Unusable(f"columns {both} both hold words; {_FIX.format(found[0] + 1)}")


def _note_columns(headings: Row, body: Sequence[Row], chosen: list[int], note: Note) -> None:
    for i in chosen:
        which = f"headed {_first([headings], i)}" if headings else f"from {_first(body, i)} on"
        note(f"took column {i + 1}, {which}")
    others = (cell for row in body for i, cell in enumerate(row) if i not in chosen)
    if word := next(filter(words_in, others), None):
        note(f"left out the other columns, which have words such as {quote(word)}")


def _sample(rows: Iterator[Row]) -> list[Row]:
    """The first rows, for judging the layout. Fewer are taken if they are long, to bound memory."""
    sample, cells = [], 0
    for row in islice(rows, SAMPLE):
        sample.append(row)
        if (cells := cells + len(row)) > 100 * SAMPLE and len(sample) > 1:
            break
    return sample


def _is_run(rows: Sequence[Row], headings: tuple[int, list[int]] | None) -> bool:
    """Whether the separator is between words, as in "cat, dog, emu", and not between fields."""
    wide = [row for row in rows if _width(row) > 1]
    is_one_line = len(wide) == 1 and wide[0] is rows[-1]
    is_grid = any(_width(row) > 2 for row in wide) and _are_words(list(chain.from_iterable(wide)))
    if not (headings and (is_one_line or is_grid)):
        return is_one_line or is_grid
    row, index = rows[headings[0]], headings[1][0]
    if len(row) > _MAX_HEADINGS:
        return True
    if index == 0 or len(row) == 2 or not row[index].islower():
        return False  # As in "word,plural,past" and "Week,Word,Clue".
    if is_one_line:
        return True
    raise Unusable(f"{quote(row[index])} may be a heading or a word; {_FIX.format(index + 1)}")


def _unknown_headings(rows: Sequence[Row]) -> int:
    """The index of a heading row whose names are unfamiliar, or -1 if there is none.

    The first row of several cells counts as headings if it has text above a number.
    """
    for top, (row, below) in enumerate(pairwise(rows[:TOP])):
        if _width(row) > 1:
            above = (a for a, b in zip(row, below, strict=False) if _NUMBER.fullmatch(b))
            return (
                top
                if any(a[:1].isalpha() for a in above) and not any(map(_NUMBER.fullmatch, row))
                else -1
            )
    return -1


def _without_totals(rows: Iterator[Row], note: Note) -> Iterator[Row]:
    """Drop a last row such as "Total,6", if the row above it is in lower case."""
    previous: Row = []
    for row, following in pairwise(chain(rows, [[]])):
        if not following and "Total" in row and "".join(previous).islower():
            note("left out the last row, of totals")
        else:
            yield (previous := row)


def _cells(rows: Iterable[Row], columns: list[int], known_width: int | None) -> Iterator[str]:
    """The chosen cells. A row with words beyond `known_width`, the sample's width, is refused."""
    for row in rows:
        if known_width and any(map(words_in, row[known_width:])):
            raise Unusable(f"the row {quote(','.join(row))} has extra words; {_FIX.format(1)}")
        if cells := [row[i] for i in columns if i < len(row) and row[i]]:
            yield from cells
        elif any(map(words_in, row)):
            yield ""  # Counted as skipped, because the word may be in the wrong column.


def _are_words(cells: Row, share: float = 0.7) -> bool:
    """Whether these are different words, and not numbers, definitions or labels that repeat."""
    return _count_words(cells) > share * _width(cells)


def _count_words(cells: Row) -> int:
    return len({word for cell in cells if not _NUMBER.fullmatch(cell) for word in words_in(cell)})


def _column(rows: Iterable[Row], index: int) -> list[str]:
    return [row[index] for row in rows if index < len(row) and row[index]]


def _first(rows: Iterable[Row], index: int) -> str:
    return quote("".join(_column(rows, index)[:1]))


def _width(row: Row) -> int:
    """The number of cells that are not empty."""
    return sum(map(bool, row))
