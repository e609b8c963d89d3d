"""Save a module that is in the caller's memory to a file, from which a worker loads its own copy."""

import contextlib
import pickle
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import ModuleType
from typing import Any

import psutil

from runner import scratch
from runner.config.overrides import quoted
from runner.config.plan import Plan
from runner.errors import InputError, first_line
from runner.runtime import model_code
from runner.spec.model import IN_MEMORY_BUILDER, IN_MEMORY_FILE

NEVER_COPIED = {"runner", "torch", *sys.stdlib_module_names}


@dataclass(frozen=True)
class Saved:
    """The overrides and environment variables that make a job time a saved module."""

    name: str = ""
    overrides: tuple[str, ...] = ()
    variables: dict[str, str] = field(default_factory=dict)

    def added_to(self, plan: Plan) -> Plan:
        if self.variables and plan.cluster:
            raise InputError("A module in memory cannot go to a cluster. Name its factory with model=custom.")
        return replace(plan, jobs=[replace(job, environ=job.environ | self.variables) for job in plan.jobs])


NO_MODULE = Saved()


def refuse_without_module(*example: Any) -> None:
    if any(each is not None for each in example):
        raise InputError(
            "inputs, labels and loss go with module=. Otherwise set model.inputs and model.loss."
        )


@contextlib.contextmanager
def saved(module: Any, inputs: Any, labels: Any, loss: Any, overrides: Sequence[str]) -> Iterator[Saved]:
    """Save the module and its example, for as long as the block lasts. `overrides` are the caller's."""
    import cloudpickle
    import torch

    from runner.inputs.trees import tensors
    from runner.models import live_code

    if not isinstance(module, torch.nn.Module):
        raise InputError(f"module must be a torch.nn.Module, not a {type(module).__name__}.")
    keys = {each.partition("=")[0].lstrip("+") for each in overrides}
    if both := keys & {"model", "model.target", "model.builder"}:
        raise InputError(f"Pass either a module or {min(both)}=..., not both.")
    for key, value in {"inputs": inputs, "labels": labels, "loss": loss}.items():
        if value is not None and f"model.{key}" in keys:
            raise InputError(f"Pass either {key}= or model.{key}, not both.")
    if loss is not None and not callable(loss):
        raise InputError("loss must be a function of the output and the labels.")
    if any(getattr(each, "_compiled_call_impl", None) for each in module.modules()):
        raise InputError(
            "A copy of the module would lose the effect of its .compile(), and run eagerly. "
            "Pass a module that is not compiled, with compile=true, or pass torch.compile(module)."
        )
    name = type(getattr(module, "_orig_mod", module)).__name__
    own = ["model=custom", f"model.builder={IN_MEMORY_BUILDER}", f"model.target={quoted(name)}"]
    inputs = _as_arguments(inputs)
    for what, tree in {"inputs": inputs, "labels": labels}.items():
        if tree is not None and (
            (first := next(tensors(tree), None)) is None or not first.ndim or not len(first)
        ):
            raise InputError(f"{what} must be a batch: a tensor, or a tuple or dict that begins with one.")
    if inputs is not None:
        size = len(next(tensors(inputs)))
        if labels is not None and (labelled := len(next(tensors(labels)))) != size:
            raise InputError(f"inputs is a batch of {size}, but labels is a batch of {labelled}.")
        own += [] if "batch_size" in keys else [f"batch_size={size}"]
    with scratch.folder() as folder:
        file = folder / "module.pt"
        try:
            with _by_value([*map(type, module.modules()), loss]), _parametrizations_allowed(module):
                content = {"module": module, "inputs": inputs, "labels": labels, "loss": loss}
                content["code"] = live_code.in_use(module, _is_own)
                torch.save(content, file, pickle_module=cloudpickle)
        except (pickle.PickleError, TypeError, RuntimeError, AttributeError) as error:
            raise InputError(
                f"{name} cannot be copied to a fresh process: {first_line(error)}. "
                "Build it in a function and pass model=custom, or save it and pass model=exported."
            ) from error
        yield Saved(name, tuple(own), {IN_MEMORY_FILE: str(file)})


def _as_arguments(inputs: Any) -> Any:
    """Return a tokenizer's output, or any other mapping, as a plain dict, and one argument as itself."""
    if hasattr(inputs, "keys") and hasattr(inputs, "items"):
        return dict(inputs)
    return inputs[0] if type(inputs) is tuple and len(inputs) == 1 and hasattr(inputs[0], "shape") else inputs


@contextlib.contextmanager
def _by_value(definitions: list[Any]) -> Iterator[None]:
    """Save the code itself of classes and functions that a worker could not import as they are here.

    Those are a test's, for one, and those whose file has changed since this process may have read it.
    """
    import cloudpickle

    names = {getattr(each, "__module__", "") for each in definitions} & sys.modules.keys()
    names = {name for name in names if not _can_import(name)} | _edited_modules()
    modules = [sys.modules[name] for name in names - cloudpickle.list_registry_pickle_by_value()]
    for each in modules:
        cloudpickle.register_pickle_by_value(each)
    try:
        yield
    finally:
        for each in modules:
            cloudpickle.unregister_pickle_by_value(each)


def _edited_modules() -> set[str]:
    """Return the user's own imported modules whose files have been written since this process began."""
    began, found = psutil.Process().create_time() - 1, set()  # That time is rounded.
    for name in filter(_is_own, list(sys.modules)):
        with contextlib.suppress(OSError):
            # Moving a file keeps its mtime.
            if Path(str(sys.modules[name].__file__)).stat().st_ctime > began:
                found.add(name)
    return found


def _is_own(name: str) -> bool:
    """Whether this imported module is the user's own code, and not an installed library's."""
    module = sys.modules.get(name)
    file = (
        vars(module).get("__file__") if isinstance(module, ModuleType) and module.__name__ == name else None
    )
    if not (isinstance(file, str) and file.endswith(".py")) or name.partition(".")[0] in NEVER_COPIED:
        return False
    return not model_code.is_installed(Path(file))


@contextlib.contextmanager
def _parametrizations_allowed(module: Any) -> Iterator[None]:
    """PyTorch forbids pickling these, as their classes are made at run time. cloudpickle can save those."""
    from torch.nn.utils.parametrize import is_parametrized

    classes = {type(each) for each in module.modules() if is_parametrized(each)}
    forbidding = {each: vars(each)["__getstate__"] for each in classes if "__getstate__" in vars(each)}
    for each in forbidding:
        del each.__getstate__
    try:
        yield
    finally:
        for each, method in forbidding.items():
            each.__getstate__ = method


def _can_import(name: str) -> bool:
    package = name.partition(".")[0]
    return any(finder.find_spec(package, None) for finder in sys.meta_path if hasattr(finder, "find_spec"))
