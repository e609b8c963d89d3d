"""Write a sweep's manifest, `sweep.json`, and use it to resume the sweep later.

The manifest says which folder belongs to which job, but not whether the job has finished. That is read
from the job's `result.json`, which is written atomically, so a kill cannot make the two disagree.
"""

import contextlib
import glob
import itertools
import json
import os
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from filelock import Timeout
from pydantic import TypeAdapter

from runner.config.compose import SWEEP_CONFIG
from runner.config.plan import Job, Plan
from runner.errors import InputError, shortened
from runner.reporting.mlflow import receipts
from runner.result import FAULTS, Result, Sweep, store
from runner.workflows import earlier_jobs
from runner.workflows.resuming import fingerprint

MANIFEST = "sweep.json"
Say = Callable[[str], object]


@dataclass(frozen=True)
class Manifest:
    """The layout of `sweep.json`: a sweep's id, the conditions that it ran under, and its jobs."""

    id: str
    name: str
    conditions: dict[str, str]
    jobs: dict[str, str]
    """Each job's folder, relative to the sweep's folder, by the job's key."""


_ADAPTER = TypeAdapter(Manifest)


@contextlib.contextmanager
def opened(
    plan: Plan, say: Say, interrupted: Callable[[], bool]
) -> Iterator[tuple[Plan, dict[Path, Result]]]:
    """Open a new or resumed sweep, and hold its lock.

    Yield the plan with its final folders, and the earlier results that can be reused, by folder.
    """
    assert plan.sweep
    hydra_folder, keys = Path(plan.sweep.folder), fingerprint.job_keys(plan.jobs)
    fresh = Manifest(plan.sweep.id, plan.sweep.name, fingerprint.conditions(plan), {})
    folder, resuming = (
        _choose_folder(plan, fresh, keys, say) if plan.jobs[0].spec.resume else (hydra_folder, False)
    )
    folder.mkdir(parents=True, exist_ok=True)
    with _sweep_locked(folder, say, interrupted):
        earlier = _read_manifest(folder, say if resuming else lambda message: None)
        manifest = (resuming and earlier) or fresh
        if manifest is fresh:
            earlier_jobs.move_aside(folder, say, earlier.id if earlier else None)
        job_folders = _assign_folders(
            manifest.jobs, keys, [os.path.relpath(job.folder, hydra_folder) for job in plan.jobs]
        )
        manifest = Manifest(manifest.id, manifest.name, fresh.conditions | manifest.conditions, job_folders)
        try:
            store.write(folder / MANIFEST, json.dumps(asdict(manifest), indent=1) + "\n")
            _tidy(plan, folder)
        except OSError as error:
            raise InputError(
                f"Cannot write in {folder}: {error.strerror}. Free some space, or change hydra.sweep.dir."
            ) from None
        sweep = Sweep(manifest.id, manifest.name, str(folder), len(job_folders))
        jobs, finished = [], dict[Path, Result]()
        for job, key in zip(plan.jobs, keys, strict=True):
            job, result = check_finished(replace(job, folder=folder / job_folders[key]), sweep, say)
            jobs.append(job)
            finished |= {job.folder: replace(result, name=job.name, swept=job.swept)} if result else {}
        if resuming:
            say(f"Resuming {os.path.relpath(folder)}: {len(finished)} of {len(jobs)} jobs have finished.")
        for place in (folder / job_folders[key] for key in job_folders.keys() - set(keys)):
            finished |= {place: result} if (result := _stored_result(place, sweep, say)) else {}
        yield replace(plan, jobs=jobs, sweep=sweep), finished


def check_finished(job: Job, sweep: Sweep, say: Say = lambda message: None) -> tuple[Job, Result | None]:
    """Return the job, and its stored result if that can be reused.

    If the job must run again, the returned job lists the attempts that its next result replaces.
    """
    result = _stored_result(job.folder, sweep, say)
    if result is None or result.id in job.replaces:
        return job, None
    more_time = result.status == "timeout" and result.config["timeout_s"] != job.spec.timeout_s
    if (
        result.status == "interrupted"
        or more_time
        or (job.spec.resume == "retry" and result.status in FAULTS)
    ):
        return replace(job, replaces=(*result.replaces, result.id)), None
    return job, result


def in_order(plan: Plan, results: dict[Path, Result]) -> dict[Path, Result]:
    """Return the results in the plan's order, followed by those of jobs that only an earlier start had."""
    folders = dict.fromkeys([*(job.folder for job in plan.jobs), *sorted(results)])
    return {folder: results[folder] for folder in folders if folder in results}


