"""The search space of `tune`: the moves worth trying on a device. A move is one change of setting."""

from collections.abc import Collection
from dataclasses import dataclass, field

from runner import kinds
from runner.result import flattened
from runner.runtime.hardware.host import cpu_has, usable_cores
from runner.spec.run import GRAPH_MODES, RunSpec
from runner.workflows.tune import engines, serving
from runner.workflows.tune.trial import Changes


@dataclass(frozen=True)
class Space:
    """The starting point of a search, and the moves that it may make."""

    start: Changes
    """Every key's value at the start, with `auto` worked out."""
    quick: list[Changes]
    """The moves that need no compiling. Those likely to gain most come first."""
    compiling: list[Changes]
    batch_is_free: bool
    conversions: list[list[Changes]] = field(default_factory=list)
    """The other engines and quantization. Each is tried from the starting point."""
    after_converting: list[Changes] = field(default_factory=list)
    """The moves that still apply then. They are tried after each list of conversions that has a winner."""
    notes: list[str] = field(default_factory=list)
    """What is left out of the search, and why."""
    memory_savings: list[list[Changes]] = field(default_factory=list)
    """Ways to train a given batch in less memory. In each list, every move saves more than the one before."""
    may_leave_out_pytorch: bool = True
    """False for generation on a GPU, where PyTorch gains several times from CUDA graphs alone."""


def space(spec: RunSpec, on_gpu: bool, fixed: Collection[str], may_quantize: bool = False) -> Space:
    """Build the search space for a run. `fixed` holds the keys that the user gave, which no move changes."""
    kind, cores = kinds.of(spec), max(usable_cores() // spec.instances, 1)
    start = flattened(spec.model_dump(mode="json"))
    use = kind.fitted_batch(spec.benchmark) if kind.fitted_batch else None
    start["batch_size"] = spec.batch(use or ("single" if kind.single_requests else "test"), on_gpu)
    start["threads"] = cores if spec.threads == "auto" else spec.threads

    precisions = ["tf32", "bf16", "fp16"] if on_gpu else list(filter(cpu_has, ("bf16", "fp16")))
    threads: list[Changes] = [{"threads": n} for n in (cores, cores // 2, cores // 4) if n and not on_gpu]
    if kind.name == "serve":
        shared = serving.moves(spec, on_gpu, usable_cores(), fixed)
        threads = [*shared, *(threads if "benchmark.instances" in fixed else [])]
    quick = [
        *(engines.smaller_weights(on_gpu) if spec.benchmark.generates and may_quantize else []),
        *(_on_and_off("cuda_graphs") if on_gpu else []),
        *({"precision": name} for name in [*precisions, "fp32"]),
        *_on_and_off("channels_last"),
        *([{"fused_optimizer": True}] if spec.trains else _on_and_off("fold_batch_norm")),
        *(_on_and_off("cudnn.benchmark") if on_gpu else []),
        *threads,
    ]
    quick = [move for move in quick if move.keys().isdisjoint(kind.untuned_keys)]
    compiling: list[Changes] = [{"compile": True}]
    own_graphs = {} if "cuda_graphs" in fixed else {"cuda_graphs": False}
    for mode in ("reduce-overhead", "max-autotune-no-cudagraphs", "max-autotune"):
        if mode not in GRAPH_MODES:
            compiling.append({"compile": mode})
        elif on_gpu:
            compiling.append({"compile": mode} | own_graphs)

    is_weight_only = on_gpu and spec.quantize  # Freezing would undo that.
    if spec.benchmark.times_inference and "freeze" not in fixed and not is_weight_only:
        compiling = [move | {"freeze": True} for move in compiling]
        if "compile" in fixed and spec.compile:
            compiling = [{"freeze": True}]

    if spec.engine != "torch":
        quick, compiling = [*engines.own_moves(spec, spec.engine, on_gpu), *threads], []
    elif spec.quantize and (spec.benchmark.generates or not on_gpu):
        quick = threads

    def without_fixed(moves: list[Changes]) -> list[Changes]:
        return [move for move in moves if move.keys().isdisjoint(fixed)]

    # Latencies at different batch sizes are not comparable, so a latency search keeps its batch size.
    batch_is_free = not kind.single_requests and ("batch_size" not in fixed or spec.batch_size == "auto")
    savings = [] if not spec.trains or batch_is_free else _memory_savings(spec, start["batch_size"], fixed)
    conversions, notes = engines.conversions(spec, on_gpu, fixed, may_quantize)
    quick, compiling, threads = map(without_fixed, (quick, compiling, threads))
    may_leave_out = not (on_gpu and spec.benchmark.generates)
    return Space(start, quick, compiling, batch_is_free, conversions, threads, notes, savings, may_leave_out)


def _memory_savings(spec: RunSpec, batch_size: int, fixed: Collection[str]) -> list[list[Changes]]:
    counts = [] if "accumulate" in fixed else [2**power for power in range(1, batch_size.bit_length())]
    parts: list[Changes] = [{"accumulate": count} for count in counts if count > spec.accumulate]
    if "checkpointing" in fixed:
        return [parts]
    return [parts, [{"checkpointing": True} | move for move in [{}, *parts]]]


def _on_and_off(key: str) -> list[Changes]:
    return [{key: True}, {key: False}]
