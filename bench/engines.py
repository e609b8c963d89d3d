"""Check Runner's figures for ONNX Runtime and OpenVINO, and measure what engines and int8 gain on a CPU.

The speed-ups depend on the CPU. Where eager PyTorch is near the fp32 ceiling, no fp32 engine can gain
much, and without VNNI, int8 only doubles an engine's rate.

It fetches ResNet-50's weights from the Hugging Face Hub.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from bench.common import (
    SHARED,
    alternating,
    command,
    exit_status,
    median_and_margin,
    ratio_of,
    row,
    scratch,
    sweep,
)
from runner.benchmarks import latency
from runner.benchmarks.harness.batches import timed_batches
from runner.benchmarks.harness.context import Context
from runner.benchmarks.harness.phase import Phase, gc_frozen
from runner.config import compose
from runner.reporting.settings import ENGINES
from runner.runtime import settings
from runner.runtime.devices import select
from runner.runtime.measure import measure
from runner.spec import extras

RESNET = (
    "model=timm",
    "model.name=resnet50.a1_in1k",
    "model.pretrained=true",
    "model.input_size=[3,224,224]",
)
BENCHMARK_APP = (
    "import sys; sys.modules['openvino_telemetry'] = None; "
    "from openvino.tools.benchmark.main import main; main()"
)
PARTS = ("agreement", "benchmark_app", "resnet", "ssd", "bert", "tune")
Timer = Callable[[], float]


class WarmStep(NamedTuple):
    """The step of `benchmark=latency`, ready in this process."""

    timer: Timer
    """Returns the median seconds of a few requests."""
    file: str | None
    inputs: Any


def warm_step(*overrides: str, requests: int = 3) -> WarmStep:
    plan = compose.plan(["gpu=cpu", "benchmark=latency", *overrides])
    assert plan
    settings.apply(spec := plan.jobs[0].spec, device := select(spec))
    phase = Phase(Context(spec, device, Path()), "latency")
    network, feed, size = workload = latency.load(phase)
    timed = latency.build_step(phase, workload, batch := phase.first_batch(network, feed, size))

    def timer() -> float:
        with timed_batches(feed, requests) as batches:
            return timed.seconds(measure(timed.case(batches), timed.clock))

    return WarmStep(timer, phase.section.environment.get("engine_files", [None])[0], batch.inputs)


def bare_loop(engine: str, step: WarmStep) -> Timer:
    """Return a timer of the engine's plainest call, on the same file and threads."""
    threads, images = torch.get_num_threads(), step.inputs.numpy()
    if engine == "onnxruntime":
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.force_spinning_stop", "1")  # Or it would slow Runner's.
        session = onnxruntime.InferenceSession(step.file, options)
        request: Callable[[], Any] = lambda: session.run(None, {"input": images})  # noqa: E731
    else:
        import openvino

        model = (core := openvino.Core()).read_model(step.file)
        model.reshape(images.shape)
        config = {"INFERENCE_NUM_THREADS": threads, "INFERENCE_PRECISION_HINT": "f32"}
        compiled = core.compile_model(model, "CPU", config)
        request = lambda: compiled([images])  # noqa: E731

    def once() -> float:
        began = time.perf_counter()
        request()
        return time.perf_counter() - began

    return lambda: statistics.median(once() for _ in range(3))


def agreement(engine: str, quantize: str, rounds: int) -> bool:
    step = warm_step(*RESNET, f"engine={engine}", f"quantize={quantize}", "calibration_samples=8")
    ours, bare = alternating({"ours": step.timer, "bare": bare_loop(engine, step)}, rounds).values()
    ratio, margin = median_and_margin(np.divide(ours, bare))
    what = f"{ENGINES[engine]} in int8" if quantize == "int8" else ENGINES[engine]
    subject = f"ResNet-50 in {what}, over a bare loop's {1000 * statistics.median(bare):.0f} ms"
    return row(subject, f"{ratio:.3f} ± {margin:.3f}", "", "within 2%", abs(ratio - 1) <= 0.02)


def beside_benchmark_app(rounds: int) -> bool:
    step = warm_step(*RESNET, "engine=openvino", requests=20)
    options = f"-shape [1,3,224,224] -api sync -hint none -nstreams 1 -nthreads {torch.get_num_threads()}"
    options += " -infer_precision f32 -ip f32 -niter 20"

    def theirs() -> float:
        arguments = [sys.executable, "-c", BENCHMARK_APP, "-m", str(step.file), *options.split()]
        done = subprocess.run(arguments, capture_output=True, text=True)
        if not (found := re.search(r"Median: +([\d.]+) ms", done.stdout + done.stderr)):
            sys.exit(f"benchmark_app failed:\n{done.stdout}{done.stderr}")
        return float(found[1]) / 1000

    ours, peer = alternating({"ours": step.timer, "peer": theirs}, rounds).values()
    ratio, margin = median_and_margin(np.divide(ours, peer))
    figures, their_ms = (
        f"{ratio:.3f} ± {margin:.3f}",
        f"benchmark_app {1000 * statistics.median(peer):.0f} ms",
    )
    return row(
        "ResNet-50 in OpenVINO, over `benchmark_app`", figures, their_ms, "within 5%", abs(ratio - 1) <= 0.05
    )


