"""Compare Runner's figures for text models with a bare loop's, and its command with optimum-benchmark's.

It fetches four configs from the Hugging Face Hub, and no weights.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch

from bench.commands import SKIPPED, seconds
from bench.common import (
    alternating,
    command,
    exit_status,
    median_and_margin,
    parser,
    ratio_of,
    row,
    scratch,
)
from runner import benchmarks
from runner.benchmarks.harness.batches import timed_batches
from runner.benchmarks.harness.context import Context
from runner.benchmarks.harness.phase import Phase, gc_frozen
from runner.benchmarks.harness.workload import TimedStep
from runner.config import compose
from runner.runtime import settings
from runner.runtime.devices import select
from runner.runtime.measure import measure

ENCODER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
DECODER = "distilbert/distilgpt2"
LARGER = "HuggingFaceTB/SmolLM2-135M-Instruct"
FOR_BOTH_TOOLS = "google-bert/bert-base-uncased"
"""optimum-benchmark 0.6.0 cannot run DistilBERT: it passes position_ids."""
NEW_TOKENS = 8
PEER_CONFIG = """\
defaults: [benchmark, {scenario: inference}, {launcher: process}, {backend: pytorch}, _self_]
name: peer
backend: {model: MODEL, task: text-classification, library: transformers, device: DEVICE}
scenario: {iterations: 5, duration: 0, warmup_runs: 3, input_shapes: {batch_size: 1, sequence_length: 128}}
hydra: {job: {chdir: true}}
"""
BARE_SCRIPT = """
import re, sys, torch
from transformers import AutoConfig, AutoModelForCausalLM
name, device = sys.argv[1:]
with torch.device(device):
    config = AutoConfig.from_pretrained(name, use_cache=False)
    model = AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16)
    ids = torch.randint(100, 1000, (2, 128))
optimizer = torch.optim.AdamW(model.train().parameters(), 5e-5)
for _ in range(6):
    optimizer.zero_grad()
    model(ids, labels=ids).loss.backward()
    optimizer.step()
host = 1024 * int(re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1])
print((host if device == "cpu" else torch.cuda.max_memory_allocated()) / 1e6)
"""
Timer = Callable[[], float]


def model(name: str) -> list[str]:
    return ["model=transformers", f"model.name={name}"]


def prepared(kind: str, overrides: list[str]) -> tuple[Timer, Phase, TimedStep, Any]:
    """Return a timer of Runner's own step, with its phase, the step and its batch."""
    plan = compose.plan([f"benchmark={kind}", *overrides])
    assert plan
    settings.apply(spec := plan.jobs[0].spec, device := select(spec))
    phase, benchmark = Phase(Context(spec, device, Path()), kind), benchmarks.module(kind)
    network, feed, size = workload = benchmark.load(phase)
    timed = benchmark.build_step(phase, workload, batch := phase.first_batch(network, feed, size))

    def ours() -> float:
        timed.reset()
        with timed_batches(feed, size) as batches:
            samples = measure(timed.case(batches), timed.clock)
        return timed.other_seconds(phase, samples).get("generate/tpot_ms", samples.total_seconds)

    return ours, phase, timed, batch


def timers(kind: str, overrides: list[str]) -> tuple[Timer, Timer]:
    """Return timers of Runner's own step and of a hand-written one, on the same module and batch."""
    ours, phase, timed, batch = prepared(kind, overrides)
    device, module = phase.context.device, timed.workload.network.module
    optimizer = torch.optim.AdamW(module.parameters(), 5e-5)

    def now() -> float:
        device.synchronize()
        return time.perf_counter()

    def train() -> float:
        began = now()
        optimizer.zero_grad()
        module(**batch.inputs, labels=batch.target).loss.backward()
        optimizer.step()
        return now() - began

    @torch.inference_mode()
    def test() -> float:
        began = now()
        module(**batch.inputs)
        return now() - began

    @torch.no_grad()
    def decode() -> float:
        output = module(batch.inputs["input_ids"], use_cache=True, logits_to_keep=1)
        token, began = output.logits[:, -1:].argmax(2), now()
        for _ in range(NEW_TOKENS - 1):
            output = module(token, past_key_values=output.past_key_values, use_cache=True)
            token = output.logits[:, -1:].argmax(2)
        return (now() - began) / (NEW_TOKENS - 1)

    return ours, {"train": train, "test": test, "generate": decode}[kind]


