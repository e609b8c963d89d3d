"""From a command line, through Hydra, to a plan.

Hydra's task only collects each job. They run after it returns, so the last job's typo stops the first.
"""

import contextlib
import glob
import os
import re
import shlex
import uuid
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

from runner import credentials, hydra_state, overrides, seats
from runner.errors import InputError, Unsupported
from runner.locations import CONF
from runner.plan import Cluster, Job, Plan
from runner.report.progress import ProgressLine
from runner.result import Sweep
from runner.spec.conflicts import conflict, seating_conflict
from runner.spec.run import RunSpec
from runner.spec.shapes import with_shape_set
from runner.spec.validation import parse, require_driver

_BAD_INPUT = (HydraException, OmegaConfBaseException, yaml.YAMLError, OSError, ValueError)
SWEEP_CONFIG = "multirun.yaml"


class _Refused(BaseException):
    """Passes through Hydra, which would catch an Exception, print it, and go on to the next job."""


@dataclass(frozen=True)
class _Composed:
    job: Job
    sweep_folder: Path | None
    earlier: str | None


def plan(argv: list[str]) -> Plan | None:
    """None if the arguments only asked Hydra to print something."""
    arguments, line = overrides.prepare(argv), ProgressLine()
    composed: list[_Composed] = []

    def collect(config: DictConfig) -> None:
        try:
            composed.append(_collect(config, arguments, withheld))
        except _BAD_INPUT as error:
            raise _Refused(error) from None
        line.show(f"checking job {len(composed)}")

    try:
        with hydra_state.borrowed(arguments.argv) as withheld:
            hydra.main(str(CONF), "config", version_base="1.3")(collect)()
    except (_Refused, *_BAD_INPUT) as error:
        cause = error.args[0] if isinstance(error, _Refused) else error
        raise InputError(credentials.masked(overrides.explain(cause))) from None
    finally:
        line.clear()
    if not composed:
        return None
    first = composed[0]
    if all(each.job.skip for each in composed):
        raise Unsupported(first.job.skip)
    if first.sweep_folder:
        return _sweep(composed, first.sweep_folder, withheld.cluster)
    if first.job.spec.gpu_pool:
        raise InputError(
            "gpu_pool spreads a sweep's jobs, so it needs -m. For one model on several GPUs, use gpu."
        )
    return Plan([first.job], None)


def _collect(config: DictConfig, arguments: overrides.Arguments, withheld: hydra_state.Withheld) -> _Composed:
    settings = HydraConfig.get()
    folder, cwd = Path(settings.runtime.output_dir), Path(settings.runtime.cwd)
    sweep_folder = cwd / settings.sweep.dir if settings.mode == RunMode.MULTIRUN else None
    if sweep_folder and settings.job.num == 0:
        saved = sweep_folder / SWEEP_CONFIG
        saved.write_text(credentials.masked(saved.read_text(encoding="utf-8")), encoding="utf-8")
    if not sweep_folder and not settings.launcher._target_.endswith(".BasicLauncher"):
        raise InputError("A launcher submits only sweeps. Add -m, even for one job.")

    sources = [cwd / source.path for source in settings.runtime.config_sources if source.schema == "file"]
    _refuse_shadowed(settings.runtime.choices, sources)
    data: Any = OmegaConf.to_container(config, resolve=True, throw_on_missing=True)
    uri = data["tracking"]["uri"] or os.environ.get("MLFLOW_TRACKING_URI") or None
    uri = uri and arguments.secrets.get(uri, str(uri))
    data["tracking"]["uri"] = uri and credentials.masked(uri)
    with contextlib.chdir(cwd):
        spec = _under_torchrun(parse(RunSpec, with_shape_set(data, sources)), bool(sweep_folder))
    skip = conflict(spec) or seating_conflict(spec, seats.local_ranks(spec.ranks))
    if not (withheld.cluster or skip):
        require_driver(spec)

    task = [re.sub("=(True|False)$", lambda flag: flag[0].lower(), item) for item in settings.overrides.task]
    alone = [item for item in task if item.partition("=")[0] not in ("resume", "fail_fast", "gpu_pool")]
    command = credentials.masked(shlex.join(["python", "-m", "runner", *arguments.options, *alone]))
    files = {os.path.relpath(path, folder): withheld.files.pop(path) for path in list(withheld.files)}
    job = Job(_name(spec), spec, folder, command, dict(os.environ), uri, tuple(task), files, skip)
    return _Composed(job, sweep_folder, _earlier(settings.sweep._get_node("dir")._value(), cwd))  # type: ignore[attr-defined]


