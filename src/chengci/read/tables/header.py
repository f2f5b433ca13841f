"""Find the row of a grid that names its columns."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from chengci.read.tables.names import LABEL, PART, is_text_name, plain

_HEADER_WITHIN = 30
_FIGURE = re.compile(r"(?=\D*\d)[\d\s.,:/+\-eE年月日T]+")


def find_header(rows: Sequence[Sequence[str]], expected: Iterable[str]) -> tuple[int, list[str] | None]:
    """Where the data starts, and the names of the columns if a row gives them."""
    expected = {plain(name) for name in expected if not name.isdecimal()}

    def is_name(cell: str) -> bool:
        return is_text_name(cell) or (len(cell) < 100 and plain(cell) in expected)

    filled = [sum(map(bool, map(str.strip, row))) for row in rows]
    usual = Counter(filter(None, filled)).most_common(1)[0][0]
    if 1 < filled[0] < usual and [at for at, row in enumerate(rows[:_HEADER_WITHIN]) if any(map(is_name, row))] == [0]:
        usual = filled[0]  # Most texts have separators with no quotes.
    # Titles, notes and export details above a table fill fewer cells than its rows do.
    full = [index for index, count in enumerate(filled) if count >= usual or count > max(1, 0.7 * usual)]
    widest = max(filled[index] for index in full[:4])
    for place, index in enumerate(full[:_HEADER_WITHIN]):
        row = rows[index]
        if 4 * sum(map(is_figure, row)) >= len(row):
            continue
        below = [rows[other] for other in full[place + 1 : place + 200] if rows[other] != row]
        is_title = filled[index] == 1 < widest and not any(map(is_name, row)) and row[0]
        # Only a questionnaire has sentences for names, and then its other names show them to be so.
        has_sentences = any(len(cell) > 80 or re.search("[。！]", cell) for cell in row)
        if is_title or (has_sentences and (place > 0 or _unlike_cells(row, below) < 2)):
            continue
        # 评论 may be a value as well as a name, but then it comes again in its column, or far down a list.
        has_name = sum(bool(PART.fullmatch(plain(cell))) for cell in row) > 1 or any(
            is_name(cell) and not any(other[at : at + 1] == [cell] for other in below) for at, cell in enumerate(row)
        )
        if (has_name and place < 4) or ((has_name or place == 0) and _unlike_cells(row, below)):
            return index + 1, [cell.strip() for cell in row]
    return min(index for index, row in enumerate(rows) if filled[index] and len(row) >= usual), None


def is_figure(cell: str) -> bool:
    return _FIGURE.fullmatch(cell) is not None


def _unlike_cells(row: Sequence[str], below: Sequence[Sequence[str]]) -> int:
    """How many cells are of another sort than their column: a label over figures, or ASCII over Chinese."""
    unlike = 0
    for index, cell in enumerate(row):
        column = [other[index] for other in below if index < len(other) and other[index].strip()]
        if cell.strip() and column and not is_figure(cell):
            over_figures = sum(map(is_figure, column)) > 0.9 * len(column)
            over_chinese = cell.isascii() and sum(map(str.isascii, column)) < 0.1 * len(column)
            unlike += (
                over_figures or over_chinese or (len(cell) <= 4 and len(row) > 1 and bool(LABEL.search(plain(cell))))
            )
    return unlike
