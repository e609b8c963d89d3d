"""`benchmark=latency`: one request at a time."""

from collections.abc import Iterator

from runner.formats import number
from runner.kinds.common.figures import costs, detector_scopes, figure, phase_metrics, subrow
from runner.kinds.common.kind import KeyFigure, Kind, Unread
from runner.result import Result
from runner.result.metric import Combine, Percentile, Use
from runner.result.metrics import MAIN_STEP, REPEATED, peak_memory, rate, time
from runner.spec.base import Count
from runner.spec.benchmark import BenchmarkSpec
from runner.spec.run import RunSpec

METRICS = (
    time("latency/median_ms", "latency", use=MAIN_STEP, is_median=True, mention_above=0.1, **REPEATED),
    rate("latency/fps", "rate", "FPS", use=Use.BATCH_PLOT),
    rate("latency/samples_per_s", "rate", "samples/s", use=Use.BATCH_PLOT),
    time("latency/network_median_ms", "network", is_median=True),
    time("latency/with_nms_median_ms", "with NMS", use=Use.COMPARE, is_median=True),
    time("latency/end_to_end_median_ms", "end to end", use=Use.COMPARE, is_median=True),
    rate("latency/network_fps", "network", "FPS"),
    rate("latency/network_samples_per_s", "network", "samples/s"),
    rate("latency/end_to_end_samples_per_s", "end to end", "samples/s"),
    time("latency/mean_ms", "mean"),
    time("latency/min_ms", "min", repeats=Combine.MIN),
    time("latency/p90_ms", "p90", percentile=Percentile(90, "latency")),
    time("latency/p95_ms", "p95", percentile=Percentile(95, "latency")),
    time("latency/p99_ms", "p99", percentile=Percentile(99, "latency"), mention_above=0.5),
    time("latency/max_ms", "max", repeats=Combine.MAX),
    peak_memory("latency", mention_above=0.1),
)


class LatencySpec(BenchmarkSpec):
    """`benchmark=latency`: time `iterations` requests, one at a time."""

    iterations: Count

    @property
    def times_inference(self) -> bool:
        return True


def _unread(run: RunSpec, settings: LatencySpec, typed: set[str]) -> Iterator[Unread]:
    yield ("dataset.workers", "dataset.prefetch"), "benchmark=latency loads nothing while it times"


def _figures(result: Result) -> Iterator[KeyFigure]:
    if "latency/median_ms" not in result.metrics:
        return
    own = phase_metrics("latency", result)
    yield figure("latency/median_ms", result, result.scopes["latency"])._replace(label="latency, median")
    if "p99_ms" in own:
        tail = ", ".join(f"{name} {number(own[f'{name}_ms'])}" for name in ("min", "p90", "p95", "max"))
        yield subrow("latency/p99_ms", result, f"{tail}; {own['iterations']:,.0f} requests")
    if "network_fps" not in own:
        yield subrow(
            "latency/fps" if "fps" in own else "latency/samples_per_s",
            result,
            f"batch {own['batch_size']:.0f}",
        )
    yield from detector_scopes("latency", result)
    yield from costs("latency", result)


KIND = Kind(
    "latency",
    METRICS,
    settings=LatencySpec,
    scores=True,
    single_requests=True,
    fitted_batch=lambda settings: "single",
    reads_engine=True,
    unread=_unread,
    priced={"latency/with_nms_fps": "images", "latency/fps": "images", "latency/samples_per_s": "samples"},
    figures=_figures,
)
