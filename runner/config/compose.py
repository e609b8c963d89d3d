"""Turn a command line into a plan of validated jobs, using Hydra to compose their configs.

The task that Hydra calls only collects each job. None runs until all are collected, so a typo in the last
job is reported before the first begins.
"""

import contextlib
import glob
import os
import re
import uuid
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import hydra
import yaml
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from runner import masking
from runner.config import files, hydra_state, other_python, overrides, primary
from runner.config.given_keys import given_keys
from runner.config.job_config import JobConfig
from runner.config.locations import CONF
from runner.config.plan import Cluster, Job, Plan
from runner.config.suite import IsSuite
from runner.config.validated_job import source_folders, validated_job
from runner.errors import InputError, Unsupported
from runner.refs import revisions
from runner.result import Sweep
from runner.spec import nesting

_BAD_INPUT = (HydraException, OmegaConfBaseException, yaml.YAMLError, OSError, ValueError, RecursionError)
SWEEP_CONFIG = "multirun.yaml"


class _InvalidJob(BaseException):
    """Carries an error out of Hydra, which would catch an Exception and go on to the next job."""


@dataclass(frozen=True)
class _Composed:
    """A job, and what its config says about the sweep that it belongs to."""

    job: Job
    config: JobConfig
    sweep_folder: Path | None
    earlier_folders: str | None


def plan(
    argv: list[str], on_job: Callable[[int], object] = lambda count: None, must_run: bool = True
) -> Plan | None:
    """Compose and validate every job. Return None if the arguments only asked Hydra to print something.

    `on_job` is called after each job with the number checked so far. With `must_run`, a plan is refused if
    every job's settings conflict.
    """
    arguments, own = overrides.prepare(argv), primary.Primary()
    composed: list[_Composed] = []
    by_hydra: list[_Composed] = []

    def collect(config: DictConfig) -> None:
        try:
            composed.append(_collect(config, arguments, capture, own))
        except _BAD_INPUT as error:
            raise _InvalidJob(error) from None
        by_hydra.append(composed[-1])
        on_job(len(composed))

    def derive(job_overrides: Sequence[str], number: int) -> bool:
        for like in reversed(by_hydra):
            if config := like.config.derived(job_overrides, number):
                composed.append(_derived(like, config, arguments, bool(capture.cluster)))
                on_job(len(composed))
                return True
        return False

    try:
        own = primary.choose(arguments.options)
        with hydra_state.composing_only([*arguments.argv, *own.options], own.generated) as capture:
            capture.derive = derive
            hydra.main(str(CONF), "config", version_base="1.3")(collect)()
    except (_InvalidJob, *_BAD_INPUT) as error:
        cause = error.args[0] if isinstance(error, _InvalidJob) else error
        if isinstance(cause, IsSuite):
            raise cause from None
        source = f" The settings include those in {own.file}." if own.file else ""
        secrets = masking.Secrets(dict(os.environ), dict(each.partition("=")[::2] for each in argv))
        raise InputError(secrets.masked(overrides.explain(cause)) + source) from None
    if not composed and capture.is_sweep:
        raise InputError(
            "The sweep has no jobs: a range or a glob in it is empty. range(1,4) gives 1, 2 and 3."
        )
    if not composed:
        return None
    first = composed[0]
    if must_run and all(each.job.skip for each in composed):
        raise Unsupported(first.job.skip)
    jobs = _with_code_and_environments([each.job for each in composed], bool(capture.cluster))
    composed = [replace(each, job=job) for each, job in zip(composed, jobs, strict=True)]
    if first.sweep_folder:
        command = masking.masked_command(arguments.argv)
        return replace(_sweep_plan(composed, first.sweep_folder, capture.cluster), command=command)
    if first.job.spec.gpu_pool:
        raise InputError(
            "gpu_pool spreads a sweep's jobs, so it needs -m. For one model on several GPUs, use gpu."
        )
    return Plan(jobs, None, first.earlier_folders)


def _with_code_and_environments(jobs: list[Job], on_cluster: bool) -> list[Job]:
    """Find the commit of each `ref`, and check the environment of each `python`."""
    refs = {ref: revisions.resolve(ref, Path.cwd()) for ref in {job.spec.ref for job in jobs} if ref}
    probes: other_python.Probes = {}
    found = []
    for job in jobs:
        spec = job.spec.at(refs[job.spec.ref]) if job.spec.ref else job.spec
        if spec.python and not (on_cluster or job.skip):
            other_python.check(spec, probes)
        found.append(replace(job, spec=spec, environ=job.environ | other_python.variables(spec)))
    return found


def _collect(
    config: DictConfig, arguments: overrides.Arguments, capture: hydra_state.Capture, own: primary.Primary
) -> _Composed:
    """Validate the config that Hydra passed to its task, and make a job of it."""
    settings = HydraConfig.get()
    folder, cwd = Path(settings.runtime.output_dir), Path(settings.runtime.cwd)
    sweep_folder = cwd / settings.sweep.dir if settings.mode == RunMode.MULTIRUN else None
    if not sweep_folder and not hydra_state.is_basic_launcher(settings.launcher):
        raise InputError("A launcher submits only sweeps. Add -m, even for one job.")

    if secret := arguments.secrets.get(hydra_state.unresolved_tracking_uri(config) or ""):
        config.tracking.uri = secret
    plain: Any = [OmegaConf.to_container(each) for each in (config, settings)]
    nesting.check_interpolations(plain[0])
    job_config = JobConfig(plain[0], plain[1], folder)
    _refuse_secret_in_folder(folder, settings.job.override_dirname)
    _refuse_shadowed(settings.runtime.choices, sources := source_folders(job_config))
    job = replace(
        validated_job(config, job_config, arguments, bool(sweep_folder), bool(capture.cluster)),
        environ=capture.job_environ(),
        env_set=dict(settings.job.env_set),
        warnings=own.warnings,
        given_keys=given_keys(
            job_config.overrides, own.file, settings.runtime.choices.get("experiment"), sources
        ),
    )
    if not capture.cluster:  # A cluster's nodes may have folders that this host lacks.
        _refuse_missing_python_path(job.env_set.get("PYTHONPATH"), capture.callers_python_path, cwd)
    written_folder = str(job_config.hydra["sweep" if sweep_folder else "run"]["dir"])
    return _Composed(job, job_config, sweep_folder, _earlier_folders_glob(written_folder, cwd))


