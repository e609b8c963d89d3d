"""Lay out a table in a given width, without ever splitting a number or a name."""

import itertools
from collections.abc import Iterator

from rich.cells import cell_len

from runner.formats import printable, wrapped
from runner.kinds.common.tables import TextTable

GAP = 2
INDENT = 2
"""Sets the further lines of a row's name apart from the next row's."""
WHOLE_CELL = 24
"""A numeric column's cell of up to this length, such as a number with its unit, stays on one line."""
MIN_TEXT = 16
MAX_WORD = 40
"""A longer word, such as a path, runs over the edge of its column instead of widening it."""


def table_lines(table: TextTable, width: int) -> Iterator[tuple[str, int | None]]:
    """Yield each line with the index of its row, if any. Columns that do not fit go on in a further table."""
    columns = [list(map(printable, column)) for column in zip(table.headings, *table.rows, strict=True)]
    full = [max(map(cell_len, column)) for column in columns]
    indents = [INDENT if at == 0 else 0 for at in range(len(columns))]
    least = [
        min(_least_width(column, at in table.numeric) + indents[at], full[at])
        for at, column in enumerate(columns)
    ]
    parts = [[0]]
    for at in range(1, len(columns)):
        if len(parts[-1]) > 1 and sum(least[each] + GAP for each in parts[-1]) + least[at] > width:
            parts.append([0])
        parts[-1].append(at)
    for number, part in enumerate(parts):
        widths = {at: least[at] for at in part}
        spare = width - sum(widths.values()) - GAP * (len(part) - 1)
        for at in sorted(part, key=lambda at: full[at] - least[at]):
            more = max(min(full[at] - least[at], spare), 0)
            widths[at] += more
            spare -= more
        if number:
            yield "", None
        for row in range(len(table.rows) + 1):
            cells = [
                _cell_lines(columns[at][row], widths[at], at in table.numeric, indents[at]) for at in part
            ]
            for line in itertools.zip_longest(*cells):
                padded = (text or " " * widths[at] for at, text in zip(part, line, strict=True))
                yield (" " * GAP).join(padded).rstrip(), row - 1 if row else None
            if row == 0:
                yield "─" * min(sum(widths.values()) + GAP * (len(part) - 1), width), None


def _least_width(column: list[str], is_numeric: bool) -> int:
    heading, *cells = column
    whole = [cell for cell in cells if len(cell) <= (WHOLE_CELL if is_numeric else MIN_TEXT)]
    words = " ".join([heading, *cells]).split()
    longest_word = max((cell_len(word) for word in words if len(word) <= MAX_WORD), default=MAX_WORD)
    return max(longest_word, *map(cell_len, whole), MIN_TEXT if len(whole) < len(cells) else 0)


def _cell_lines(text: str, width: int, to_right: bool, indent: int) -> list[str]:
    lines = [text] if cell_len(text) <= width else wrapped(text, width, indent)
    pads = (" " * (width - cell_len(line)) for line in lines)
    return [pad + line if to_right else line + pad for line, pad in zip(lines, pads, strict=True)]
