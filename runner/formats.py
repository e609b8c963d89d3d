"""Format numbers and text for display."""

import math
import os
import shutil
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path

ITEMS_LISTED = 6


def number(value: float, digits: int = 3) -> str:
    """Format a number with at least `digits` significant digits. Below 0.001, use two and an exponent."""
    if isinstance(value, int) or value == 0:
        return f"{value:,.0f}"
    if abs(value) < 1e-3:
        return f"{value:.1e}"
    return f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"


def counted(count: float, noun: str) -> str:
    """Return "1 thread" or "2 threads"."""
    return f"{count:,.0f} {noun}" if count == 1 else f"{count:,.0f} {noun}s"


def first_few(items: Sequence[str], limit: int) -> str:
    """Join the first few names with commas, and count the rest."""
    shown = ", ".join(items[:limit])
    return f"{shown} and {len(items) - limit:,} more" if len(items) > limit else shown


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def interval(metrics: dict[str, float], name: str) -> str:
    if metrics.get(f"{name}_low") is None:
        return ""
    return f"{number(metrics[f'{name}_low'])} to {number(metrics[f'{name}_high'])}"


def cell(column: str, value: object) -> str:
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:.1%}" if "share" in column.split("_") else number(value)
    if isinstance(value, list):
        return ("x" if all(isinstance(part, int) for part in value) else ", ").join(map(str, value))
    return printable(str(value))


def printable(text: str) -> str:
    """Escape unprintable characters, so that a name from a user's file cannot control the terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def short_path(path: Path) -> str:
    """Return the path relative to the working directory, if it is inside it."""
    relative = os.path.relpath(path)
    return str(path) if relative.startswith("..") else relative


def terminal_width() -> int | None:
    """Return the width to keep to: that of `COLUMNS` or of the terminal. None for a pipe with neither."""
    return shutil.get_terminal_size().columns if sys.stdout.isatty() or os.environ.get("COLUMNS") else None


def fitted(text: str) -> str:
    """Wrap a message between its words, if there is a width to keep to."""
    width = terminal_width()
    return "\n".join(part for line in text.splitlines() for part in wrapped(line, width)) if width else text


def wrapped(text: str, width: int, indent: int = 0) -> list[str]:
    return textwrap.wrap(
        text, max(width, 1), subsequent_indent=" " * indent, break_long_words=False, break_on_hyphens=False
    ) or [""]


def listed(items: Sequence[str]) -> str:
    """Join the first few items, which may hold commas, and count the rest."""
    more = f"; and {len(items) - ITEMS_LISTED:,} more" if len(items) > ITEMS_LISTED else ""
    return "; ".join(items[:ITEMS_LISTED]) + more
