"""The lines to add to a script, so that it runs with `tune`'s setting on its own."""

from collections.abc import Iterator

from runner.result import Result, Row
from runner.script_hooks.protocol import LOADER_ARGUMENTS, NEED_WORKERS
from runner.workflows.tune.trial import Changes

Line = tuple[str, str]
"""Where to add it, and the code."""
PERSISTENT_WORKERS = (
    "Persistent workers keep the dataset as it was in the first epoch. If the script changes it after the "
    "second, as to end an augmentation, leave them out."
)


def rows(changes: Changes, winner: Result) -> list[Row]:
    """A setting was timed on every model, optimizer and loader, so the lines name them all."""
    places = winner.model["places"]
    lines = [
        *_for_the_process(changes),
        *_for_models(changes, places["models"], winner.environment["device"].partition(":")[0]),
        *_for_optimizers(changes, places["optimizers"]),
        *_for_loaders(changes, places["loaders"]),
    ]
    return [{"where": where, "code": code} for where, code in lines]


def notes(changes: Changes) -> list[str]:
    return [PERSISTENT_WORKERS] if changes.get("benchmark.persistent_workers") else []


def _for_the_process(changes: Changes) -> Iterator[Line]:
    where = "once, just before the loop"
    if "threads" in changes:
        yield where, f"torch.set_num_threads({changes['threads']})"
    if "cudnn.benchmark" in changes:
        yield where, "torch.backends.cudnn.benchmark = True"
    if changes.get("precision") == "tf32":
        yield where, "torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = True"
    if changes.get("precision") in ("fp32", "tf32"):
        yield "in every torch.autocast(...)", "enabled=False"


def _for_models(changes: Changes, models: list[Row], device: str) -> Iterator[Line]:
    for each in models:
        once = f"once, on the {each['name']}, before {each['place'] or 'its first call'}"
        if "channels_last" in changes:
            yield once, "model.to(memory_format=torch.channels_last)"
        if mode := changes.get("compile"):
            yield once, "model.compile()" if mode is True else f'model.compile(mode="{mode}")'
        if changes.get("precision") == "bf16":
            calls = f"every call of the {each['name']}{_as_at([each])}"
            yield f"around {calls}", f'with torch.autocast("{device}", torch.bfloat16):'
            yield "after that call", "output = output.float()"


def _for_optimizers(changes: Changes, optimizers: list[Row]) -> Iterator[Line]:
    for each in optimizers if "fused_optimizer" in changes else ():
        where = f"in {each['name']}(...), {each['place'] or 'wherever it is built'}"
        yield where, "fused=True  # in place of any foreach"


def _for_loaders(changes: Changes, loaders: list[Row]) -> Iterator[Line]:
    given = {name: changes[key] for key, name in LOADER_ARGUMENTS.items() if key in changes}
    where = f"in every DataLoader(...){_as_at(loaders)}"
    if given.get("num_workers") == 0:
        given.pop("persistent_workers", None)
    if given:
        yield where, ", ".join(f"{name}={value}" for name, value in given.items())
    if given.get("num_workers") == 0:
        yield "and remove there", ", ".join(NEED_WORKERS)


def _as_at(described: list[Row]) -> str:
    places = [each["place"] for each in described if each["place"]]
    return f", as at {' and '.join(places)}" if places else ""
