"""Numbers as people read them."""

import math


def number(value: float, digits: int = 3) -> str:
    """At least `digits` significant digits, with no exponent in the everyday range."""
    if isinstance(value, int) or value == 0:
        return f"{value:,.0f}"
    if abs(value) < 1e-3:
        return f"{value:.1e}"
    return f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def interval(metrics: dict[str, float], name: str) -> str:
    if f"{name}_low" not in metrics:
        return ""
    return f"{number(metrics[f'{name}_low'])} to {number(metrics[f'{name}_high'])}"


def cell(column: str, value: object) -> str:
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:.1%}" if column.endswith("share") else number(value)
    if isinstance(value, list):
        return ("x" if all(isinstance(part, int) for part in value) else ", ").join(map(str, value))
    return plain(str(value))


def plain(text: str) -> str:
    """Names come from users' files; a control character in one must not drive the terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
