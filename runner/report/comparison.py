"""A sweep's jobs, side by side."""

from collections.abc import Iterable

from runner.report.formats import interval, number
from runner.report.tables import Grid
from runner.result import Result, Row
from runner.summary import reduced_batch

FILE = "comparison.csv"

HEADLINES = {
    "train/images_per_s": "train images/s",
    "test/images_per_s": "test images/s",
    "latency/median_ms": "latency ms",
    "layers/forward_ms": "forward ms",
    "layers/backward_ms": "backward ms",
    "operators/forward_ms": "forward ms",
    "loader/images_per_s": "loader images/s",
    "tune/images_per_s": "trial images/s",
}
ACCURACY = {"test/top1": "top-1", "test/map": "mAP"}
DETAILS = (*ACCURACY, "train/peak_memory_mb", "test/peak_memory_mb")


def present(names: Iterable[str], results: list[Result]) -> list[str]:
    return [name for name in names if any(name in result.metrics for result in results)]


def headline(result: Result, name: str, with_interval: bool = False) -> str:
    """One of a run's main figures, with its unit and anything that must be read with it."""
    remarks = [interval(result.metrics, name) if with_interval else "", reduced_batch(result.metrics, name)]
    if name == "ab/ratio":
        remarks += [row.get("remark", "") for row in result.tables.get("comparisons", [])[:1]]
    brackets = f" ({'; '.join(filter(None, remarks))})" if any(remarks) else ""
    return f"{number(result.metrics[name])} {HEADLINES.get(name, 'time B/A')}{brackets}"


def rows(results: list[Result]) -> list[Row]:
    columns = [f"{name}{end}" for name in present(HEADLINES, results) for end in ("", "_low", "_high")]
    columns += present(DETAILS, results)
    for reference in present(("train/reference_batch_size", "test/reference_batch_size"), results):
        columns += [reference.replace("reference_", ""), reference]
    return [
        {"job": result.name, "status": result.status}
        | {column: result.metrics.get(column) for column in columns}
        | {"warnings": " ".join(dict.fromkeys(w.code for w in result.warnings)), "command": result.command}
        for result in results
    ]


def grid(results: list[Result]) -> Grid:
    """A stretch of rows for each kind of figure, which keeps the table narrow; then the jobs that failed."""
    table: list[Row] = []
    for name in present(HEADLINES, results):
        phase, timed = name.partition("/")[0], [result for result in results if result.metrics.get(name)]
        table += [{"job": ""}] if table else []
        for result in timed:
            metrics = result.metrics
            ratio = metrics[name] / timed[0].metrics[name]
            peak = metrics.get(f"{phase}/peak_memory_mb")
            row = {
                "job": result.name,
                "result": headline(result, name),
                "95% interval": interval(metrics, name),
                "speed": f"{1 / ratio if name.endswith('_ms') else ratio:.2f}x",
                "MB": peak and f"{peak:,.0f}",
            }
            table.append(
                row
                | {
                    label: f"{metrics[key]:.4f}"
                    for key, label in ACCURACY.items()
                    if phase == "test" and key in metrics
                }
            )
    table += [
        {"job": r.name, "result": r.status}
        for r in results
        if r.status != "ok" or not present(HEADLINES, [r])
    ]
    headings = [
        key
        for key in dict.fromkeys(key for row in table for key in row)
        if any(row.get(key) for row in table)
    ]
    cells = [[row.get(key) or "" for key in headings] for row in table]
    return Grid("", headings, cells, frozenset(range(1, len(headings))))
