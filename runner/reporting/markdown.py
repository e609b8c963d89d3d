"""Write Markdown, escaped so that names from users' files are shown as plain text."""

import re
from collections.abc import Iterable, Sequence

from runner.formats import printable


def text(value: str) -> str:
    # An underscore inside a word is not escaped: it marks no emphasis, and metric names are full of them.
    return re.sub(r"([\\`*\[\]<>|&~$#@]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", printable(value))


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [map(text, headings), ["---"] * len(headings), *(map(text, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
