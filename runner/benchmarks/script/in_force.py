"""Say what the script really ran with, and refuse a setting that could not be applied."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from runner.benchmarks.script.places import place_of
from runner.errors import Unsupported
from runner.refs import imports
from runner.result import Section, arithmetic
from runner.runtime import checked_out
from runner.runtime.hardware import host
from runner.spec.script import LOADER_SETTINGS, ScriptRunSpec

Facts = dict[str, Any]
"""What the hooks have read in the script's process."""
SHAPES_COMPARED = 3


def require(spec: ScriptRunSpec, facts: Facts, macs_by_type: dict[str, int] | None) -> None:
    """`macs_by_type` is None if the types could not be observed, and empty if there is nothing to check."""
    settings = spec.settings | ({"gpu": spec.gpu} if spec.gpu != "auto" else {})
    _code_and_environment(spec, facts)
    for key, reason in _not_applied(spec, facts, macs_by_type):
        if key in settings:
            raise Unsupported(
                f"{key}={str(settings[key]).lower()} cannot be applied to this script: {reason}."
            )
    if (
        facts["variables"].get("LOCAL_WORLD_SIZE", str(facts["world_size"]))
        != str(facts["world_size"])
        != "1"
    ):
        raise Unsupported("The script's ranks are on several hosts, and Runner can follow those of one.")


def _code_and_environment(spec: ScriptRunSpec, facts: Facts) -> dict[str, Any]:
    """Return the entries of `environment` for `ref` and `python`. Refuse either if it did not take effect."""
    found = checked_out.proof(spec, checkout, facts["checkout"]) if (checkout := imports.current()) else {}
    if not spec.python:
        return found
    if Path(facts["executable"]).parent.resolve() != spec.python.parent.resolve():
        raise Unsupported(
            f"python={spec.python} cannot be applied to this script: it starts {facts['executable']}."
        )
    return found | {"python": str(spec.python)}


def _not_applied(spec: ScriptRunSpec, facts: Facts, macs: dict[str, int] | None) -> Iterator[tuple[str, str]]:
    on_gpu, compiler = "gpu" in facts, facts["compiler"]
    if spec.named_gpus and not on_gpu:
        yield "gpu", "it runs on the CPU, and Runner does not move a script's model"
    if spec.gpu == "cpu" and on_gpu:
        yield "gpu", "it chooses its GPU itself"
    if spec.threads != facts["threads"]:
        yield "threads", f"it sets {facts['threads']} as it runs"
    for name, wanted in spec.cudnn:
        if not on_gpu or facts["cudnn"][name] != wanted:
            yield f"cudnn.{name}", "it sets the flag as it runs" if on_gpu else "it runs on the CPU"
    if reason := _why_not_precision(spec, facts, macs):
        yield "precision", reason
    if spec.channels_last and not any(model["has_convolutions"] for model in facts["models"]):
        yield "channels_last", "it calls no model with 2-D convolutions"
    if spec.compile and not compiler["graphs"]:
        yield "compile", "torch.compile produced no graph"
    if isinstance(spec.compile, str) and compiler["by_script"]:
        yield "compile", "it compiles its model itself, in a mode of its own"
    if spec.compile is False and compiler["graphs"]:
        yield "compile", "it turns the compiler on again"
    if not facts["optimizers"]:
        yield "fused_optimizer", "it has no optimizer"
    for each in facts["optimizers"]:
        if each["is_fused"] != spec.fused_optimizer:
            yield (
                "fused_optimizer",
                f"its {each['name']} {'is set back' if each['can_fuse'] else 'has no such choice'}",
            )
    yield from _not_applied_to_loaders(spec, [each for each in facts["loaders"] if each["is_used"]], on_gpu)


def _not_applied_to_loaders(
    spec: ScriptRunSpec, loaders: list[Facts], on_gpu: bool
) -> Iterator[tuple[str, str]]:
    for name in LOADER_SETTINGS:
        if not loaders:
            yield f"benchmark.{name}", "its steps take no batches from a DataLoader"
        elif any(each[name] != getattr(spec.benchmark, name) for each in loaders):
            yield (
                f"benchmark.{name}",
                "its loader has no workers" if name == "persistent_workers" else "it resets it",
            )
    if spec.benchmark.pin_memory and not on_gpu:
        yield "benchmark.pin_memory", "it runs on the CPU"


