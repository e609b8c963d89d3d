"""What must be unchanged for a resumed command to reuse a result: config, hardware, software and files."""

import functools
import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from runner import masking
from runner.config import other_python
from runner.config.locations import PACKAGE, import_path
from runner.config.plan import Cluster, Job, Plan
from runner.result import environment
from runner.runtime import model_code
from runner.runtime.hardware import host
from runner.runtime.hardware.inventory import installed_gpus
from runner.spec.model import IN_MEMORY_FILE
from runner.spec.run import measured_settings
from runner.workflows.resuming import input_files

HARDWARE_SETTINGS = (
    "partition",
    "constraint",
    "gres",
    "gpus_per_node",
    "gpus_per_task",
    "cpus_per_task",
    "cpus_per_gpu",
    "setup",
)
"""The launcher settings that stand in for a cluster job's hardware, which is not known until it runs."""


def job_keys(jobs: list[Job]) -> list[str]:
    """Return a key for each job, from its config alone. Identical jobs are numbered in order."""
    found, seen = [], Counter[str]()
    for job in jobs:
        settings = measured_settings(job.saved_config) | {"timeout_s": None}
        variables = {name: value for name, value in job.variables.items() if name != IN_MEMORY_FILE}
        saved = job.saved_variables(variables)
        secrets = [
            *job.secret_values,
            *(value for name, value in sorted(variables.items()) if saved[name] != value),
        ]
        parts = [settings, saved, *([_slow_digest(json.dumps(secrets))] if secrets else [])]
        digest = hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]
        found.append(f"{digest}-{seen[digest]}")
        seen[digest] += 1
    return found


@functools.cache
def _slow_digest(secrets: str) -> str:
    """A key is saved, and a quick hash would let a password be guessed from it."""
    return hashlib.scrypt(secrets.encode(), salt=b"runner", n=2**14, r=8, p=1).hex()


def _requested_hardware(cluster: Cluster) -> object:
    """The commands in `setup` may hold a secret, of which only a digest is saved."""
    requested = {name: cluster.settings.get(name) for name in HARDWARE_SETTINGS}
    saved = masking.masked_tree(requested)
    return saved if saved == requested else [saved, _slow_digest(json.dumps(requested))]


def conditions(plan: Plan) -> dict[str, str]:
    """Describe the jobs' hardware, software and input files. Each key is worded for use in a message."""
    machine, tracking = host.describe(), plan.jobs[0].spec.tracking
    if plan.cluster and not plan.cluster.is_local:
        hardware: object = _requested_hardware(plan.cluster)
        del machine["cpu"]
    else:
        hardware = [machine["cpu"]["usable_cpus"], round(machine["cpu"]["memory_gb"]), installed_gpus()]
    # No job has run yet to show which libraries and GPUs it uses, so all of them count.
    found = environment.machine(machine)
    found |= {f"the version of {name}": version for name, version in machine["versions"].items()}
    found |= {
        "the hardware": hardware,
        "CUDA_VISIBLE_DEVICES": machine["variables"].get("CUDA_VISIBLE_DEVICES"),
        "Runner's code": model_code.digest(sorted(PACKAGE.rglob("*.py"))),
        "the tracking address": [tracking.uri, tracking.experiment],
        "gpu_pool": plan.jobs[0].spec.gpu_pool,
    }
    if saved := dict.fromkeys(filter(None, (job.environ.get(IN_MEMORY_FILE) for job in plan.jobs))):
        found["the module in memory"] = [model_code.digest([Path(each)]) for each in saved]
    # A key does not say where the code was found, so that code from another place counts as a change.
    for job in plan.jobs:
        own_path = f" in {job.variables['PYTHONPATH']}" if "PYTHONPATH" in job.variables else ""
        for package in model_code.packages(job.spec.model, getattr(job.spec.dataset, "target", None)):
            if (key := f"the code of {package}{own_path}") not in found:
                found[key] = model_code.digest(model_code.source_files(package, import_path(job.environ)))
    found |= {f"the commit of {each.ref}": each.commit for job in plan.jobs if (each := job.spec.revision)}
    for python in () if plan.cluster else {job.spec.python for job in plan.jobs if not job.skip}:
        if python:
            found[f"the packages of {python}"] = other_python.probe(python)
    found |= input_files.describe(plan.jobs)
    return {name: json.dumps(value) for name, value in found.items()}


def changed(then: dict[str, str], now: dict[str, str]) -> list[str]:
    return [name for name in now if then.get(name, now[name]) != now[name]]


def changed_since(
    then: dict[str, str], now: dict[str, str], jobs: list[Job], saved: Iterable[Path]
) -> list[str]:
    """`saved` has the measurements' files. A file that appeared before the last is one that a job wrote."""
    names = changed(then, now)
    if not (appeared := {name for name in names if then[name] == json.dumps(None)}):
        return names
    last = max((file.stat().st_mtime for file in saved if file.is_file()), default=0.0)
    written = input_files.made_before(jobs, appeared, last)
    return [name for name in names if name not in written]
