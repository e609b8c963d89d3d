"""The lines to add to a script, so that it runs with `tune`'s setting on its own."""

from collections.abc import Iterator

from runner.result import Result, Row
from runner.workflows.tune.trial import Changes

LOADER_ARGUMENTS = {
    "workers": "num_workers",
    "pin_memory": "pin_memory",
    "persistent_workers": "persistent_workers",
}


def rows(changes: Changes, winner: Result) -> list[Row]:
    return [{"where": where, "code": code} for where, code in _lines(changes, winner)]


def _lines(changes: Changes, winner: Result) -> Iterator[tuple[str, str]]:
    places, precision = winner.model.get("places", {}), changes.get("precision")
    forward = places.get("forward") or "the model's call"
    before = f"once, before {forward}"
    if "threads" in changes:
        yield before, f"torch.set_num_threads({changes['threads']})"
    if "cudnn.benchmark" in changes:
        yield before, "torch.backends.cudnn.benchmark = True"
    if precision == "tf32":
        yield before, "torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = True"
    if "channels_last" in changes:
        yield before, "model.to(memory_format=torch.channels_last)"
    if mode := changes.get("compile"):
        yield before, "model.compile()" if mode is True else f'model.compile(mode="{mode}")'
    if precision == "bf16":
        device = winner.environment["device"].partition(":")[0]
        yield f"around {forward}", f'with torch.autocast("{device}", torch.bfloat16):'
        yield f"after {forward}", "output = output.float()"
    if precision in ("fp32", "tf32"):
        yield "in any torch.autocast(...)", "enabled=False"
    if "fused_optimizer" in changes:
        yield (
            f"in {winner.model['optimizer']}(...), {places.get('optimizer') or 'wherever it is built'}",
            "fused=True",
        )
    given = {
        name: changes[f"benchmark.{key}"]
        for key, name in LOADER_ARGUMENTS.items()
        if f"benchmark.{key}" in changes
    }
    if given:
        arguments = ", ".join(f"{name}={value}" for name, value in given.items())
        yield f"in DataLoader(...), {places.get('loader') or 'wherever it is built'}", arguments
