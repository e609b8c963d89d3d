"""`benchmark=loader`: the input pipeline alone."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from runner.kinds.common import work
from runner.kinds.common.kind import Kind, Unread
from runner.kinds.common.work import TimedWork
from runner.result import Result
from runner.result.metric import Metric, Use
from runner.result.metrics import MAIN, REPEATED, rate, time
from runner.spec.base import Count
from runner.spec.benchmark import BenchmarkSpec
from runner.spec.dataset import Workers
from runner.spec.run import RunSpec

# Names go on with the split, and with a stage, a kind of access or a worker count.
METRICS = (
    rate("loader/images_per_s", "loader", use=MAIN | Use.BATCH_PLOT, **REPEATED),
    rate("loader/*/images_per_s", "loader", **REPEATED),
    rate("loader*/cold_images_per_s", "loader, cold"),
    rate("loader/*/mb_per_s", "reading", "MB/s"),
    time("loader/*/sample_ms", "reading a record"),
    time("loader/*/submit_ms", "submitting the reads"),
    time("loader/*/complete_ms", "completing the reads"),
    time("loader/*/stages/*_ms", "stage"),
    Metric("loader*/workers", "workers", ""),
    Metric("loader*/records", "records", ""),
    Metric("loader*/size_mb", "size", "MB"),
    Metric("loader*/share_of_ram", "size over memory", ""),
    Metric("loader*/cached_share", "share in the page cache", ""),
    Metric("loader/ram_mb", "memory", "MB"),
)
Side = Annotated[Count, Field(le=8192)]


class LoaderSpec(BenchmarkSpec):
    """The settings of the benchmark that times the input pipeline alone."""

    items: Count
    input_size: tuple[Literal[1, 3], Side, Side] | Literal["model"]
    workers: Annotated[tuple[Workers, ...], Field(min_length=1)] | Literal["auto"]
    cold: bool
    visualize: bool


def _unread(run: RunSpec, settings: LoaderSpec, typed: set[str]) -> Iterator[Unread]:
    computing = ("precision", "compile", "cuda_graphs", "cudnn", "flush_denormals", "fold_batch_norm")
    yield (*computing, "warmup"), "benchmark=loader runs no network"
    if settings.input_size != "model":
        keys = tuple(f"model.{key}" for key in type(run.model).model_fields if key != "protocol")
        yield keys, "benchmark=loader uses the model only with benchmark.input_size=model"


def _conflict(run: RunSpec, settings: LoaderSpec) -> str | None:
    if run.dataset.kind not in ("custom", "text"):
        return None
    return (
        "benchmark=loader times the stages of Runner's own image loaders. With dataset=custom, "
        "benchmark=train and benchmark=test give the rate of the loader alone."
    )


def _work(metric: Metric, result: Result) -> TimedWork:
    size = result.config.get("benchmark", {}).get("input_size")
    size = result.model.get("input_size") if size == "model" else size
    return TimedWork({"input size": size}, {"input": work.input_of(result)})


KIND = Kind(
    "loader",
    METRICS,
    settings=LoaderSpec,
    job_name=lambda run, settings: f"{run.dataset.kind} loader",
    locks_cpu=True,
    reads_precision=False,
    unread=_unread,
    conflict=_conflict,
    priced={"loader/images_per_s": "images"},
    work=_work,
)