def _derived(
    like: _Composed, config: JobConfig, arguments: overrides.Arguments, on_cluster: bool
) -> _Composed:
    """Validate a job that differs from `like` only in plain values."""
    with contextlib.ExitStack() as stack:
        for name, value in like.job.env_set.items():
            stack.enter_context(hydra_state.variable(name, value))
        job = validated_job(OmegaConf.create(config.task), config, arguments, True, on_cluster)
    same = {name: getattr(like.job, name) for name in ("environ", "env_set", "warnings", "given_keys")}
    return replace(like, job=replace(job, **same), config=config)


def _refuse_secret_in_folder(folder: Path, override_dirname: str) -> None:
    has_secret = override_dirname != masking.masked_override(override_dirname)
    if has_secret and str(Path(override_dirname)) in str(folder):
        with contextlib.suppress(OSError):
            os.removedirs(folder)
        raise InputError(
            "The job's folder is named after its overrides, one of which has a secret. Give the secret as "
            "${oc.env:NAME}, or add its key to hydra.job.config.override_dirname.exclude_keys."
        )


def _refuse_missing_python_path(python_path: object, inherited: str, cwd: Path) -> None:
    """Python would pass over such an entry, and import the model's code from somewhere else."""
    for entry in str(python_path or "").split(os.pathsep):
        if entry not in inherited.split(os.pathsep) and not (cwd / entry).exists():
            hint = " Python does not expand ~, so write it out." if entry.startswith("~") else ""
            raise InputError(
                f"hydra.job.env_set.PYTHONPATH: {entry} does not exist, so other code would run.{hint}"
            )


def _earlier_folders_glob(written: str, cwd: Path) -> str | None:
    """Turn each interpolation in the folder's name into `*`. Return None if none of them is the time."""
    if "${now:" not in written:
        return None
    return "*".join(map(glob.escape, re.split(r"(?:\$\{[^}]*\})+", str(cwd / written))))


def _refuse_shadowed(choices: dict[str, str | None], sources: list[Path]) -> None:
    """Refuse a user's config file that has the name of a built-in one."""
    for group, choice in choices.items():
        built_in = files.find(CONF / group, str(choice))
        for file in (files.find(source / group, str(choice)) for source in sources):
            if file and built_in and file.read_bytes() != built_in.read_bytes():
                raise InputError(
                    f"{file} has the name of a built-in {group}, so Hydra would ignore it. Rename it."
                )


def _sweep_plan(composed: list[_Composed], folder: Path, cluster: Cluster | None) -> Plan:
    """Make the plan, naming the sweep and its jobs by the overrides that vary."""
    jobs = [each.job for each in composed]
    _check_sweep(jobs, cluster)
    shared = set.intersection(*(set(job.overrides) for job in jobs))
    varying = [[item.lstrip("+") for item in job.overrides if item not in shared] for job in jobs]
    names = {job.name for job in jobs}
    keys = ", ".join(item.partition("=")[0] for item in varying[0])
    name = f"{names.pop() + ' ' if len(names) == 1 else ''}sweep{' over ' + keys if keys else ''}"
    jobs = [
        replace(job, name=" ".join(items) or job.name, swept=_by_key(items))
        for job, items in zip(jobs, varying, strict=True)
    ]
    uses = Counter(job.name for job in jobs)
    for number, job in enumerate(jobs):  # They may differ in a secret alone.
        if uses[job.name] > 1 and (
            masked := [item.lstrip("+") for item in job.overrides if masking.MASK in item]
        ):
            jobs[number] = replace(job, name=f"{job.name} (job {number})", swept=job.swept | _by_key(masked))
    sweep = Sweep(uuid.uuid4().hex, name, str(folder), len(jobs))
    return Plan(jobs, sweep, composed[0].earlier_folders, cluster)


def _by_key(items: list[str]) -> dict[str, str]:
    parts = (item.partition("=") for item in items)
    return {key: value for key, _, value in parts}


def _check_sweep(jobs: list[Job], cluster: Cluster | None) -> None:
    """Refuse jobs that are each valid but cannot be in one sweep."""
    specs = [job.spec for job in jobs]
    if len({job.folder for job in jobs}) < len(jobs):
        raise InputError("Jobs would share a folder and overwrite each other. Change hydra.sweep.subdir.")
    if len({(job.tracking_uri, job.spec.tracking.experiment) for job in jobs}) > 1:
        raise InputError("A sweep is logged to one experiment in one store. Give `tracking` keys one value.")
    if len({(spec.resume, spec.fail_fast, spec.gpu_pool, spec.ranking) for spec in specs}) > 1:
        raise InputError(
            "resume, fail_fast, gpu_pool and ranking are for the whole sweep. Give each one value."
        )
    if specs[0].gpu_pool and (cluster or any(spec.gpu != "auto" or spec.ranks > 1 for spec in specs)):
        raise InputError(
            "gpu_pool gives each job one GPU of this host. Remove gpu, world_size and hydra/launcher."
        )
