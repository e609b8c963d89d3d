"""Write a job's settings as an experiment file, so that `experiment=NAME` alone runs it again."""

from typing import Any

import yaml
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf

from runner import masking
from runner.config import hydra_state
from runner.config.locations import CONF
from runner.config.overrides import without_interpolation
from runner.config.plan import Job
from runner.masking.trees import value_at, with_values
from runner.spec.run import measured_settings


def as_yaml(job: Job, comment: str) -> str:
    """Return the file's text. It names only built-in configs, so it needs none of the user's."""
    spec, saved = job.spec, job.saved_config
    built_in = spec.model.kind == "native" and (CONF / "model" / f"{spec.model.name}.yaml").is_file()
    model = spec.model.name if built_in else "caffenet" if spec.model.kind == "native" else spec.model.kind
    groups = {"model": model, "dataset": spec.dataset.kind, "benchmark": spec.benchmark.kind}
    groups = {key: name for key, name in groups.items() if key in saved}
    with hydra_state.isolated(), initialize_config_dir(str(CONF), version_base="1.3"):
        base = OmegaConf.to_container(compose("config", [f"{key}={name}" for key, name in groups.items()]))
    settings = _difference(measured_settings(saved), base)
    document = _escaped({"defaults": [{f"override /{key}": name} for key, name in groups.items()]} | settings)
    document = with_values(document, {place: value_at(saved, place) for place in job.references})
    if job.variables:
        document["hydra"] = {"job": {"env_set": _variables(job)}}
    text = yaml.safe_dump(document, sort_keys=False, allow_unicode=True)
    return f"# @package _global_\n# {' '.join(comment.split())}\n{text}"


def _variables(job: Job) -> dict[str, str]:
    """Have a variable that holds a secret read from the environment, so that the file can be shared."""
    found = {}
    for name, saved in job.saved_variables(job.variables).items():
        if saved == job.variables[name]:
            found[name] = _escaped(saved)
        else:
            found[name] = f"${{oc.env:{name}}}" if masking.MASK in saved else saved
    return found


def _difference(wanted: dict[str, Any], base: Any) -> dict[str, Any]:
    """Return the nested keys of `wanted` whose values differ from those in `base`."""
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
    """Escape the interpolations in every string."""
    if isinstance(value, dict):
        return {key: _escaped(part) for key, part in value.items()}
    if isinstance(value, list):
        return list(map(_escaped, value))
    return without_interpolation(value) if isinstance(value, str) else value
