"""`benchmark=memory`: where a step's memory goes."""

from collections.abc import Iterator
from typing import Literal

from runner.formats import number
from runner.kinds.common import work
from runner.kinds.common.catalogue import declared
from runner.kinds.common.figures import figure, model_name, subrow
from runner.kinds.common.kind import KeyFigure, Kind, Unread
from runner.kinds.common.tables import TYPES_SHOWN, TextTable, text_table
from runner.kinds.common.work import TimedWork
from runner.result import Result, Row, layer_label, memory
from runner.result.metric import Metric, Use
from runner.result.metrics import MAIN, MEMORY_KINDS, peak
from runner.spec.base import Count, Positive
from runner.spec.benchmark import BatchUse, BenchmarkSpec
from runner.spec.run import RunSpec


def _peak_and_parts(prefix: str) -> list[Metric]:
    """Declare the peak of `benchmark=memory`, and its parts at that moment."""
    labels = {kind: kind.replace("optimizer", "optimizer state") for kind in MEMORY_KINDS}
    parts = [Metric(f"memory/{prefix}{kind}_mb", label, "MB", "lower") for kind, label in labels.items()]
    return [
        Metric(f"memory/{prefix}peak_mb", f"{prefix.replace('_', ' ')}peak", "MB", "lower", use=MAIN),
        *parts,
    ]


METRICS = (
    *(metric for prefix in ("", "predicted_") for metric in _peak_and_parts(prefix)),
    peak("memory/allocator_peak_mb", "the allocator's peak"),
    peak("memory/reserved_mb", "reserved"),
    peak("memory/outside_allocator_mb", "outside the allocator"),
    peak("memory/process_peak_mb", "the whole process", of_process="always"),
    Metric("memory/max_batch_size", "largest batch", "", "higher", use=Use.COLUMN),
    Metric("memory/limit_mb", "limit", "MB"),
)
MEMORY_COLUMNS = {"saved_mb": "saved MB", "forward_mb": "needs MB, fwd", "backward_mb": "needs MB, bwd"}


class MemorySpec(BenchmarkSpec):
    """`benchmark=memory`: follow every tensor through one step, real or fake."""

    backward: bool
    predict: bool
    limit_gb: Positive | Literal["auto"] | None
    top: Count

    @property
    def trains(self) -> bool:
        return self.backward


def _fitted_batch(settings: MemorySpec) -> BatchUse | None:
    if settings.predict:
        return None
    return "train" if settings.backward else "test"


def _unread(run: RunSpec, settings: MemorySpec, typed: set[str]) -> Iterator[Unread]:
    yield ("warmup", "budget_s", "model.protocol.train_iterations"), "benchmark=memory times nothing"


def _conflict(run: RunSpec, settings: MemorySpec) -> str | None:
    if run.compile or run.cuda_graphs:
        return "benchmark=memory follows eager PyTorch's tensors. Pass compile=false and cuda_graphs=false."
    if run.batch_size == "max" and (settings.predict or settings.limit_gb):
        return (
            "batch_size=max tries real steps, within memory_limit_gb, and benchmark.limit_gb predicts the "
            "largest batch. Use one or the other."
        )
    if run.sharding and settings.backward:
        return (
            "benchmark=memory measures one device. With sharding, benchmark=train gives each rank's memory."
        )
    return None


def _work(metric: Metric, result: Result) -> TimedWork:
    step = "training" if result.config.get("benchmark", {}).get("backward") else "inference"
    return work.of_network(metric, result, "memory").within({"step": step})


def _figures(result: Result) -> Iterator[KeyFigure]:
    if not (prefix := memory.prefix(result.metrics)):
        return
    metrics, place = result.metrics, memory.peak_place(result.tables["memory_timeline"])
    scope = f"{place}, at batch {metrics['memory/batch_size']:,.0f}; {result.scopes['memory']}"
    yield figure(f"{prefix}peak_mb", result, scope)
    for name in (f"{prefix}{kind}_mb" for kind in MEMORY_KINDS):
        if metrics[name]:
            yield subrow(name, result, f"{metrics[name] / metrics[f'{prefix}peak_mb']:.0%} of the peak")
    details = {
        "memory/process_peak_mb": "with Python, its libraries and the kernels' scratch space",
        "memory/allocator_peak_mb": "the tensors, and cuDNN's and cuBLAS's workspace",
        "memory/reserved_mb": "the most that the allocator held, in use or cached",
        "memory/outside_allocator_mb": "the CUDA context, libraries, and any other process on the card",
    }
    yield from (figure(name, result, detail) for name, detail in details.items() if name in metrics)
    if (largest := metrics.get(name := "memory/max_batch_size")) is not None:
        yield KeyFigure("largest batch", f"{largest:,.0f}" if largest else "none", "", result.scopes[name])


def _largest(result: Result, rows: list[Row]) -> TextTable:
    settings = result.config["benchmark"]
    top = [row | {"name": layer_label(row)} for row in memory.largest_first(rows)[: settings["top"]]]
    predicted = ", predicted" if settings["predict"] else ""
    columns = {"name": "layer", "type": "type", "output_shape": "output"} | MEMORY_COLUMNS
    return text_table(f"The {len(top)} largest of {len(rows)} rows{predicted}", top, columns)


def _by_type(result: Result, rows: list[Row]) -> TextTable:
    return text_table("By type", rows[:TYPES_SHOWN], {"name": "type", "calls": "calls"} | MEMORY_COLUMNS)


def _finding(result: Result) -> str:
    prefix = memory.prefix(result.metrics)
    if not prefix or "memory_timeline" not in result.tables:
        return ""
    metrics, peak_mb = result.metrics, result.metrics[f"{prefix}peak_mb"]
    step = "A training step" if result.config["benchmark"].get("backward") else "An inference step"
    verb = "peaks" if prefix == "memory/" else "is predicted to peak"
    largest = max((f"{prefix}{kind}_mb" for kind in MEMORY_KINDS), key=metrics.__getitem__)
    found = (
        f"{step} of {model_name(result)} at batch {metrics['memory/batch_size']:,.0f} {verb} at "
        f"{number(peak_mb)} MB of tensors, {memory.peak_place(result.tables['memory_timeline'])}. "
        f"The largest part is the {declared(largest).label}, at {metrics[largest] / peak_mb:.0%}."
    )
    if (most := metrics.get("memory/max_batch_size")) is None:
        return found
    batch = f"{most:,.0f}" if most else "none"
    return f"{found} Largest batch: {batch} ({result.scopes['memory/max_batch_size']})."


KIND = Kind(
    "memory",
    METRICS,
    settings=MemorySpec,
    fitted_batch=_fitted_batch,
    unread=_unread,
    conflict=_conflict,
    work=_work,
    figures=_figures,
    tables={"memory": _largest, "memory_by_type": _by_type, "memory_by_depth": None, "memory_timeline": None},
    finding=_finding,
)