def _stored_result(folder: Path, sweep: Sweep, say: Say) -> Result | None:
    if not (folder / store.RESULT).is_file():
        return None
    try:
        result = store.load(folder / store.RESULT)
    except InputError as error:
        kept = folder / f"{store.RESULT}.unreadable"
        with contextlib.suppress(OSError):
            (folder / store.RESULT).replace(kept)
        say(f"{error} It is kept as {kept.name}, and its job counts as not finished.")
        return None
    return result if result.sweep and result.sweep.id == sweep.id else None


def _choose_folder(plan: Plan, fresh: Manifest, keys: list[str], say: Say) -> tuple[Path, bool]:
    """Return the sweep's folder, and whether it holds an earlier start of this sweep."""
    assert plan.sweep
    hydra_folder = Path(plan.sweep.folder)
    patterns = (
        [plan.earlier] if plan.earlier else [glob.escape(str(hydra_folder)) + end for end in ("", "-[0-9]*")]
    )
    files = [Path(file) for pattern in patterns for file in glob.glob(f"{pattern}/{MANIFEST}")]  # noqa: PTH207
    reason = ""
    for file in sorted(files, key=lambda file: -file.stat().st_mtime_ns):
        if not (manifest := _read_manifest(file.parent, say)):
            continue
        shared = manifest.jobs.keys() & set(keys)
        is_named_alike = manifest.name == fresh.name
        has_these_jobs = shared and (is_named_alike or shared in (manifest.jobs.keys(), set(keys)))
        saved = (file.parent / job / store.RESULT for job in manifest.jobs.values())
        changes = fingerprint.changed_since(manifest.conditions, fresh.conditions, plan.jobs, saved)
        if has_these_jobs and not changes:
            return file.parent, True
        if changes and (has_these_jobs or is_named_alike):  # Other code may give the same job another key.
            reason = reason or f"Since {os.path.relpath(file.parent)}, {' and '.join(changes[:3])} changed."
    say(f"{reason or 'No earlier sweep has these jobs.'} Every job runs, as a new sweep.")
    # Another sweep's results are neither overwritten nor mixed with this one's.
    siblings = itertools.chain(
        [hydra_folder], (Path(f"{hydra_folder.resolve()}-{number}") for number in itertools.count(2))
    )
    return next(each for each in siblings if not (each / MANIFEST).exists() and not store.find(each)), False


def _read_manifest(folder: Path, say: Say) -> Manifest | None:
    try:
        return _ADAPTER.validate_python(json.loads((folder / MANIFEST).read_bytes()))
    except (OSError, ValueError, RecursionError) as error:
        say(
            f"{folder / MANIFEST} is not readable, so that sweep cannot be resumed: "
            f"{shortened(str(error), 200)}."
        )
        return None


def _assign_folders(known: dict[str, str], keys: list[str], wanted: list[str]) -> dict[str, str]:
    """Give each new job a folder. If an earlier job already has the wanted name, add a numeric suffix."""
    job_folders, taken = dict(known), set(known.values())
    for key, name in zip(keys, wanted, strict=True):
        if key not in job_folders:
            names = itertools.chain([name], map(f"{name}-".__add__, map(str, itertools.count(2))))
            taken.add(job_folders.setdefault(key, next(each for each in names if each not in taken)))
    return job_folders


def _tidy(plan: Plan, folder: Path) -> None:
    """Put the sweep's config in its final folder, and remove the empty folders that Hydra made.

    A job's folder is made again when the job begins.
    """
    assert plan.sweep
    hydra_folder = Path(plan.sweep.folder)
    if hydra_folder != folder and not (hydra_folder / MANIFEST).exists():
        (hydra_folder / SWEEP_CONFIG).replace(folder / SWEEP_CONFIG)
    elif not (folder / SWEEP_CONFIG).exists():
        store.write(folder / SWEEP_CONFIG, (hydra_folder / SWEEP_CONFIG).read_text(encoding="utf-8"))
    for empty in [*(job.folder for job in plan.jobs), hydra_folder]:
        with contextlib.suppress(OSError):
            empty.rmdir()


@contextlib.contextmanager
def _sweep_locked(folder: Path, say: Say, interrupted: Callable[[], bool]) -> Iterator[None]:
    lock = receipts.sweep_lock(folder)
    for attempt in itertools.count():
        with contextlib.suppress(Timeout):
            lock.acquire(timeout=0.2)
            break
        if interrupted():
            raise KeyboardInterrupt
        if not attempt:
            say(f"Waiting for the sweep that is running in {os.path.relpath(folder)}.")
    try:
        yield
    finally:
        lock.release()