def _why_not_precision(spec: ScriptRunSpec, facts: Facts, macs: dict[str, int] | None) -> str | None:
    if spec.precision == "tf32" and "gpu" not in facts:
        return "it runs on the CPU, which has no TF32"
    if spec.precision == "fp16" and facts["step"] != "forward" and not facts["scales_loss"]:
        return "training in fp16 needs a GradScaler, and it uses none. Try bf16"
    if spec.precision in ("fp16", "bf16") and not facts["models"]:
        return "it calls no nn.Module"
    if (
        "gpu" in facts
        and spec.precision
        and (facts["fp32_precision"]["matmul"] == "tf32") != (spec.precision == "tf32")
    ):
        return "it sets TF32 as it runs"
    if macs and spec.precision not in (notable := arithmetic.notable(_shares(macs))):
        return f"its arithmetic stays in {' and '.join(notable)}"
    return None


def _shares(macs: dict[str, int]) -> dict[str, float]:
    return {name: count / sum(macs.values()) for name, count in macs.items()}


def describe(
    spec: ScriptRunSpec, facts: Facts, macs_by_type: dict[str, int] | None, started_with: dict[str, str]
) -> Section:
    section = Section(environment=host.describe())
    environment, models = section.environment, [each for each in facts["models"] if each["calls"]]
    # Runner's own libraries say nothing of a script that another environment runs.
    environment["versions"] = {"runner": environment["versions"]["runner"]} | facts["versions"]
    own = {name: value for name, value in facts["variables"].items() if started_with.get(name) != value}
    environment["variables"] |= host.speed_variables(own)
    environment |= {key: facts[key] for key in ("device", "threads", "gpu", "fp32_precision") if key in facts}
    if "gpu" in facts:
        environment["cudnn"] = facts["cudnn"] | {"version": facts["gpu"]["cudnn"]}
    if facts["world_size"] > 1:
        environment |= {key: facts[key] for key in ("world_size", "backend")}
    environment |= {
        "channels_last": any(each["channels_last"] for each in models),
        "compile": bool(facts["compiler"]["graphs"]) and (spec.compile or True),
        "fused_optimizer": any(each["is_fused"] for each in facts["optimizers"]),
        "isolated": spec.benchmark.isolate,
    }
    environment |= _code_and_environment(spec, facts)
    if macs_by_type:
        shares = _shares(macs_by_type)
        section.metrics |= {arithmetic.metric("script", name): share for name, share in shares.items()}
        environment["precision"] = "+".join(arithmetic.notable(shares))
    else:
        environment["precision_unobserved"] = True
    section.model = _model(facts, models)
    return section


def _model(facts: Facts, models: list[Facts]) -> Facts:
    names = list(dict.fromkeys(each["name"] for each in sorted(models, key=lambda each: -each["weights"])))
    places = {kind: _places(facts[kind]) for kind in ("models", "optimizers", "loaders")}
    found: Facts = {"step": facts["step"], "places": places}
    if models:
        largest = max(models, key=lambda each: each["weights"])
        found |= {"models": names, "name": " and ".join(names[:2]) + (" and more" if names[2:] else "")}
        found |= {key: sum(each[key] for each in models) for key in ("parameters", "total_parameters")}
        found |= {"has_convolutions": any(each["has_convolutions"] for each in models)}
        if shapes := dict.fromkeys(tuple(shape[1:]) for shape in largest["shapes"]):
            found["sample_shapes"] = [list(shape) for shape in shapes][:SHAPES_COMPARED]
    if optimizer := next((each for each in facts["optimizers"] if each["is_lead"]), None):
        found |= {
            "optimizer": optimizer["name"],
            "can_fuse": all(each["can_fuse"] for each in facts["optimizers"]),
        }
    return found


def _places(described: list[Facts]) -> list[Facts]:
    """Return where each model is first called, or each optimizer or loader is built. A place may be None."""
    found = {(each.get("name", "DataLoader"), place_of(each.get("line"))) for each in described}
    return [{"name": name, "place": place} for name, place in sorted(found, key=str)]
