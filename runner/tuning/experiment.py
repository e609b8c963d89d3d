"""A run's settings as an experiment file that needs no other override."""

import re
from typing import Any

import yaml
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf

from runner import hydra_state
from runner.locations import CONF
from runner.plan import Job
from runner.spec.run import measured_settings


def as_yaml(job: Job, comment: str) -> str:
    """It names built-in groups only, so it does not depend on the user's config folder."""
    spec = job.spec
    built_in = spec.model.kind == "native" and (CONF / "model" / f"{spec.model.name}.yaml").is_file()
    model = spec.model.name if built_in else "caffenet" if spec.model.kind == "native" else spec.model.kind
    groups = {"model": model, "dataset": spec.dataset.kind, "benchmark": spec.benchmark.kind}
    with hydra_state.borrowed([]), initialize_config_dir(str(CONF), version_base="1.3"):
        base = OmegaConf.to_container(compose("config", [f"{key}={name}" for key, name in groups.items()]))
    settings = _difference(measured_settings(spec.model_dump(mode="json")), base)
    if job.variables:
        settings["hydra"] = {"job": {"env_set": job.variables}}
    document = {"defaults": [{f"override /{key}": name} for key, name in groups.items()]} | settings
    text = yaml.safe_dump(_escaped(document), sort_keys=False, allow_unicode=True)
    return f"# @package _global_\n# {' '.join(comment.split())}\n{text}"


def _difference(wanted: dict[str, Any], base: Any) -> dict[str, Any]:
    found = {}
    for key, value in wanted.items():
        known = base.get(key, ...)
        if isinstance(value, dict) and isinstance(known, dict):
            if inner := _difference(value, known):
                found[key] = inner
        elif value != known:
            found[key] = value
    return found


def _escaped(value: Any) -> Any:
    """Text in a user's path or argument must not become an interpolation."""
    if isinstance(value, dict):
        return {key: _escaped(part) for key, part in value.items()}
    if isinstance(value, list):
        return list(map(_escaped, value))
    return re.sub(r"(\\*)\$\{", r"\1\1\\${", value) if isinstance(value, str) else value
