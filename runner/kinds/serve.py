"""`benchmark=serve`: requests that arrive at random, behind a queue."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import Field

from runner.formats import counted, interval, number
from runner.kinds.common.figures import costs, figure, model_name, phase_metrics, subrow
from runner.kinds.common.kind import KeyFigure, Kind, Unread
from runner.kinds.common.work import TimedWork, of_network
from runner.result import Result
from runner.result.metric import Metric, Use
from runner.result.metrics import MAIN, REPEATED, peak_memory, rate, time
from runner.spec.base import Count, NonNegative, Positive
from runner.spec.benchmark import BenchmarkSpec, Instances
from runner.spec.run import RunSpec

MAX_RATE, RATE, P99 = "serve/max_requests_per_s", "serve/requests_per_s", "serve/p99_ms"
CURVE = "latency_by_rate"
_QUEUED: dict[str, Any] = {"allows_for_drift": True}
METRICS = (
    rate(MAX_RATE, "max", "requests/s", use=MAIN, **_QUEUED, **REPEATED),
    # These are of the rate that was offered. Beside the highest rate, they would pass for its own.
    time(P99, "p99", use=MAIN, in_own_units=(MAX_RATE,), **_QUEUED, **REPEATED),
    time("serve/median_ms", "median", use=Use.COLUMN, in_own_units=(MAX_RATE,), **_QUEUED),
    Metric("serve/mean_batch", "mean batch", "", use=Use.COLUMN, in_own_units=(MAX_RATE,)),
    rate(RATE, "served", "requests/s", use=Use.SWEEP_CSV),
    time("serve/p90_ms", "p90", **_QUEUED),
    time("serve/p95_ms", "p95", **_QUEUED),
    time("serve/queue_ms", "in the queue", use=Use.SWEEP_CSV, **_QUEUED),
    time("serve/service_ms", "service"),
    time("serve/dispatch_lag_ms", "dispatch lag"),
    Metric("serve/offered_requests_per_s", "offered", "requests/s"),
    Metric("serve/late_share", "share over the limit", "", "lower"),
    Metric("serve/busy_share", "share of the time that an instance was busy", ""),
    Metric("serve/requests", "measured", "requests"),
    peak_memory("serve", use=Use.SWEEP_CSV),
)


class ServeSpec(BenchmarkSpec):
    """`benchmark=serve`: serve Poisson arrivals at `rate`, or find the highest rate."""

    rate: Annotated[Positive, Field(le=1e6)] | Literal["max"]
    limit_ms: Annotated[Positive, Field(le=3.6e6)] | None
    instances: Instances
    max_batch: Annotated[Count, Field(le=1024)]
    max_wait_ms: Annotated[NonNegative, Field(le=60_000)]

    @property
    def times_inference(self) -> bool:
        return True


def _unread(run: RunSpec, settings: ServeSpec, typed: set[str]) -> Iterator[Unread]:
    yield ("dataset.workers", "dataset.prefetch"), "benchmark=serve loads its requests beforehand"
    if settings.max_wait_ms and settings.max_batch == 1:
        yield ("benchmark.max_wait_ms",), "benchmark.max_batch is 1"
    elif settings.max_wait_ms and settings.rate == "max" and not settings.limit_ms:
        yield ("benchmark.max_wait_ms",), "without benchmark.limit_ms every batch is full"


def _conflict(run: RunSpec, settings: ServeSpec) -> str | None:
    if run.batch_size not in ("auto", 1):
        return "A request of benchmark=serve is one sample. Remove batch_size, and pass benchmark.max_batch."
    return None


def _work(metric: Metric, result: Result) -> TimedWork:
    asked, network = result.config.get("benchmark", {}), of_network(metric, result, "serve")
    work = TimedWork(
        {key: value for key, value in network.subject.items() if key != "batch size"}, network.scope
    )
    if metric.name in (MAX_RATE, "serve/cost_per_million") and asked.get("rate") == "max":
        return work.within({"limit on p99": f"{asked['limit_ms']:g} ms" if asked.get("limit_ms") else "none"})
    if metric.is_speed or metric.name == "serve/late_share":
        return work.within({"rate of requests": result.metrics.get("serve/offered_requests_per_s")})
    return work


def _figures(result: Result) -> Iterator[KeyFigure]:
    if RATE not in result.metrics:
        return
    own = phase_metrics("serve", result)
    if MAX_RATE in result.metrics:
        yield figure(MAX_RATE, result, result.scopes[MAX_RATE])._replace(label="highest rate")
    if "offered_requests_per_s" in own:
        offered = f"of {number(own['offered_requests_per_s'])} offered; {result.scopes['serve']}"
        yield figure(RATE, result, offered)
    if "median_ms" in own:
        yield subrow(
            "serve/median_ms", result, f"from the scheduled arrival; {counted(own['requests'], 'request')}"
        )
    if "p99_ms" in own:
        late = f"; {own['late_share']:.2%} over the limit" if "late_share" in own else ""
        yield subrow(P99, result, f"p90 {number(own['p90_ms'])}, p95 {number(own['p95_ms'])}{late}")
    if "queue_ms" in own:
        yield subrow("serve/queue_ms", result, f"on average; the instances were {own['busy_share']:.0%} busy")
    yield subrow("serve/service_ms", result, f"for a batch, of {number(own['mean_batch'])} on average")
    yield from costs("serve", result)


def _finding(result: Result) -> str:
    own = phase_metrics("serve", result)
    if "max_requests_per_s" in own:
        limit, ends = result.config["benchmark"]["limit_ms"], interval(result.metrics, MAX_RATE)
        return (
            f"{model_name(result)} carries {number(own['max_requests_per_s'])} requests/s"
            f"{ends and f' (95% interval {ends})'}, "
            + (f"with a p99 of at most {limit:g} ms." if limit else "with no limit on their latency.")
        )
    if "p99_ms" not in own:
        return ""
    return (
        f"At {number(own['offered_requests_per_s'])} requests/s, {model_name(result)} answers in "
        f"{number(own['median_ms'])} ms, with a p99 of {number(own['p99_ms'])} ms."
    )


KIND = Kind(
    "serve",
    METRICS,
    settings=ServeSpec,
    scores=True,
    least_run_s=5.0,
    locks_cpu=True,
    single_requests=True,
    reads_engine=True,
    unread=_unread,
    conflict=_conflict,
    work=_work,
    priced={MAX_RATE: "requests", RATE: "requests"},
    figures=_figures,
    tables={CURVE: None},
    finding=_finding,
)
