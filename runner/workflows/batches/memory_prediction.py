"""Ask a worker to predict a phase's memory, to guide `batch_size=max` and to explain running out of it."""

from collections.abc import Callable
from typing import NamedTuple

from runner.config.plan import Job
from runner.formats import number
from runner.kinds.common.catalogue import declared
from runner.kinds.memory import MemorySpec
from runner.result import Section, layer_label, memory
from runner.result.metrics import MEMORY_KINDS
from runner.spec.run import RunSpec
from runner.workers.launcher import Launcher
from runner.workers.messages import Measure, Progress

TIMEOUT_S = 120.0
NOTABLE_SHARE = 0.1
MARGIN = 0.75
"""The batch that is advised, as a share of the predicted largest. Nothing tries it, so it errs low."""


class Prediction(NamedTuple):
    """One rank's predicted memory at some batch, and the largest global batch that should fit."""

    section: Section
    largest: int


def predict(
    job: Job,
    spec: RunSpec,
    trains: bool,
    batch: int,
    launcher: Launcher,
    progress: Callable[[Progress], object],
) -> Prediction | None:
    """Predict one rank's share of a global batch, in eager PyTorch. Return None if that is not possible."""
    if spec.needs_export or (trains and spec.sharding):
        return None
    benchmark = MemorySpec(kind="memory", backward=trains, predict=True, limit_gb="auto", top=1)
    changes = {"benchmark": benchmark, "batch_size": max(batch // spec.ranks, 1), "world_size": 1}
    changes |= {"gpu": spec.named_gpus[0] if spec.named_gpus else spec.gpu}
    changes |= dict.fromkeys(("compile", "cuda_graphs", "fold_batch_norm"), False)
    report = launcher.run(
        Measure(spec.model_copy(update=changes), job.folder), job.environ, TIMEOUT_S, progress
    )
    if (largest := report.section.metrics.get("memory/max_batch_size")) is None:
        return None
    shares_a_host = report.section.environment["device"] == "cpu"
    return Prediction(report.section, int(largest) * (1 if shares_a_host else spec.ranks))


def advice(found: Prediction, spec: RunSpec, batch: int, trains: bool) -> str:
    """Say how much a batch that ran out of memory needs, where most of that goes, and what should fit."""
    metrics, tables = found.section.metrics, found.section.tables
    peak, room = metrics["memory/predicted_peak_mb"], metrics["memory/limit_mb"]
    shares = {kind: metrics[f"memory/predicted_{kind}_mb"] / peak for kind in MEMORY_KINDS}
    notable = sorted(
        (kind for kind in shares if shares[kind] >= NOTABLE_SHARE), key=lambda kind: -shares[kind]
    )
    parts = ", ".join(f"{shares[kind]:.0%} {declared(f'memory/{kind}_mb').label}" for kind in notable)
    row = max(tables["memory"], key=memory.size_mb)
    text = (
        f"By a prediction, the tensors of batch {batch:,} need {number(peak)} MB where there is room for "
        f"{number(room)}: {parts}. "
        f"The largest layer is {layer_label(row)}, with {number(memory.size_mb(row))} MB."
    )
    if not found.largest:
        ways = {"weights_dtype=bf16": spec.weights_dtype == "fp32", "sharding=fsdp on several GPUs": trains}
        return f"{text} No batch fits{_untried(': try', ways)}."
    ways = {"accumulate": trains and spec.accumulate == 1, "checkpointing": trains and not spec.checkpointing}
    smaller = max(int(MARGIN * min(found.largest, batch)), 1)
    if found.largest < batch:
        return f"{text} batch_size={smaller} should fit{_untried(', or try', ways)}."
    rest = "The allocator's slack, a kernel's workspace, the data loader or another process took the rest."
    return f"{text} {rest} Try batch_size={smaller}." if smaller < batch else f"{text} {rest}"


def _untried(opening: str, ways: dict[str, bool]) -> str:
    left = [way for way, applies in ways.items() if applies]
    return f"{opening} {' or '.join(left)}" if left else ""