def speedup(subject: str, model: tuple[str, ...], quantize: str, target: float, rounds: int) -> bool:
    """The target is for the faster of the two engines."""
    sides = {"eager": warm_step(*model).timer}
    for engine in ENGINES:
        sides[engine] = warm_step(
            *model, f"engine={engine}", f"quantize={quantize}", "calibration_samples=8"
        ).timer
    times = alternating(sides, rounds)
    ratios = {engine: ratio_of(times["eager"], times[engine]) for engine in ENGINES}
    figures = "; ".join(f"{ENGINES[engine]} {text}" for engine, (_, text) in ratios.items())
    eager = f"eager {1000 * statistics.median(times['eager']):,.0f} ms"
    met = max(ratio for ratio, _ in ratios.values()) >= target
    return row(subject, figures, eager, f"{target:g}x", met, depends_on_cpu=True)


def int8_in_pytorch(rounds: int) -> bool:
    (folder := Path("bert-base")).mkdir()
    (folder / "config.json").write_text(json.dumps({"model_type": "bert"}))  # Its defaults are BERT-base's.
    model = "model=transformers", f"model.name={folder.absolute()}"
    sides = {name: warm_step(*model, f"quantize={name}").timer for name in ("null", "int8")}
    fp32, int8 = alternating(sides, rounds).values()
    ratio, text = ratio_of(fp32, int8)
    subject, eager = (
        "BERT-base in PyTorch's int8, over its fp32",
        f"fp32 {1000 * statistics.median(fp32):.0f} ms",
    )
    return row(subject, text, eager, "over 1x", ratio > 1)


def labelled_photos() -> list[str]:
    """Return a dataset that tests on the ImageNet photos, and calibrates on VOC's, which are other ones."""
    calibration = SHARED / "voc/VOC2012/JPEGImages"
    Path("train.txt").write_text("".join(f"{file.name} 0\n" for file in sorted(calibration.iterdir())))
    tested = [f"dataset.path={SHARED}/imagenet/images", f"dataset.list={SHARED}/imagenet/val.txt"]
    return ["dataset=list", *tested, "dataset.train_list=train.txt", f"dataset.train_path={calibration}"]


def accuracy() -> bool:
    engines = f"engine={','.join(ENGINES)}"
    _, results = sweep("gpu=cpu", *RESNET, *labelled_photos(), "benchmark=test", engines, "quantize=int8")
    found = {result["config"]["engine"]: result["metrics"] for result in results}
    figures = "; ".join(f"{ENGINES[name]} {each['engine/int8_accuracy']:.2f}" for name, each in found.items())
    fp32 = f"fp32 {results[0]['metrics']['engine/fp32_accuracy']:.2f}"
    met = all(each["engine/accuracy_drop"] <= 0.02 for each in found.values())
    return row("ResNet-50's top-1 in int8, on 100 photos", figures, fp32, "within 0.02", met)


def tuned() -> bool:
    arguments = ["gpu=cpu", *RESNET, *labelled_photos(), "benchmark=latency", "engine_cache=cold"]
    seconds, printed = command("tune", *arguments, "--max-accuracy-drop=0.02", "--json")
    found = json.loads(printed)
    for trial in found["trials"]:
        print(f"  {trial['setting']}: {trial['speedup'] or 0:.2f}x, {trial['verdict']}")
    (each,) = found["comparisons"]
    gain = 1 / each["ratio"]
    figures = (
        f"{gain:.2f}x ({1 / each['high']:.2f} to {1 / each['low']:.2f}) with `{' '.join(found['overrides'])}`"
    )
    met = row("`tune` on ResNet-50 at batch 1, cold", figures, "", "8x", gain >= 8, depends_on_cpu=True)
    is_quick = seconds <= 180 and "quantize=int8" in found["overrides"]
    amount = f"{len(found['trials'])} trials in {seconds:.0f} s"
    return row("The time of that `tune`", amount, "", "an int8 winner in 180 s", is_quick) and met


def main() -> int:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--only", choices=PARTS, action="append")
    parts = arguments.parse_args().only or PARTS
    if missing := [name for name in ENGINES if not extras.is_installed(name)]:
        return int(not row("Engines", f"skipped: {extras.install_command(','.join(missing))}"))
    extras.disable_telemetry()
    met = []
    with scratch(), gc_frozen():
        if "agreement" in parts:
            met += [agreement(engine, quantize, 60) for engine in ENGINES for quantize in ("null", "int8")]
        if "benchmark_app" in parts:
            met.append(beside_benchmark_app(20))
        if "resnet" in parts:
            met.append(speedup("ResNet-50 at batch 1 in fp32, over eager", RESNET, "null", 2.5, 20))
            met.append(speedup("ResNet-50 at batch 1 in int8, over eager", RESNET, "int8", 8, 20))
        if "ssd" in parts:
            met.append(speedup("SSD300's network in int8, over eager", ("model=vgg16_ssd",), "int8", 4, 8))
        if "bert" in parts:
            met.append(int8_in_pytorch(15))
        if not SHARED.is_dir():
            row("int8's accuracy, and `tune`", "skipped: the reference data in ../shared is absent")
        else:
            met += [accuracy()] if "resnet" in parts else []
            met += [tuned()] if "tune" in parts else []
    return exit_status(met)


if __name__ == "__main__":
    sys.exit(main())
