"""Check the layer table: the sum of its rows, its overhead, and whether it locates a planted delay."""

import os
import sys

import numpy as np
import torch
import torchvision
from torch import profiler

from bench.common import alternating, median_and_margin, parser, row, scratch, sweep
from bench.workloads import Delayed
from runner.benchmarks.layers import rows
from runner.benchmarks.layers.passes import Passes
from runner.benchmarks.layers.probe import Probe
from runner.benchmarks.layers.survey import survey
from runner.benchmarks.layers.timelines import HostTimeline
from runner.runtime.clocks import HostClock
from runner.runtime.roofline import Ceilings

MODELS = {
    "ResNet-50": (["model=torchvision", "model.name=resnet50"], 0.03),
    "CaffeNet": (["model=caffenet"], 0.03),
    "SSD300": (["model=vgg16_ssd"], 0.03),
    "MobileNetV2": (["model=torchvision", "model.name=mobilenet_v2"], 0.08),
}
"""Each model's overrides, and the largest overhead allowed for instrumenting it."""
DELAY_MS = 20.0


def accounts(gpu: str, seconds: float) -> bool:
    """Report the sum of the rows and the overhead at batch 1, as shares of the uninstrumented pass."""
    met = True
    for name, (model, limit) in MODELS.items():
        _, (result,) = sweep(
            f"gpu={gpu}", *model, "benchmark=layers", "benchmark.iterations=1000", f"budget_s={seconds}"
        )
        totals, costs = [], []
        for way in rows.DIRECTIONS:
            plain, probed = (
                np.array(result["samples"][f"layers/{way}{end}"][0]["seconds"])
                for end in ("", "_instrumented")
            )
            totals.append(result["metrics"][f"layers/{way}_rows_ms"] / result["metrics"][f"layers/{way}_ms"])
            costs.append(median_and_margin(probed / plain - 1))
        figures = "rows {:.1%}, {:.1%}; cost ".format(*totals) + ", ".join(
            f"{c:.1%} ± {100 * e:.1f}" for c, e in costs
        )
        good = max(costs)[0] < limit and all(abs(total - 1) <= 0.05 for total in totals)
        met &= row(
            f"Layers, forward and backward: {name}",
            figures,
            "",
            f"rows within 5%, cost under {limit:.0%}",
            good,
        )
    return met


def beside_the_profiler(iterations: int = 80) -> None:
    os.environ.setdefault("KINETO_LOG_LEVEL", "6")  # It would print two lines for every pass.
    passes, clock = (
        Passes(torchvision.models.mobilenet_v2().eval(), torch.randn(1, 3, 224, 224), True),
        HostClock(),
    )
    found = survey(passes)
    probe = Probe(found.plan, HostTimeline().stamp)

    def probed() -> float:
        return sum(spans[-1].end - spans[0].start for spans in passes.probed(probe))

    def profiled() -> float:
        with profiler.profile(activities=[profiler.ProfilerActivity.CPU]):
            return sum(passes.plain(clock))

    costs = []
    for side in (probed, profiled):  # Separately, because the profiler's clean-up slows the next pass.
        times = alternating({"plain": lambda: sum(passes.plain(clock)), "timed": side}, iterations)
        cost, margin = median_and_margin(np.divide(times["timed"], times["plain"]) - 1)
        costs.append(f"{cost:.1%} ± {100 * margin:.1f}")
    row("Cost of timing every layer: MobileNetV2, CPU", costs[0], f"torch.profiler {costs[1]}")


def planted(iterations: int = 40) -> bool:
    module = torchvision.models.resnet18().eval()
    module.layer2[1].conv1 = layer = Delayed(128, 128, 3, padding=1, bias=False)
    passes, timeline = Passes(module, torch.randn(1, 3, 224, 224), True), HostTimeline()
    found = survey(passes)
    probe = Probe(found.plan, timeline.stamp)
    plans = {"none": (0.0, 0.0), "forward": (DELAY_MS, 0.0), "backward": (0.0, DELAY_MS)}
    probed: dict[str, list[rows.ProbedPass]] = {name: [] for name in plans}
    for _ in range(iterations):
        for name, layer.delays in plans.items():
            forward, backward = passes.probed(probe)
            probed[name].append((timeline.resolve(forward), timeline.resolve(backward)))
    tables = {
        name: rows.table(found, each, Ceilings("fp32", 1, 1, "", ""), None) for name, each in probed.items()
    }
    met = True
    for way in rows.DIRECTIONS:
        changes = {
            (layer["name"], layer["call"], direction): layer[f"{direction}_ms"]
            - tables["none"].get(key, {}).get(f"{direction}_ms", 0)
            for key, layer in tables[way].items()
            for direction in rows.DIRECTIONS
        }
        own = changes.pop(("layer2.1.conv1", 1, way))
        elsewhere = float(np.abs(list(changes.values())).max())
        good = abs(own / DELAY_MS - 1) <= 0.05 and elsewhere <= 0.05 * DELAY_MS
        figures = f"{own:.2f} ms in its row, at most {elsewhere:.2f} in another"
        met &= row(f"{DELAY_MS:g} ms planted in a layer of ResNet-18, {way}", figures, "", "within 5%", good)
    return met


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("--seconds", type=float, default=25, help="for each model")
    options = arguments.parse_args()
    with scratch():
        met = [accounts(options.gpu, options.seconds), planted()]
    beside_the_profiler()
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
