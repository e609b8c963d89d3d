"""`benchmark=operators`: single operators over a set of shapes."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from runner.kinds.common.figures import figure
from runner.kinds.common.kind import KeyFigure, Kind, Unread
from runner.kinds.common.tables import TextTable, text_table
from runner.kinds.common.work import TimedWork
from runner.result import Result, Row
from runner.result.metric import Metric, Use
from runner.result.metrics import FROM_REPEATS, MAIN, REPEATED, time
from runner.spec.base import Count
from runner.spec.benchmark import BenchmarkSpec
from runner.spec.run import RunSpec
from runner.spec.shapes import Layout, Precision, Shape, as_list

_OPERATORS_SUM: dict[str, Any] = FROM_REPEATS | {"void_if": "operators/wrong"}
# A `*` is a case.
METRICS = (
    time("operators/forward_ms", "forward", use=MAIN, **_OPERATORS_SUM),
    time("operators/backward_ms", "backward", use=Use.COMPARE, of_backward_pass=True, **_OPERATORS_SUM),
    time("operators/*/median_ms", "forward", is_median=True, **REPEATED),
    time("operators/*/backward_median_ms", "backward", is_median=True, of_backward_pass=True),
    Metric("operators/cases", "cases", ""),
    Metric("operators/wrong", "wrong cases", "", "lower"),
    Metric("operators/unsupported", "cases that did not run", "", "lower"),
)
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


class OperatorsSpec(BenchmarkSpec):
    """The settings of the benchmark that times single operators over a set of shapes."""

    shapes: str
    cases: tuple[Shape, ...]
    """Filled in from the file that `shapes` names; empty for `shapes=model`."""
    tier: Literal["precommit", "nightly"]
    precisions: (
        Literal["all"] | Annotated[tuple[Precision, ...], BeforeValidator(as_list), Field(min_length=1)]
    )
    layouts: (
        Literal["auto", "all"] | Annotated[tuple[Layout, ...], BeforeValidator(as_list), Field(min_length=1)]
    )
    cache: Literal["warm", "cold"]
    backward: bool
    iterations: Count

    @model_validator(mode="after")
    def _distinct_names(self) -> Self:
        names = [case.name for case in self.cases]
        if duplicate := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"two cases of {self.shapes} are named {duplicate}; give each its own name")
        return self


def _job_name(run: RunSpec, settings: OperatorsSpec) -> str | None:
    return None if settings.shapes == "model" else f"{settings.shapes} operators"


def _unread(run: RunSpec, settings: OperatorsSpec, typed: set[str]) -> Iterator[Unread]:
    yield ("warmup", "fold_batch_norm", "dataset"), "benchmark=operators times single operators"
    if settings.shapes != "model":
        yield ("model",), "benchmark=operators uses the model only with benchmark.shapes=model"
    if isinstance(run.batch_size, int):
        yield ("benchmark.tier",), "batch_size is a number"
    if "benchmark.precisions" in typed:
        yield ("precision",), "benchmark.precisions is set"
    if settings.layouts != "auto":
        yield ("channels_last",), "benchmark.layouts is set"


def operator_rows(result: Result) -> Iterator[tuple[str, Row]]:
    """Yield each operator's row with a label.

    A label names the precision or layout only if that varies within the suite, so that the rows of an fp32
    suite match those of an fp16 one.
    """
    rows = result.tables.get("operators", [])
    varying = [key for key in ("precision", "layout") if len({row[key] for row in rows}) > 1]
    if len({(row["name"], row["batch_size"], row["precision"]) for row in rows}) == len(rows):
        varying = [key for key in varying if key != "layout"]
    for row in rows:
        yield "_".join([f"{row['name']}/b{row['batch_size']}", *(row[key] for key in varying)]), row


def _work(metric: Metric, result: Result) -> TimedWork:
    cases = sorted((label, str(row["input_shape"]), row["settings"]) for label, row in operator_rows(result))
    return TimedWork({"set of cases": cases}, {"cache": result.config.get("benchmark", {}).get("cache")})


def _figures(result: Result) -> Iterator[KeyFigure]:
    for name in ("operators/forward_ms", "operators/backward_ms"):
        if name in result.metrics:
            yield figure(name, result, "the sum of the cases")


def _cases(result: Result, rows: list[Row]) -> TextTable:
    return text_table(result.scopes["operators"], rows, OPERATOR_COLUMNS)


KIND = Kind(
    "operators",
    METRICS,
    settings=OperatorsSpec,
    job_name=_job_name,
    reads_precision=False,  # It has `benchmark.precisions`.
    reads_roofline=True,
    unread=_unread,
    work=_work,
    figures=_figures,
    tables={"operators": _cases},
)
