"""Check figures and their confidence intervals against a known truth, on a quiet and on a busy machine."""

import json
import statistics
import sys
from pathlib import Path
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from bench.common import command, exit_status, parser, row, scratch, sweep, workload
from bench.other_work import load
from bench.workloads import working_ms

COSTS_MS = (20, 10, 40, 15)
SPREAD = 0.3
STORE = "sqlite:///truth.db"


class Figure(NamedTuple):
    """What Runner gave, beside the truth."""

    truth: float
    value: float
    low: float
    high: float

    @property
    def error(self) -> float:
        return abs(self.value / self.truth - 1)

    @property
    def is_held(self) -> bool:
        return self.low <= self.truth <= self.high


def figure(truth: float, values: dict[str, float], name: str) -> Figure:
    return Figure(truth, values[name], values[f"{name}_low"], values[f"{name}_high"])


def working(milliseconds: object, **more: object) -> list[str]:
    return ["gpu=cpu", *workload("Working", "[3,4,4]", milliseconds=milliseconds, **more)]


def swept(seed: int) -> list[Figure]:
    """Return each job's main metric, as MLflow has it."""
    import runner.reporting.mlflow  # noqa: F401  It switches MLflow's telemetry off.

    # isort: split
    from mlflow import MlflowClient

    jobs = [*working(",".join(map(str, COSTS_MS))), "benchmark=test", "batch_size=1", "budget_s=3"]
    command("-m", *jobs, f"tracking.uri={STORE}", f"tracking.experiment=sweep{seed}")
    client = MlflowClient(f"sqlite:///{Path('truth.db').absolute()}")
    experiment = client.get_experiment_by_name(f"sweep{seed}")
    assert experiment
    runs = client.search_runs([experiment.experiment_id], "metrics.`sweep/rank` > 0")
    assert len(runs) == len(COSTS_MS), "a job has no rank in MLflow"
    costs = (float(run.data.params["model.args.milliseconds"]) for run in runs)
    return [
        figure(1000 / ms, run.data.metrics, "test/images_per_s") for ms, run in zip(costs, runs, strict=True)
    ]


def compared(seed: int) -> list[Figure]:
    shared = ["gpu=cpu", "benchmark=test", "batch_size=1", *workload("stack", "[32,56,56]")]
    _, printed = command(
        "ab", "+model.args.depth=20", "+model.args.depth=30", *shared, "--budget=20", "--json"
    )
    found = json.loads(printed)["comparisons"][0]
    return [Figure(1.5, found["ratio"], found["low"], found["high"])]


def tuned(seed: int) -> list[Figure]:
    fixed = ["engine=torch", "compile=false", "precision=fp32", "model.protocol.cpu_batch_size=1"]
    _, printed = command("tune", *working(20), *fixed, "--max-latency-ms=45", "--budget=120", "--json")
    found = []
    for trial in (each for each in json.loads(printed)["trials"] if each["speedup_low"]):
        setting = dict(item.split("=") for item in trial["setting"].split())
        batch = int(setting.get("batch_size", 1))
        found.append(figure(20 * batch / working_ms(20, batch, "channels_last" in setting), trial, "speedup"))
    return found


def judged(subject: str, figures: list[Figure]) -> bool:
    worst, held = max(each.error for each in figures), sum(each.is_held for each in figures)
    text = f"off by {worst:.1%} at most; {held} of {len(figures)} intervals hold the truth"
    met = worst <= 0.1 and held >= 0.9 * len(figures)
    return row(f"Beside four busy processes: {subject}", text, "", "within 10%, and 90% hold", met)


def under_load(trials: int) -> list[bool]:
    met = []
    subjects = {swept: "each job's main metric in MLflow", compared: "`ab`'s ratio", tuned: "`tune`'s table"}
    for measure, subject in subjects.items():
        figures = []
        for seed in range(2 * trials if measure is compared else trials):
            with load(seed):
                figures += (found := measure(seed))
            print(" ", *(f"{each.value:.3g} for {each.truth:.3g};" for each in found), flush=True)
        met.append(judged(subject, figures))
    return met


def held(subject: str, figures: list[Figure], more: str = "") -> bool:
    count = sum(each.is_held for each in figures)
    return row(subject, f"{count} of {len(figures)}{more}", "", "90%", count >= 0.9 * len(figures))


def tails(runs: int) -> bool:
    _, results = sweep(*working(3, spread=SPREAD), "benchmark=latency", f"seed=range({runs})")
    truth = 3 * float(np.exp(SPREAD * NormalDist().inv_cdf(0.99)))
    figures = [figure(truth, result["metrics"], "latency/p99_ms") for result in results]
    return held("Default runs whose interval holds a known p99", figures)


def other_processes(runs: int) -> bool:
    resnet = ["model=torchvision", "model.name=resnet18", "benchmark=latency", "budget_s=5"]
    _, results = sweep("gpu=cpu", *resnet, f"seed=range({runs})")
    median = statistics.median(result["metrics"]["latency/median_ms"] for result in results)
    figures = [figure(median, result["metrics"], "latency/median_ms") for result in results]
    warned = f"; {sum(bool(result['warnings']) for result in results)} gave a warning"
    return held("ResNet-18 runs whose interval holds the median of them all", figures, warned)


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument(
        "--trials", type=int, default=5, help="sweeps and searches, and half the comparisons"
    )
    options = arguments.parse_args()
    with scratch():
        return exit_status([tails(20), other_processes(12), *under_load(options.trials)])


if __name__ == "__main__":
    sys.exit(main())
