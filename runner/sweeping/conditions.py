"""What must be unchanged for a finished job to stand: its config, and the hardware, software and files."""

import hashlib
import importlib.util
import json
import os
import sys
from collections import Counter
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path

from runner.hardware import host
from runner.hardware.inventory import installed_gpus
from runner.plan import Job, Plan
from runner.result import flattened
from runner.spec.run import measured_settings

PLACEMENT = (
    "partition",
    "constraint",
    "gres",
    "gpus_per_node",
    "gpus_per_task",
    "cpus_per_task",
    "cpus_per_gpu",
    "setup",
)
"""What decides a cluster job's hardware, which is not known until it runs."""


def keys(jobs: list[Job]) -> list[str]:
    """One for each job, from its config alone. Equal jobs are told apart by their order."""
    found, seen = [], Counter[str]()
    for job in jobs:
        settings = measured_settings(job.spec.model_dump(mode="json")) | {"timeout_s": None}
        digest = hashlib.sha256(json.dumps([settings, job.variables], sort_keys=True).encode()).hexdigest()[
            :20
        ]
        found.append(f"{digest}-{seen[digest]}")
        seen[digest] += 1
    return found


def conditions(plan: Plan) -> dict[str, str]:
    """By a name that a message can use."""
    machine, tracking = host.describe(), plan.jobs[0].spec.tracking
    found = {f"the version of {name}": version for name, version in machine["versions"].items()}
    found |= {
        "Runner's code": _digest(Path(__file__).parents[1]),
        "the environment variables that change speed": machine["variables"],
        "the tracking address": [tracking.uri, tracking.experiment],
        "gpu_pool": plan.jobs[0].spec.gpu_pool,
    }
    if plan.cluster and not plan.cluster.is_local:
        found["the hardware"] = {name: plan.cluster.settings.get(name) for name in PLACEMENT}
    else:
        cpu = machine["cpu"]
        found["the hardware"] = [cpu["model"], cpu["usable_cpus"], round(cpu["memory_gb"]), installed_gpus()]
    for package, path in {place for job in plan.jobs for place in _packages(job)}:
        for source in _sources(package, path):
            found[f"the code in {source}"] = _digest(source)
    for file in {file for job in plan.jobs for file in _inputs(job)}:
        found[str(file)] = [(facts := file.stat()).st_size, facts.st_mtime_ns]
    return {name: json.dumps(value) for name, value in found.items()}


def changed(then: dict[str, str], now: dict[str, str]) -> list[str]:
    return [name for name in now if then.get(name, now[name]) != now[name]]


def _packages(job: Job) -> set[tuple[str, str]]:
    """The user's own top-level packages that the job names, each with the job's PYTHONPATH."""
    names = [job.spec.model.builder, getattr(job.spec.model, "target", "runner")]
    packages = {name.replace(":", ".").partition(".")[0] for name in names} - {
        "runner",
        "__main__",
        *host.LIBRARIES,
    }
    return {(package, job.environ.get("PYTHONPATH", "")) for package in packages if package.isidentifier()}


def _sources(package: str, path: str) -> list[Path]:
    found = PathFinder.find_spec(package, [*filter(None, path.split(os.pathsep)), *sys.path, str(Path.cwd())])
    found = found or importlib.util.find_spec(package)  # An editable install has a finder of its own.
    places = (found.submodule_search_locations or [str(found.origin)]) if found else []
    return [Path(place).absolute() for place in places if Path(place).exists()]


def _digest(source: Path) -> str:
    digest = hashlib.sha256()
    for file in sorted(source.rglob("*.py")) if source.is_dir() else [source]:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:20]


def _inputs(job: Job) -> Iterator[Path]:
    """The files and folders that the config names, with the data of an LMDB among them."""
    for value in flattened(job.spec.model_dump(include={"model", "dataset"})).values():
        if isinstance(value, Path) and value.exists():
            databases = (
                [*value.glob("data.mdb"), *value.glob("*/data.mdb")]
                if job.spec.dataset.kind == "lmdb"
                else []
            )
            yield from databases or [value]
