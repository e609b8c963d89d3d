"""Check `benchmark=memory` against PyTorch's MemTracker and allocator, and what Runner does to save memory.

The rows about a card always use the simulated GPU, whose allocator is PyTorch's own. It fetches
DistilBERT's config from the Hugging Face Hub.
"""

import json
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

from torch.distributed._tools.mem_tracker import MemTracker

from bench.common import exit_status, row, scratch, sweep, workload
from bench.language_models import ENCODER
from runner.benchmarks.harness.context import Context
from runner.config import compose
from runner.inputs.batches import all_tensors
from runner.result import Section, layer_label
from runner.runtime.devices import CpuDevice
from runner.runtime.engines.pytorch import optimizers

MODELS = {
    "ResNet-50": ["model=torchvision", "model.name=resnet50", "batch_size=8"],
    "SSD300": ["model=vgg16_ssd", "batch_size=4"],
    "DistilBERT": ["model=transformers", f"model.name={ENCODER}", "batch_size=16"],
}
SMALL_RESNET = ["model=torchvision", "model.name=resnet18", "model.input_size=[3,64,64]"]
LLAMA_7B = {"architectures": ["LlamaForCausalLM"], "model_type": "llama", "max_position_embeddings": 4096}
"""transformers' defaults for the rest are Llama's 6.7 billion parameters."""
CARD_MB = 500


def by_mem_tracker(overrides: list[str]) -> float:
    """Return MemTracker's peak for a hand-written step, once the optimizer has its state."""
    plan = compose.plan(["gpu=cpu", "benchmark=train", *overrides])
    assert plan
    context = Context(spec := plan.jobs[0].spec, CpuDevice(), Path())
    network, size = context.network(Section()), spec.batch("train", on_gpu=False)
    batch = next(context.feed(network, size, training=True).batches(size))
    optimizer, _ = optimizers.create(module := network.module.train(), spec, context.device)

    def step() -> None:
        network.loss(module, batch.inputs, batch.target).backward()
        optimizer.step()
        optimizer.zero_grad()

    step()
    tracker = MemTracker()
    tracker.track_external(module, optimizer, *all_tensors(batch))
    with tracker, warnings.catch_warnings(action="ignore"):  # It warns of modules that it cannot hook.
        step()
    return max(each["Total"] for each in tracker.get_tracker_snapshot("peak").values()) / 1e6


def on_the_card(*overrides: str, card_mb: int = 8000) -> dict[str, Any]:
    """Run on a simulated card with so much memory. Return the result, whatever its status."""
    with tempfile.TemporaryDirectory(dir=".") as folder:
        arguments = ["-m", "tests.simulated_gpu", f"memory_mb={card_mb}", "-m", "runner", "gpu=0", *overrides]
        arguments.append(f"hydra.run.dir={folder}")
        done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
        if not (file := Path(folder, "result.json")).exists():
            sys.exit(f"{' '.join(overrides)} left no result:\n{done.stderr}")
        return json.loads(file.read_bytes())


def within(subject: str, ratios: list[float], share: float) -> bool:
    figures = ", ".join(f"{ratio:.3f}" for ratio in ratios)
    return row(subject, figures, "", f"within {share:.0%}", all(abs(ratio - 1) <= share for ratio in ratios))


def peaks() -> list[bool]:
    tracker, predicted, allocator = [], [], []
    for overrides in MODELS.values():
        _, (real, fake) = sweep("gpu=cpu", *overrides, "benchmark=memory", "benchmark.predict=false,true")
        tracker.append(real["metrics"]["memory/peak_mb"] / by_mem_tracker(overrides))
        predicted.append(fake["metrics"]["memory/predicted_peak_mb"] / real["metrics"]["memory/peak_mb"])
        on_card = on_the_card(*overrides, "benchmark=memory")["metrics"]
        allocator.append(on_card["memory/peak_mb"] / on_card["memory/allocator_peak_mb"])
    names = ", ".join(MODELS)
    return [
        within(f"Peak over MemTracker's: {names}", tracker, 0.02),
        within("Peak over the allocator's on the simulated GPU, for the same three", allocator, 0.05),
        within("Predicted over measured peak, for the same three", predicted, 0.02),
    ]


