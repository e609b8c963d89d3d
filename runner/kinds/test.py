"""`benchmark=test`: one pass over a validation set, with its accuracy."""

from typing import Any, Literal

from runner.kinds.common import throughput
from runner.kinds.common.kind import Kind
from runner.result.metric import Combine, Metric, Use
from runner.result.metrics import COCO_PARTS, UNITS, peak_memory, rate
from runner.spec.base import Count
from runner.spec.benchmark import BenchmarkSpec, Instances

_ACCURACY: dict[str, Any] = {"better": "higher", "repeats": Combine.FIRST, "negligible": 0.002}
"""An accuracy is from 0 to 1. Repeats score the same images, so they add nothing to the first."""
METRICS = (
    *throughput.metrics("test"),
    Metric("test/top1", "top-1", "", use=Use.ACCURACY, differs_above=0, mention_above=0.01, **_ACCURACY),
    Metric("test/top5", "top-5", "", differs_above=0, **_ACCURACY),
    Metric("test/map", "mAP", "", use=Use.ACCURACY, differs_above=0, mention_above=0.01, **_ACCURACY),
    Metric("test/map_area", "mAP by area", "", **_ACCURACY),
    Metric("test/coco_ap", "AP", "", use=Use.ACCURACY, differs_above=0, mention_above=0.01, **_ACCURACY),
    *(Metric(f"test/coco_{name}", label, "", **_ACCURACY) for name, label in COCO_PARTS.items()),
    *(Metric(f"test/scored_{unit}", "scored", unit, repeats=Combine.FIRST) for unit in UNITS),
    *(Metric(f"test/set_{unit}", "in the set", unit, repeats=Combine.FIRST) for unit in UNITS),
    rate("test/network_fps", "network", "FPS", use=Use.COMPARE),
    peak_memory("test", use=Use.SWEEP_CSV, mention_above=0.1),
)


class TestSpec(BenchmarkSpec):
    """`benchmark=test`: time one pass over `images` images of the validation set."""

    images: Count | Literal["auto"]
    instances: Instances

    @property
    def times_inference(self) -> bool:
        return True


KIND = Kind(
    "test",
    METRICS,
    settings=TestSpec,
    scores=True,
    fitted_batch=lambda settings: "test",
    reads_engine=True,
    reads_ranks=True,
    priced=throughput.priced("test"),
    figures=lambda result: throughput.figures("test", result),
)
