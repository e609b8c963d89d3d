"""The moves worth trying on a device, each of which changes one thing."""

from collections.abc import Collection
from dataclasses import dataclass

from runner.hardware.host import cpu_has, usable_cores
from runner.result import flattened
from runner.spec.run import GRAPH_MODES, RunSpec
from runner.tuning.trial import Changes


@dataclass(frozen=True)
class Space:
    start: Changes
    """Every key's value at the start, with `auto` worked out."""
    quick: list[Changes]
    """Those that are likely to gain most come first."""
    compiling: list[Changes]
    batch_is_free: bool


def space(spec: RunSpec, on_gpu: bool, fixed: Collection[str]) -> Space:
    """`fixed`: the keys that the user gave."""
    kind, cores = spec.benchmark.kind, usable_cores()
    start = flattened(spec.model_dump(mode="json"))
    start["batch_size"] = spec.batch(
        "train" if kind == "train" else "test" if kind == "test" else "single", on_gpu
    )
    start["threads"] = cores if spec.threads == "auto" else spec.threads

    precisions = ["tf32", "bf16", "fp16"] if on_gpu else list(filter(cpu_has, ("bf16", "fp16")))
    quick = [
        *(_both("cuda_graphs") if on_gpu else []),
        *({"precision": name} for name in [*precisions, "fp32"]),
        *_both("channels_last"),
        *([{"fused_optimizer": True}] if kind == "train" else _both("fold_batch_norm")),
        *(_both("cudnn.benchmark") if on_gpu else []),
        *([] if on_gpu else [{"threads": count} for count in (cores, cores // 2, cores // 4) if count]),
    ]
    compiling: list[Changes] = [{"compile": True}]
    own_graphs = {} if "cuda_graphs" in fixed else {"cuda_graphs": False}
    for mode in ("reduce-overhead", "max-autotune-no-cudagraphs", "max-autotune"):
        if mode not in GRAPH_MODES:
            compiling.append({"compile": mode})
        elif on_gpu:
            compiling.append({"compile": mode} | own_graphs)

    if kind != "train" and "freeze" not in fixed:
        compiling = [move | {"freeze": True} for move in compiling]
        if "compile" in fixed and spec.compile:
            compiling = [{"freeze": True}]

    def free(moves: list[Changes]) -> list[Changes]:
        return [move for move in moves if move.keys().isdisjoint(fixed)]

    # Latency at another batch size is another question.
    batch_is_free = kind != "latency" and ("batch_size" not in fixed or spec.batch_size == "auto")
    return Space(start, free(quick), free(compiling), batch_is_free)


def _both(key: str) -> list[Changes]:
    return [{key: True}, {key: False}]
