"""What every chart starts from: an empty figure, with its title and the heading of the result."""

from typing import TYPE_CHECKING

from runner.formats import printable
from runner.reporting.heading import heading
from runner.result import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

BARS = 20
"""The most bars in one chart. With more, it would not fit MLflow's pane in a window of 1280x800."""


def titled_figure(result: Result, title: str, height: float) -> "tuple[Figure, Axes]":
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, height), layout="constrained")
    figure.suptitle(title, fontweight="bold", x=0.01, ha="left")
    figure.supxlabel(printable(heading(result)), fontsize=8, color="0.4", x=0.01, ha="left", wrap=True)
    return figure, figure.subplots()
