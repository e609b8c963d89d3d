"""In a worker with `ref`: move into the checkout, and prove that the commit's own code is what runs."""

import json
import os
from pathlib import Path
from typing import Any

from runner.errors import InputError, Unsupported
from runner.refs import git, imports
from runner.refs.imports import Checkout
from runner.spec.run import RunSpec
from runner.spec.script import ScriptRunSpec


def enter(checkout: Checkout) -> None:
    os.chdir(checkout.root + str(Path.cwd()))
    os.environ |= {imports.VARIABLE: json.dumps(checkout), "PWD": str(Path.cwd())}
    for name in git.REPOSITORY_VARIABLES:
        os.environ.pop(name, None)
    if python_path := os.environ.get("PYTHONPATH"):
        entries = (_placed(each, checkout) for each in python_path.split(os.pathsep))
        os.environ["PYTHONPATH"] = os.pathsep.join(entries)
    imports.redirect()


def with_its_files(spec: RunSpec, checkout: Checkout) -> RunSpec:
    """Return the spec with the commit's files in place of those of the work tree that it names."""
    if isinstance(spec, ScriptRunSpec):
        words = tuple(_placed(word, checkout) for word in spec.benchmark.words)
        return spec.with_command(words)
    changes = {key: _placed(value, checkout) for key, value in spec.model}
    for key, value in changes.items():
        if isinstance(value, Path) and not value.exists():
            raise InputError(f"model.{key}: ref={checkout.ref} has no file {value}.")
    return spec.model_copy(update={"model": spec.model.model_copy(update=changes)})


def _placed(value: Any, checkout: Checkout) -> Any:
    if isinstance(value, dict):
        return {key: _placed(each, checkout) for key, each in value.items()}
    if isinstance(value, Path):
        return Path(checkout.place_of(str(value)))
    if not isinstance(value, str):
        return value
    option, equals, path = value.rpartition("=")
    return option + equals + checkout.place_of(path) if path.startswith("/") else value


def proof(spec: RunSpec, checkout: Checkout, evidence: dict[str, Any]) -> dict[str, Any]:
    """Return the entries of `environment` that say what ran. Refuse a run that is not the commit's."""
    if evidence["problem"]:
        raise Unsupported(f"ref={checkout.ref} cannot be applied: {evidence['problem']}")
    if not evidence["modules"] and not any(map(checkout.holds, _named_files(spec))):
        raise Unsupported(
            f"ref={checkout.ref} would change nothing, as this run takes no code or model file from "
            f"{checkout.work_tree}. Time your own model or script, or remove ref."
        )
    label = checkout.commit[:10]
    return {
        "ref": label if checkout.commit.startswith(checkout.ref) else f"{checkout.ref} ({label})",
        "checkout": {key: evidence[key] for key in ("modules", "installed_copies")},
    }


def _named_files(spec: RunSpec) -> list[str]:
    if isinstance(spec, ScriptRunSpec):
        named = [word.rpartition("=")[2] for word in spec.benchmark.words]
    else:
        values = [value for _, value in spec.model] + list(getattr(spec.model, "args", {}).values())
        named = [str(value) for value in values if isinstance(value, str | Path)]
    return [each for each in named if os.path.exists(each)]  # noqa: PTH110
