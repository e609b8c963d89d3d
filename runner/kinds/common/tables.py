"""A table as text."""

from typing import NamedTuple

from runner.formats import cell
from runner.result import Row

TYPES_SHOWN = 6
"""The number of rows in a table by type of layer."""


class TextTable(NamedTuple):
    """A table as text, ready for the terminal, Markdown or a page."""

    title: str
    headings: list[str]
    rows: list[list[str]]
    numeric: frozenset[int] = frozenset()
    note: str = ""
    """Shown below the table."""


def text_table(title: str, rows: list[Row], columns: dict[str, str]) -> TextTable:
    """Format rows as text. `columns` maps a row's key to its heading. Empty columns are left out."""
    filled = {
        key: heading
        for key, heading in columns.items()
        if any(row.get(key) not in (None, "") for row in rows)
    }
    numeric = (i for i, key in enumerate(filled) if any(type(row.get(key)) in (int, float) for row in rows))
    cells = [[cell(key, row.get(key)) for key in filled] for row in rows]
    return TextTable(title, list(filled.values()), cells, frozenset(numeric))