def seven_billion() -> bool:
    (folder := Path("llama")).mkdir()
    (folder / "config.json").write_text(json.dumps(LLAMA_7B))
    arguments = ["gpu=cpu", "model=transformers", f"model.name={folder}", "model.sequence_length=2048"]
    arguments += ["benchmark=memory", "benchmark.predict=true", "hydra.run.dir=predicted"]
    # A process of its own, so that the peak of its children is that of this command alone.
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9)"
    )
    began = time.perf_counter()
    gigabytes = float(
        subprocess.check_output([sys.executable, "-c", script, sys.executable, "-m", "runner", *arguments])
    )
    seconds, result = time.perf_counter() - began, json.loads(Path("predicted/result.json").read_bytes())
    subject = f"A whole prediction for {result['model']['parameters'] / 1e9:.1f} billion parameters"
    figures = f"{seconds:.0f} s, and {gigabytes:.2f} GB in its largest process"
    return row(subject, figures, "", "30 s and 2 GB", seconds < 30 and gigabytes < 2)


def planted() -> bool:
    model = workload("resnet_with_ballast", "[3,224,224]")
    _, results = sweep("gpu=cpu", *model, "+model.args.megabytes=0,100", "benchmark=memory")
    before, after = ({layer_label(each): each for each in result["tables"]["memory"]} for result in results)
    columns = ("saved_mb", "forward_mb", "backward_mb")
    own = after.pop("layer2.2")["saved_mb"] - before.pop("layer2.2")["saved_mb"]
    other = max(abs(after[name][column] - before[name][column]) for name in before for column in columns)
    figures = f"{own:.1f} MB in its row, at most {other:.1f} in another"
    return row(
        "100 MB planted in a layer of ResNet-18", figures, "", "there alone", abs(own - 100) < 1 > other
    )


def largest_batch() -> bool:
    step = [*SMALL_RESNET, "benchmark=train", "benchmark.iterations=2", "warmup.iterations=1"]
    metrics = on_the_card(*step, "batch_size=max", card_mb=CARD_MB)["metrics"]
    found, tries = int(metrics["train/batch_size"]), int(metrics["train/batch_size_tries"])
    fits, too_big = found, int(1.25 * found)
    while too_big - fits > 1:
        size = (fits + too_big) // 2
        is_ok = on_the_card(*step, f"batch_size={size}", card_mb=CARD_MB)["status"] == "ok"
        fits, too_big = (size, too_big) if is_ok else (fits, size)
    subject = f"`batch_size=max` for ResNet-18 at 64 pixels, on a simulated GPU of {CARD_MB} MB"
    figures, peer = f"{found} in {tries} tries", f"bisection {fits}"
    return row(subject, figures, peer, "within 10%, in 6 tries", found >= 0.9 * fits and tries <= 6)


def sharded() -> bool:
    step = [*SMALL_RESNET, "benchmark=train", "benchmark.iterations=5", "warmup.seconds=0", "world_size=2"]
    _, (whole, shards) = sweep("gpu=cpu", *step, "sharding=null,fsdp")
    full = whole["tables"]["train_ranks"][0]
    shares = [
        each[column] / full[column]
        for each in shards["tables"]["train_ranks"]
        for column in ("parameters_mb", "optimizer_mb")
    ]
    losses = [result["metrics"]["train/loss"] for result in (shards, whole)]
    figures = f"{min(shares):.1%} to {max(shares):.1%}; loss {losses[0]:.5f}"
    met = max(shares) < 0.52 and abs(losses[0] / losses[1] - 1) < 1e-3
    subject = "Each of two FSDP ranks' share of ResNet-18's parameters and optimizer state"
    return row(subject, figures, f"DistributedDataParallel's loss {losses[1]:.5f}", "about half", met)


def main() -> int:
    with scratch():
        return exit_status([*peaks(), seven_billion(), planted(), largest_batch(), sharded()])


if __name__ == "__main__":
    sys.exit(main())
