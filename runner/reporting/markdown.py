"""Write Markdown, escaped so that names from users' files are shown as plain text."""

import re
from collections.abc import Iterable, Sequence

from runner.formats import printable
from runner.kinds.common.tables import TextTable


def text(value: str) -> str:
    # An underscore inside a word is not escaped: it marks no emphasis, and metric names are full of them.
    return re.sub(r"([\\`*\[\]<>|&~$#@]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", printable(value))


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [map(text, headings), ["---"] * len(headings), *(map(text, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def titled_table(shown: TextTable) -> str:
    return "\n\n".join(filter(None, [text(shown.title), table(shown.headings, shown.rows), text(shown.note)]))


def folded(line: str, summary: str, parts: Iterable[str]) -> str:
    """Return a line in bold, and below it these pieces of Markdown, which a click on the summary shows."""
    opening = [f"**{text(line)}**", f"<details>\n<summary>{summary}</summary>"]
    return "\n\n".join([*opening, *filter(None, parts), "</details>"])