def _under_torchrun(spec: RunSpec, sweeping: bool) -> RunSpec:
    if (seat := seats.from_torchrun()) is None:
        return spec
    if sweeping:
        raise InputError("torchrun runs one job on all its ranks. Remove -m, and call torchrun for each.")
    if spec.world_size not in ("auto", seat.ranks):
        raise InputError(f"world_size={spec.world_size}, but torchrun started {seat.ranks} ranks. Remove it.")
    return spec.model_copy(update={"world_size": seat.ranks})


def _earlier(pattern: object, cwd: Path) -> str | None:
    if "${now:" not in str(pattern):
        return None
    return "*".join(map(glob.escape, re.split(r"(?:\$\{[^}]*\})+", str(cwd / str(pattern)))))


def _refuse_shadowed(choices: dict[str, str | None], sources: list[Path]) -> None:
    for group, choice in choices.items():
        found = {(source / group / f"{choice}.yaml").resolve() for source in sources}
        built_in = (CONF / group / f"{choice}.yaml").resolve()
        for file in found - {built_in}:
            if file.is_file() and built_in.is_file() and file.read_bytes() != built_in.read_bytes():
                raise InputError(
                    f"{file} has the name of a built-in {group}, so Hydra would ignore it. Rename it."
                )


def _name(spec: RunSpec) -> str:
    benchmark, model = spec.benchmark, spec.model
    if benchmark.kind == "operators" and benchmark.shapes != "model":
        return f"{benchmark.shapes} operators"
    if benchmark.kind == "loader":
        return f"{spec.dataset.kind} loader"
    fallback = (
        model.target if model.kind == "custom" else model.prototxt.stem if model.kind == "caffe" else ""
    )
    return f"{model.name or fallback} {benchmark.kind}"


def _sweep(composed: list[_Composed], folder: Path, cluster: Cluster | None) -> Plan:
    jobs = [each.job for each in composed]
    _check_together(jobs, cluster)
    shared = set.intersection(*(set(job.overrides) for job in jobs))
    varying = [[item.lstrip("+") for item in job.overrides if item not in shared] for job in jobs]
    names = {job.name for job in jobs}
    keys = ", ".join(item.partition("=")[0] for item in varying[0])
    name = f"{names.pop() + ' ' if len(names) == 1 else ''}sweep{' over ' + keys if keys else ''}"
    jobs = [
        replace(job, name=credentials.masked(" ".join(items)) or job.name)
        for job, items in zip(jobs, varying, strict=True)
    ]
    return Plan(jobs, Sweep(uuid.uuid4().hex, name, str(folder), len(jobs)), composed[0].earlier, cluster)


def _check_together(jobs: list[Job], cluster: Cluster | None) -> None:
    specs = [job.spec for job in jobs]
    if len({job.folder for job in jobs}) < len(jobs):
        raise InputError("Jobs would share a folder and overwrite each other. Change hydra.sweep.subdir.")
    if len({(job.tracking_uri, job.spec.tracking.experiment) for job in jobs}) > 1:
        raise InputError("A sweep is logged to one experiment in one store. Give `tracking` keys one value.")
    if len({(spec.resume, spec.fail_fast, spec.gpu_pool) for spec in specs}) > 1:
        raise InputError("resume, fail_fast and gpu_pool are for the whole sweep. Give each one value.")
    if specs[0].gpu_pool and (cluster or any(spec.gpu != "auto" or spec.ranks > 1 for spec in specs)):
        raise InputError(
            "gpu_pool gives each job one GPU of this host. Remove gpu, world_size and hydra/launcher."
        )
