"""Everything that needs a GPU: the GPU tests, then the GPU benchmarks, in under 8 minutes.

It goes on past a failure, and leaves logs and results in one folder that `report` and `sync` read anywhere.
"""

import argparse
import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.common import ROOT, scratch
from runner import store
from runner.overrides import quoted
from runner.tracking import receipts

GRACE_S = 4
DETECTORS = "vgg16_ssd,vgg16_fssd,vgg16_refinedet,yolov2"
K40_SECONDS = {True: {"train": 19.2, "test": 60.7}, False: {"train": 26.5, "test": 100.0}}
"""By whether cuDNN is on: ECC off, at the top clock. From BVLC Caffe's docs/performance_hardware.md."""

Steps = dict[str, tuple[float, list[str]]]
"""Each step's share of the seconds, and its arguments to Python."""


def steps(folder: Path, gpu: str = "0") -> Steps:
    def sweep(name: str, *overrides: str) -> list[str]:
        return [
            "-m",
            "runner",
            "-m",
            f"gpu={gpu}",
            *overrides,
            f"hydra.sweep.dir={quoted(str(folder / name))}",
        ]

    def tune(benchmark: str, budget_s: int) -> list[str]:
        # Compiling ResNet-50 does not fit; `make bench` tries it.
        overrides = ["compile=false", f"hydra.run.dir={quoted(str(folder / f'tune_{benchmark}'))}"]
        return [
            "-m",
            "benchmarks.tune",
            f"--gpu={gpu}",
            f"--only={benchmark}",
            f"--budget={budget_s}",
            *overrides,
        ]

    return {
        "tests": (165, ["-m", "pytest", str(ROOT / "tests"), "-m", "gpu", "-q", "--durations=10"]),
        "caffe_reference": (50, sweep("caffe_reference", "experiment=caffe_reference")),
        "detectors": (35, sweep("detectors", f"model={DETECTORS}", "benchmark=latency", "budget_s=1.5")),
        "layers": (
            20,
            sweep("layers", "model=torchvision", "benchmark=layers", "batch_size=32", "budget_s=2"),
        ),
        "harness": (20, ["-m", "benchmarks.harness", f"--gpu={gpu}", "--seconds=1", "--agreement-only"]),
        "tune_latency": (75, tune("latency", 70)),
        "tune_train": (90, tune("train", 85)),
        "report": (10, ["-m", "runner", "report", str(folder), "-o", str(folder / "report.html")]),
    }


def run(arguments: list[str], log: Path, seconds: float) -> str:
    with log.open("wb") as file:
        process = subprocess.Popen(
            [sys.executable, "-u", *arguments], stdout=file, stderr=file, process_group=0
        )
    try:
        return "ok" if process.wait(seconds) == 0 else "FAILED"
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGINT)  # pytest and Runner then say how far they came.
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(GRACE_S)
        return "OUT OF TIME"
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def run_all(plan: Steps, folder: Path) -> dict[str, str]:
    """Time that a step leaves goes to those after it."""
    outcomes, deadline = {}, time.monotonic()
    with scratch():  # Its MLflow store is thrown away, so that `sync` has everything still to upload.
        for name, (share, arguments) in plan.items():
            deadline += share
            outcomes[name] = run(
                arguments, log := folder / f"{name}.log", max(deadline - time.monotonic(), 0)
            )
            tail = log.read_text(errors="replace").splitlines()[-30:]
            print(f"== {name}: {outcomes[name]}", *tail, sep="\n", flush=True)
    for receipt in folder.rglob(receipts.RECEIPT):
        receipt.unlink()
    return outcomes


def beside_the_k40(folder: Path) -> list[str]:
    lines = ["| CaffeNet | this card | Caffe on a K40, published | ratio |", "| --- | --- | --- | --- |"]
    for result in map(store.load, store.find(folder)):
        cudnn = result.config["cudnn"]["enabled"]
        for phase, published in K40_SECONDS[cudnn].items():
            if seconds := result.metrics.get(f"{phase}/seconds"):
                work = (
                    f"{phase}, {result.metrics[f'{phase}/images']:,.0f} images, "
                    f"cuDNN {'on' if cudnn else 'off'}"
                )
                lines.append(f"| {work} | {seconds:.3g} s | {published:g} s | {published / seconds:.1f}x |")
    return lines


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    default = ROOT / "outputs" / time.strftime("gpu-%Y-%m-%d-%H-%M-%S")
    parser.add_argument("folder", type=Path, nargs="?", default=default)
    folder = parser.parse_args().folder.absolute()
    name = subprocess.run(
        [sys.executable, "-c", "import torch; print(torch.cuda.get_device_name(0))"],
        capture_output=True,
        text=True,
    )
    if name.returncode:
        print("PyTorch finds no CUDA device here.", file=sys.stderr)
        return 2
    folder.mkdir(parents=True, exist_ok=True)
    outcomes = run_all(steps(folder), folder)
    summary = [name.stdout, *(f"- {step}: {outcome}" for step, outcome in outcomes.items()), ""]
    summary += [
        *beside_the_k40(folder / "caffe_reference"),
        "",
        "Ours is on synthetic data, with no loading.",
    ]
    store.write(folder / "summary.md", "\n".join(summary) + "\n")
    print(*summary, f"Saved: {folder}", sep="\n")
    return int(set(outcomes.values()) != {"ok"})


if __name__ == "__main__":
    sys.exit(main())
