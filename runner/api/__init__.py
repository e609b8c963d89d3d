"""The Python API. Heavy imports are deferred until a call, so that `import runner` and `--help` are fast."""

import contextlib
import math
import os
import shlex
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from runner import masking
from runner.errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame
    from torch.nn import Module

    from runner.result import Result

Loss = Callable[[Any, Any], Any]


def run(
    overrides: Sequence[str] = (),
    *,
    module: "Module | None" = None,
    inputs: Any = None,
    labels: Any = None,
    loss: Loss | None = None,
) -> "Result":
    """Do what `python -m runner OVERRIDES` does, and return the result.

    `module` is timed in place of `model=...`: a copy of it, in a fresh process. `inputs` is an example batch:
    a tensor, a tuple of arguments or a dict of them. Training minimises `loss(output, labels)`.

    Bad input raises `InputError`. A run that fails returns its result, with the status and the error.
    """
    return _execute(overrides, True, module, inputs, labels, loss)[0]


def sweep(
    overrides: Sequence[str],
    *,
    module: "Module | None" = None,
    inputs: Any = None,
    labels: Any = None,
    loss: Loss | None = None,
) -> "list[Result]":
    """Do what `python -m runner -m OVERRIDES` does, and return each job's result. See `run` for `module`."""
    return _execute(overrides, False, module, inputs, labels, loss)


def ab(
    a: "str | Sequence[str] | Module",
    b: "str | Sequence[str] | Module",
    overrides: Sequence[str] = (),
    *,
    module: "Module | None" = None,
    inputs: Any = None,
    labels: Any = None,
    loss: Loss | None = None,
    budget_s: float | None = None,
    width: float = 0.01,
    metrics: Sequence[str] = (),
) -> "Result":
    """Do what `python -m runner ab A B OVERRIDES` does. `metrics["ab/ratio"]` is B's time over A's.

    Each side is its overrides, or a module. `module` is the model of a side that is not a module itself.
    The comparison stops after `budget_s`, or once the ratio is known to plus or minus the fraction `width`.
    """
    from runner.api import in_memory
    from runner.reporting.terminal import Terminal
    from runner.result import store
    from runner.workflows.ab.run import execute

    _prepare_for_notebooks()
    shared = _as_list(overrides)
    if not 0 < (1 if budget_s is None else budget_s) < math.inf or not 0 < width < 1:
        raise InputError("Give budget_s in seconds above 0, and width as a fraction such as 0.01.")
    sides: list[tuple[list[str], Any]] = [
        (shlex.split(side) if isinstance(side, str) else list(side), module)
        if isinstance(side, str | list | tuple)
        else ([], side)
        for side in (a, b)
    ]
    if all(model is None for _, model in sides):
        in_memory.refuse_without_module(inputs, labels, loss)
    with contextlib.ExitStack() as stack:
        texts, names, variables = [], [], []
        for own, model in sides:
            saved = in_memory.NO_MODULE
            if model is not None:
                saved = stack.enter_context(in_memory.saved(model, inputs, labels, loss, [*shared, *own]))
            texts.append(shlex.join([*saved.overrides, *own]))
            names.append(shlex.join(map(masking.masked_override, own)) or saved.name)
            variables.append(saved.variables)
        if names[0] == names[1] and sides[0][1] is not sides[1][1]:
            names = [f"{name} ({side})" for name, side in zip(names, "AB", strict=True)]
        asked = tuple(dict.fromkeys([metrics] if isinstance(metrics, str) else metrics))
        outcome = execute((texts[0], texts[1]), shared, budget_s, width, "", asked, variables, names)
    if outcome.findings:
        Terminal().findings(outcome.findings, None)
    Terminal().footer(outcome.folder / store.RESULT, outcome.upload_status, outcome.unsaved)
    if outcome.result.status == "interrupted":
        raise KeyboardInterrupt
    return outcome.result


def load(path: str | os.PathLike[str], tracking_uri: str | None = None) -> "Result | list[Result]":
    """Return the stored result of a run, by its file, folder or MLflow run id.

    For a sweep, or a folder of several runs, return a list, oldest first.
    """
    from runner.reporting import sources
    from runner.result import store

    _prepare_for_notebooks()
    if (file := (place := Path(path).expanduser()) / store.RESULT).is_file():
        return store.load(file)
    results = sources.load(os.fspath(path), tracking_uri)
    return results if place.is_dir() or len(results) != 1 else results[0]


def frame(results: "Result | Iterable[Result]") -> "DataFrame":
    """Return a row for each result: name, status, the settings that differ, the metrics, and the rest."""
    from runner.reporting.data_frame import data_frame
    from runner.result import Result

    listed = [results] if isinstance(results, Result) else list(results)
    if not all(isinstance(each, Result) for each in listed):
        raise InputError("runner.frame takes results. Read stored ones with runner.load(path) first.")
    return data_frame(listed)


def _prepare_for_notebooks() -> None:
    from runner.reporting import notebook

    notebook.show_results_as_tables()


def _as_list(items: Sequence[str]) -> list[str]:
    if isinstance(items, str):
        raise InputError(f"Pass the overrides as a list: {items.split()!r}.")
    from runner.config import script_command

    return script_command.expanded(items)


def _execute(
    overrides: Sequence[str], single: bool, module: Any, inputs: Any, labels: Any, loss: Any
) -> "list[Result]":
    from runner.api import in_memory
    from runner.workflows import planning
    from runner.workflows.run import execute

    _prepare_for_notebooks()
    given = _as_list(overrides)
    with contextlib.ExitStack() as stack:
        saved = in_memory.NO_MODULE
        if module is None:
            in_memory.refuse_without_module(inputs, labels, loss)
        else:
            saved = stack.enter_context(in_memory.saved(module, inputs, labels, loss, given))
        plan = planning.plan([*([] if single else ["--multirun"]), *saved.overrides, *given])
        if plan is None:
            raise InputError("These arguments describe no run.")
        if single and len(plan.jobs) > 1:
            raise InputError(f"These overrides make {len(plan.jobs)} jobs. Use runner.sweep.")
        outcome = execute(saved.added_to(plan))
    if outcome.interrupted:
        raise KeyboardInterrupt
    if outcome.refusal:
        raise InputError(outcome.refusal)
    return outcome.results
