"""The steps of `make gpu`, the most valuable first."""

import sys
from pathlib import Path
from typing import NamedTuple

from bench.common import ROOT
from runner.config.overrides import quoted

DETECTORS = "vgg16_ssd,vgg16_fssd,vgg16_refinedet,yolov2"
REHEARSAL_SLOWDOWN = 20
ONLY_ON_REQUEST = {"tune_train"}
"""Steps that run only with `--only`.

`tune` reserves the time of eight worker starts for its confirmation, so only one search fits in 8 minutes.
"""


class Step(NamedTuple):
    """One command of `make gpu`."""

    seconds: float
    """The time allotted to it."""
    arguments: list[str]
    """The arguments to the Python interpreter."""


def steps(folder: Path, rehearsal: bool = False) -> dict[str, Step]:
    """Return the steps by name. A `rehearsal` shrinks their work so that the simulated GPU can run them."""

    def small(*arguments: str) -> list[str]:
        return list(arguments) if rehearsal else []

    def place(kind: str, name: str) -> str:
        return f"hydra.{kind}.dir={quoted(str(folder / name))}"

    def sweep(name: str, *overrides: str) -> list[str]:
        # There is no time to rank these; the GPU tests rank a sweep.
        return ["-m", "runner", "-m", "gpu=0", "ranking=false", *overrides, place("sweep", name)]

    def tune(benchmark: str, budget_s: int) -> list[str]:
        # There is no time to compile ResNet-50 here; `make bench` tries that.
        overrides = ["compile=false", *small("model.input_size=[3,32,32]", "batch_size=2")]
        options = ["--gpu=0", f"--only={benchmark}", f"--budget={budget_s}"]
        return ["-m", "bench.tune", *options, *overrides, place("run", f"tune_{benchmark}")]

    few_steps = small("batch_size=1", "benchmark.iterations=2", "warmup.iterations=1")
    few_images = [*few_steps, *small("benchmark.images=2")]
    # Plugins that happen to be installed on the host would only cost time.
    pytest = ["-m", "pytest", "--disable-plugin-autoload", "-p", "no:cacheprovider", "-q", "--durations=10"]
    layers = ["model=torchvision", "benchmark=layers", "batch_size=32", "budget_s=2"]
    memory = ["model=torchvision", "benchmark=memory", "benchmark.predict=false,true"]
    serve = [
        "model=torchvision",
        "benchmark=serve",
        "benchmark.limit_ms=50",
        "benchmark.max_batch=8",
        "budget_s=4",
    ]
    script = [sys.executable, str(ROOT / "bench/gpu_script.py"), *small("--batch-size=2", "--side=32")]
    plan = {
        "main": Step(50, ["-m", "runner", "model=vgg16_ssd", "gpu=0", *few_images, place("run", "main")]),
        "tests": Step(100, [*pytest, "-m", "gpu", str(ROOT / "tests")]),
        "caffe_reference": Step(35, sweep("caffe_reference", "experiment=caffe_reference", *few_images)),
        "detectors": Step(
            25, sweep("detectors", f"model={DETECTORS}", "benchmark=latency", "budget_s=1.5", *few_steps)
        ),
        "nms": Step(15, ["-m", "bench.nms", "--gpu=0", *small("--rounds=1")]),
        "layers": Step(20, sweep("layers", *layers, *few_steps)),
        "memory": Step(10, sweep("memory", *memory, *small("batch_size=2", "model.input_size=[3,32,32]"))),
        "harness": Step(
            20,
            [
                "-m",
                "bench.harness",
                "--gpu=0",
                "--seconds=1",
                "--agreement-only",
                *small("--batch-size=1"),
            ],
        ),
        "serve": Step(
            15, sweep("serve", *serve, *small("model.input_size=[3,32,32]", "benchmark.max_batch=2"))
        ),
        "script": Step(25, [*sweep("script", "budget_s=2"), "--", *script]),
        "tune_latency": Step(140, tune("latency", 135)),
        "tune_train": Step(305, tune("train", 300)),
        "report": Step(10, ["-m", "runner", "report", str(folder), "-o", str(folder / "report.html")]),
    }
    slowdown = REHEARSAL_SLOWDOWN if rehearsal else 1
    return {name: step._replace(seconds=slowdown * step.seconds) for name, step in plan.items()}
