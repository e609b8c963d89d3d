"""Which of a result's tables the terminal shows, and which of their rows and columns."""

from collections.abc import Iterator
from typing import NamedTuple

from runner.formats import cell, counted, interval
from runner.result import Result, Row, layer_label, memory


class TextTable(NamedTuple):
    """A table as text, ready for the terminal, Markdown or a page."""

    title: str
    headings: list[str]
    rows: list[list[str]]
    numeric: frozenset[int] = frozenset()
    note: str = ""
    """Shown below the table."""


KERNEL_COLUMNS = {"forward_kernel_ms": "fwd kernel", "backward_kernel_ms": "bwd kernel"}
LAYER_COLUMNS = {
    "name": "layer",
    "type": "type",
    "fused": "fused with",
    "output_shape": "output",
    "forward_ms": "fwd ms",
    "backward_ms": "bwd ms",
    "share": "share",
    **KERNEL_COLUMNS,
    "forward_gflop_per_s": "fwd GFLOP/s",
    "forward_roof_share": "of roof",
    "forward_bound": "bound",
    "stalls": "stalls",
}
TYPE_COLUMNS = {
    "name": "type",
    "calls": "calls",
    "forward_ms": "fwd ms",
    "backward_ms": "bwd ms",
    "share": "share",
}
TRIAL_COLUMNS = {
    "setting": "setting",
    "speedup": "speed-up",
    "interval": "95% interval",
    "step_ms": "step ms",
    "p99_ms": "p99 ms",
    "peak_memory_mb": "peak MB",
    "output_error": "output error",
    "accuracy_drop": "accuracy lost",
    "model_mb": "file MB",
    "verdict": "verdict",
}
OPERATOR_COLUMNS = {
    "name": "case",
    "input_shape": "input",
    "precision": "type",
    "layout": "layout",
    "median_ms": "fwd ms",
    "backward_median_ms": "bwd ms",
    "forward_roof_share": "of roof",
    "forward_bound": "bound",
    "error": "error",
    "status": "status",
}
MEMORY_COLUMNS = {"saved_mb": "saved MB", "forward_mb": "needs MB, fwd", "backward_mb": "needs MB, bwd"}
IN_FILES_ONLY = ("layers_by_depth", "memory_by_depth", "memory_timeline")
TYPES_SHOWN = 6
ROWS_SHOWN = 15
"""The number of layers shown for a Caffe log, which has no config to give `benchmark.top`."""


def text_tables(result: Result) -> Iterator[TextTable]:
    for name, rows in result.tables.items():
        if name == "layers":
            top = sorted(rows, key=lambda row: -row["share"])[
                : result.config.get("benchmark", {}).get("top", ROWS_SHOWN)
            ]
            top = [row | {"name": layer_label(row), "stalls": row.get("stalls") or None} for row in top]
            yield text_table(f"The {len(top)} most expensive of {len(rows)} rows", top, LAYER_COLUMNS)
        elif name == "layers_by_type":
            yield text_table("By type", rows[:TYPES_SHOWN], TYPE_COLUMNS | KERNEL_COLUMNS)
        elif name == "memory":
            top = memory.largest_first(rows)[: result.config["benchmark"]["top"]]
            predicted = ", predicted" if result.config["benchmark"]["predict"] else ""
            columns = {"name": "layer", "type": "type", "output_shape": "output"} | MEMORY_COLUMNS
            top = [row | {"name": layer_label(row)} for row in top]
            yield text_table(f"The {len(top)} largest of {len(rows)} rows{predicted}", top, columns)
        elif name == "memory_by_type":
            yield text_table(
                "By type", rows[:TYPES_SHOWN], {"name": "type", "calls": "calls"} | MEMORY_COLUMNS
            )
        elif name == "operators":
            yield text_table(result.scopes["operators"], rows, OPERATOR_COLUMNS)
        elif name == "trials" and rows:
            rows = [row | {"interval": interval(row, "speedup") or None} for row in rows]
            yield text_table("Trials", rows, TRIAL_COLUMNS)
        elif name == "nodes_on_cpu":
            columns = {"name": "node", "operator": "operator"}
            yield text_table(f"{counted(len(rows), 'node')} left on the CPU", rows[:ROWS_SHOWN], columns)
        elif name not in IN_FILES_ONLY and rows:
            columns = {
                column: column.replace("mb_per_", "MB/")
                .replace("_mb", " MB")
                .replace("_per_", "/")
                .replace("_", " ")
                for column in rows[0]
            }
            yield text_table(name.replace("_", " ").capitalize(), rows, columns)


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
