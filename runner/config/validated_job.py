"""Make a validated job from a composed config."""

import contextlib
import os
import re
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, OmegaConf

from runner import kinds, masking
from runner.config import overrides, suite, unused_keys
from runner.config.conflicts import conflict, gpu_count_conflict
from runner.config.job_config import JobConfig
from runner.config.parsing import parse_run
from runner.config.plan import Job
from runner.config.tracking import complete_tracking
from runner.errors import InputError
from runner.masking import trees
from runner.result import upgrade
from runner.spec import extras, rank_info
from runner.spec.run import RunSpec
from runner.spec.shapes import with_shape_set
from runner.spec.validation import require_driver

_SWEEP_KEYS = ("resume", "fail_fast", "gpu_pool", "ranking")


def validated_job(
    config: DictConfig, source: JobConfig, arguments: overrides.Arguments, sweeping: bool, on_cluster: bool
) -> Job:
    """Resolve and validate a config. The job's environment is left for the caller to fill in."""
    if isinstance(cases := config.get("suite"), DictConfig):  # The rest need not be complete without a case.
        suite.require_none(OmegaConf.to_container(cases, resolve=True))
    elif cases is not None:
        raise InputError("suite has the keys tier and cases. To choose a suite, pass experiment=NAME.")
    data: Any = OmegaConf.to_container(config, resolve=True, throw_on_missing=True)
    data = upgrade.config(data)  # A user's own whole config may be older than some keys.
    uri = complete_tracking(data["tracking"]) if "tracking" in data else None
    _refuse_masks(data, source.hydra["job"]["env_set"])
    with contextlib.chdir(source.hydra["runtime"]["cwd"]):
        spec = _with_torchrun_ranks(parse_run(with_shape_set(data, source_folders(source))), sweeping)
    skip = unused_keys.refusal(spec, source.overrides) or conflict(spec)
    skip = skip or gpu_count_conflict(spec, rank_info.local_ranks(spec.ranks))
    key = "benchmark.instances" if spec.instances > 1 else "world_size"
    skip = skip or (None if on_cluster else rank_info.why_too_many(spec.ranks, key))
    if not (on_cluster or skip):
        require_driver(spec)
        if not spec.python:
            extras.check(spec)

    task = [re.sub("=(True|False)$", lambda flag: flag[0].lower(), item) for item in source.overrides]
    job_overrides = [item for item in task if item.partition("=")[0] not in _SWEEP_KEYS]
    job_overrides += [
        item for item in source.hydra["overrides"]["hydra"] if "hydra.job.env_" in item.partition("=")[0]
    ]
    return Job(
        name=_job_name(spec),
        spec=spec,
        folder=source.folder,
        command=masking.masked_command([*arguments.options, *job_overrides]),
        environ={},
        tracking_uri=uri,
        overrides=tuple(map(masking.masked_override, job_overrides)),
        files=source.files(),
        skip=skip,
        references=_references(data, source),
    )


def _references(data: dict[str, Any], source: JobConfig) -> dict[trees.Place, str]:
    """The tracking address is left out: `sync` reads it from a result, which must not name a variable."""
    env_set = source.hydra["job"]["env_set"]
    written = {group: source.task.get(group) for group in ("model", "dataset", "benchmark")}
    resolved = {group: data.get(group) for group in written}
    variables = {name: os.environ.get(name) for name in env_set}
    return trees.references(resolved | {"env_set": variables}, written | {"env_set": env_set})


def _refuse_masks(data: dict[str, Any], env_set: dict[str, Any]) -> None:
    """A saved config or command has lost the secrets that were written out in it."""
    given = {group: data.get(group) for group in ("model", "dataset", "benchmark")} | {
        "hydra.job.env_set": env_set
    }
    in_addresses = [place for place, secret in trees.secrets_of(given) if secret == masking.MASK]
    for place, value, _ in trees.leaves(given):
        if value == masking.MASK or place in in_addresses:
            key = ".".join(map(str, place))
            raise InputError(
                f"{key} has {masking.MASK} in place of a secret, which was not saved. "
                f"Give {key} again, best with ${{oc.env:NAME}} for the secret."
            )


def source_folders(config: JobConfig) -> list[Path]:
    """Return the folders that config files are taken from."""
    runtime = config.hydra["runtime"]
    return [
        Path(runtime["cwd"], each["path"]) for each in runtime["config_sources"] if each["schema"] == "file"
    ]


def _with_torchrun_ranks(spec: RunSpec, sweeping: bool) -> RunSpec:
    """Set `world_size` to the number of ranks, if torchrun started this process."""
    if (this_rank := rank_info.from_torchrun()) is None:
        return spec
    if kinds.of(spec).only_keys:
        raise InputError(
            "Give torchrun after `--`, as a part of the script's command, and not around Runner."
        )
    if sweeping:
        raise InputError("torchrun runs one job on all its ranks. Remove -m, and call torchrun for each.")
    if spec.batch_size == "max":
        raise InputError("torchrun's ranks cannot search together. Find batch_size=max without it first.")
    if spec.world_size not in ("auto", this_rank.ranks):
        raise InputError(
            f"world_size={spec.world_size}, but torchrun started {this_rank.ranks} ranks. Remove it."
        )
    return spec.model_copy(update={"world_size": this_rank.ranks})


def _job_name(spec: RunSpec) -> str:
    benchmark, model, own_name = spec.benchmark, spec.model, kinds.of(spec).job_name
    if own_name and (name := own_name(spec, benchmark)):
        return name
    if model.kind == "transformers":
        return f"{Path(model.name).name} {benchmark.kind}"
    file = model.prototxt if model.kind == "caffe" else getattr(model, "path", Path())
    return f"{model.name or getattr(model, 'target', file.stem)} {benchmark.kind}"
