"""Draw the charts of one result: its layers, roofline, memory or latency, or those of `tune` and `bisect`."""

import contextlib
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from runner.kinds.serve import CURVE
from runner.reporting.charts import (
    divergence,
    history,
    latency_by_rate,
    layers,
    memory_timeline,
    roofline,
    trade_off,
)
from runner.result import Result, Row

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LAYERS = "layers.png"
ROOFLINE = "roofline.png"
TRADE_OFF = "trade-off.png"
MEMORY = "memory.png"
DIVERGENCE = "speed-against-divergence.png"
HISTORY = "history.png"
LATENCY_BY_RATE = "latency-by-rate.png"
STYLE = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False, "font.size": 9}


def names(tables: dict[str, list[Row]]) -> list[str]:
    wanted = {
        LAYERS: tables.get("layers"),
        ROOFLINE: roofline.points_of(tables),
        TRADE_OFF: trade_off.timed_trials(tables)[1:],
        DIVERGENCE: divergence.of_trials(tables),
        MEMORY: tables.get("memory_timeline"),
        LATENCY_BY_RATE: tables.get(CURVE),
        HISTORY: history.against_the_start(tables),
    }
    return [name for name, content in wanted.items() if content]


def draw(result: Result, folder: Path) -> None:
    if not (wanted := names(result.tables)):
        return
    with style():
        for name in wanted:
            CHARTS[name].draw(result).savefig(folder / name, dpi=130)


@contextlib.contextmanager
def style() -> Iterator[None]:
    import matplotlib  # Imported here because it takes half a second, and many runs have no charts.

    with matplotlib.rc_context(STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


class Chart(NamedTuple):
    title: str
    draw: "Callable[[Result], Figure]"


CHARTS = {
    LAYERS: Chart("Time by layer", layers.draw),
    ROOFLINE: Chart("Roofline", roofline.draw),
    MEMORY: Chart("Memory through the step", memory_timeline.draw),
    LATENCY_BY_RATE: Chart("Latency by rate", latency_by_rate.draw),
    HISTORY: Chart("By commit", history.draw),
    DIVERGENCE: Chart("Speed against divergence", divergence.draw),
    TRADE_OFF: Chart("Speed, accuracy and memory", trade_off.draw),
}
