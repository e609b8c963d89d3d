"""What must be unchanged for a resumed sweep to reuse a result: config, hardware, software and files."""

import contextlib
import functools
import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from runner.config.locations import PACKAGE, import_path
from runner.config.plan import Job, Plan
from runner.errors import InputError
from runner.result import environment, flattened
from runner.runtime import model_code
from runner.runtime.hardware import host
from runner.runtime.hardware.inventory import installed_gpus
from runner.spec.model import IN_MEMORY_FILE
from runner.spec.run import measured_settings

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


def conditions(plan: Plan) -> dict[str, str]:
    """Describe the sweep's hardware, software and input files. Each key is worded for use in a message."""
    machine, tracking = host.describe(), plan.jobs[0].spec.tracking
    if plan.cluster and not plan.cluster.is_local:
        hardware: object = {name: plan.cluster.settings.get(name) for name in HARDWARE_SETTINGS}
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
    if saved := plan.jobs[0].environ.get(IN_MEMORY_FILE):
        found["the module in memory"] = model_code.digest([Path(saved)])
    # A key does not say where the code was found, so that code from another place counts as a change.
    for job in plan.jobs:
        own_path = f" in {job.variables['PYTHONPATH']}" if "PYTHONPATH" in job.variables else ""
        for package in model_code.packages(job.spec.model, getattr(job.spec.dataset, "target", None)):
            if (key := f"the code of {package}{own_path}") not in found:
                found[key] = model_code.digest(model_code.source_files(package, import_path(job.environ)))
        for group in ("model", "dataset"):
            for text in _texts(getattr(getattr(job.spec, group), "args", None)):
                found |= {f"{text} in {group}.args": stamps} if (stamps := _stamps(text)) else {}
        if job.spec.model.kind == "transformers" and (stamps := _stamps(job.spec.model.name)):
            found[job.spec.model.name] = stamps
    named = {file for job in plan.jobs for file in _input_files(job)}
    for file in {*named, *_onnx_weight_files(plan.jobs)}:
        found[str(file)] = [(facts := file.stat()).st_size, facts.st_mtime_ns]
    return {name: json.dumps(value) for name, value in found.items()}


def changed(then: dict[str, str], now: dict[str, str]) -> list[str]:
    return [name for name in now if then.get(name, now[name]) != now[name]]


def _input_files(job: Job) -> Iterator[Path]:
    """Yield the files and folders that the config names. For an LMDB, yield its data files instead."""
    for value in flattened(job.spec.model_dump(include={"model", "dataset"})).values():
        if isinstance(value, Path) and value.exists():
            databases = (
                [*value.glob("data.mdb"), *value.glob("*/data.mdb")]
                if job.spec.dataset.kind == "lmdb"
                else []
            )
            yield from databases or [value]


def _onnx_weight_files(jobs: list[Job]) -> Iterator[Path]:
    for path in {job.spec.model.path for job in jobs if job.spec.model.kind == "onnx"}:
        with contextlib.suppress(ImportError, InputError):  # The job's worker reports these.
            from runner.spec import onnx_file

            yield from onnx_file.files(path, onnx_file.read(path))[1:]


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)
    elif isinstance(value, str) and value:
        yield value


def _stamps(text: str) -> list[tuple[str, int, int]]:
    """Return the name, size and time of any file that `text` names, or of each file in that folder."""
    with contextlib.suppress(OSError, ValueError, RuntimeError):  # Most texts are not paths at all.
        path = Path(text).expanduser()
        files = filter(Path.is_file, sorted(path.iterdir()) if path.is_dir() else [path])
        return [(file.name, (facts := file.stat()).st_size, facts.st_mtime_ns) for file in files]
    return []