def agreement(subject: str, sides: tuple[Timer, Timer], budget_s: float, limit: float = 0.02) -> bool:
    ours, bare = sides
    ratios, steps, deadline = list[float](), [bare()], time.monotonic() + budget_s
    with gc_frozen():
        while time.monotonic() < deadline or len(ratios) < 10:
            first, middle, last = ours(), bare() + bare(), ours()
            ratios.append((first + last) / middle)
            steps.append(middle / 2)
    ratio, margin = median_and_margin(ratios)
    subject = f"{subject}, over a bare loop's {1000 * statistics.median(steps):.3g} ms"
    return row(subject, f"{ratio:.3f} ± {margin:.3f}", "", f"within {limit:.0%}", abs(ratio - 1) <= limit)


def to_a_result(gpu: str) -> bool:
    from transformers import AutoConfig, AutoModelForSequenceClassification

    saved = AutoModelForSequenceClassification.from_config(AutoConfig.from_pretrained(FOR_BOTH_TOOLS))
    saved.save_pretrained(folder := Path("encoder").absolute())
    ours = [sys.executable, "-m", "runner", f"gpu={gpu}", *model(str(folder)), "benchmark=latency"]
    sides = {"ours": partial(seconds, *ours, "model.pretrained=true", "benchmark.iterations=5")}
    if peer := shutil.which(os.environ.get("OPTIMUM_BENCHMARK", "optimum-benchmark")):
        device = "cpu" if gpu == "cpu" else "null"
        Path("peer.yaml").write_text(PEER_CONFIG.replace("MODEL", str(folder)).replace("DEVICE", device))
        sides["peer"] = partial(seconds, peer, "--config-dir=.", "--config-name=peer")
    alternating(sides, 1)  # This creates the MLflow store, and fills the page cache.
    times, subject = alternating(sides, 4), "Command to result: five requests to BERT-base"
    figure = f"{statistics.median(times['ours']):.1f} s"
    if not peer:
        return row(subject, figure, SKIPPED)
    ratio, text = ratio_of(times["ours"], times["peer"])
    theirs = f"optimum-benchmark {statistics.median(times['peer']):.1f} s"
    return row(subject, f"{text}: {figure}", theirs, "under 0.5x", ratio < 0.5)


def peak_memory(gpu: str, device: str) -> bool:
    def ours() -> float:
        training = ["benchmark=train", "benchmark.iterations=3", "batch_size=2", "weights_dtype=bf16"]
        command(f"gpu={gpu}", *model(LARGER), *training, "hydra.run.dir=memory")
        found = json.loads(Path("memory/result.json").read_bytes())["metrics"]["train/peak_memory_mb"]
        shutil.rmtree("memory")
        return float(found)

    def bare() -> float:
        return float(subprocess.check_output([sys.executable, "-c", BARE_SCRIPT, LARGER, device]))

    peaks = alternating({"ours": ours, "bare": bare}, 3)
    ratio, text = ratio_of(peaks["ours"], peaks["bare"])
    figures = f"{text}: {statistics.median(peaks['ours']):,.0f} MB"
    theirs = f"a bare script {statistics.median(peaks['bare']):,.0f} MB"
    return row("Peak memory: SmolLM2-135M training in bf16", figures, theirs, "1.1x at most", ratio <= 1.1)


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("--seconds", type=float, default=90, help="for each comparison with a bare loop")
    options = arguments.parse_args()
    gpu, encoder = f"gpu={options.gpu}", [*model(ENCODER), "model.sequence_length=32"]
    cases = {
        "DistilBERT's step with AdamW": ("train", encoder),
        "DistilBERT's test step": ("test", encoder),
        "distilgpt2's time per token": ("generate", [*model(DECODER), f"benchmark.new_tokens={NEW_TOKENS}"]),
    }
    with scratch():
        met = [
            agreement(name, timers(kind, [gpu, *own]), options.seconds) for name, (kind, own) in cases.items()
        ]
        device = f"cuda:{torch.cuda.current_device()}" if torch.cuda.is_initialized() else "cpu"
        return exit_status([*met, to_a_result(options.gpu), peak_memory(options.gpu, device)])


if __name__ == "__main__":
    sys.exit(main())
