"""A sweep's ledger, and how a later start of the same sweep takes it up.

The ledger says only which folder belongs to which job. Whether a job has finished is read from its
`result.json`, which is written atomically, so no moment of a kill leaves the two at odds.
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

from runner import store
from runner.compose import SWEEP_CONFIG
from runner.errors import InputError
from runner.plan import Job, Plan
from runner.result import FAULTS, Result, Sweep
from runner.sweeping import conditions
from runner.tracking import receipts

LEDGER = "sweep.json"
Say = Callable[[str], object]


@dataclass(frozen=True)
class Ledger:
    id: str
    name: str
    conditions: dict[str, str]
    jobs: dict[str, str]
    """From a job's key to its folder, within the sweep's."""


_ADAPTER = TypeAdapter(Ledger)


@contextlib.contextmanager
def opened(
    plan: Plan, say: Say, interrupted: Callable[[], bool]
) -> Iterator[tuple[Plan, dict[Path, Result]]]:
    """Under the sweep's lock: the plan with its final folders, and by folder the results that stand."""
    assert plan.sweep
    made, keys = Path(plan.sweep.folder), conditions.keys(plan.jobs)
    fresh = Ledger(plan.sweep.id, plan.sweep.name, conditions.conditions(plan), {})
    folder, joined = _choose(plan, fresh, keys, say) if plan.jobs[0].spec.resume else (made, False)
    folder.mkdir(parents=True, exist_ok=True)
    with _held(folder, say, interrupted):
        ledger = (joined and _read(folder)) or fresh
        places = _places(ledger.jobs, keys, [os.path.relpath(job.folder, made) for job in plan.jobs])
        ledger = Ledger(ledger.id, ledger.name, ledger.conditions | fresh.conditions, places)
        store.write(folder / LEDGER, json.dumps(asdict(ledger), indent=1) + "\n")
        _tidy(plan, folder)
        sweep = Sweep(ledger.id, ledger.name, str(folder), len(places))
        jobs, finished = [], dict[Path, Result]()
        for job, key in zip(plan.jobs, keys, strict=True):
            job, result = review(replace(job, folder=folder / places[key]), sweep)
            jobs.append(job)
            finished |= {job.folder: replace(result, name=job.name)} if result else {}
        if joined:
            say(f"Resuming {os.path.relpath(folder)}: {len(finished)} of {len(jobs)} jobs have finished.")
        for place in (folder / places[key] for key in places.keys() - set(keys)):
            finished |= {place: result} if (result := _result(place, sweep)) else {}
        yield replace(plan, jobs=jobs, sweep=sweep), finished


def review(job: Job, sweep: Sweep) -> tuple[Job, Result | None]:
    """The job's result if it stands; else the job, knowing which attempts its next result replaces."""
    result = _result(job.folder, sweep)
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


def in_order(plan: Plan, results: dict[Path, Result]) -> list[Result]:
    """The plan's jobs, then those that only an earlier start had."""
    folders = dict.fromkeys([*(job.folder for job in plan.jobs), *sorted(results)])
    return [results[folder] for folder in folders if folder in results]


def _result(folder: Path, sweep: Sweep) -> Result | None:
    if not (folder / store.RESULT).is_file():
        return None
    result = store.load(folder / store.RESULT)
    return result if result.sweep and result.sweep.id == sweep.id else None


def _choose(plan: Plan, fresh: Ledger, keys: list[str], say: Say) -> tuple[Path, bool]:
    """The folder to use, and whether it holds an earlier start of this sweep."""
    assert plan.sweep
    made = Path(plan.sweep.folder)
    patterns = [plan.earlier] if plan.earlier else [glob.escape(str(made)) + end for end in ("", "-[0-9]*")]
    files = [Path(file) for pattern in patterns for file in glob.glob(f"{pattern}/{LEDGER}")]  # noqa: PTH207
    reason = ""
    for file in sorted(files, key=lambda file: -file.stat().st_mtime_ns):
        ledger = _read(file.parent)
        shared = ledger.jobs.keys() & set(keys)
        if shared and (ledger.name == fresh.name or shared == ledger.jobs.keys() or shared == set(keys)):
            if not (changes := conditions.changed(ledger.conditions, fresh.conditions)):
                return file.parent, True
            reason = reason or f"Since {os.path.relpath(file.parent)}, {' and '.join(changes[:3])} changed."
    say(f"{reason or 'No earlier sweep has these jobs.'} Every job runs, as a new sweep.")
    # Another sweep's results are neither overwritten nor mixed with this one's.
    siblings = itertools.chain([made], (Path(f"{made.resolve()}-{number}") for number in itertools.count(2)))
    return next(each for each in siblings if not (each / LEDGER).exists() and not store.find(each)), False


def _read(folder: Path) -> Ledger:
    try:
        return _ADAPTER.validate_python(json.loads((folder / LEDGER).read_bytes()))
    except (OSError, ValueError) as error:
        reason = " ".join(str(error).split()[:24])
        raise InputError(
            f"{folder / LEDGER} is not readable: {reason}. Remove it to run that sweep anew."
        ) from None


def _places(known: dict[str, str], keys: list[str], wanted: list[str]) -> dict[str, str]:
    """A job added to a sweep may have been given the number of an earlier one."""
    places, taken = dict(known), set(known.values())
    for key, name in zip(keys, wanted, strict=True):
        if key not in places:
            names = itertools.chain([name], map(f"{name}-".__add__, map(str, itertools.count(2))))
            taken.add(places.setdefault(key, next(each for each in names if each not in taken)))
    return places


def _tidy(plan: Plan, folder: Path) -> None:
    """Remove the empty folders that Hydra made; a job's is made again when it begins."""
    assert plan.sweep
    made = Path(plan.sweep.folder)
    if made != folder and not (made / LEDGER).exists():
        (made / SWEEP_CONFIG).replace(folder / SWEEP_CONFIG)
    elif not (folder / SWEEP_CONFIG).exists():
        store.write(folder / SWEEP_CONFIG, (made / SWEEP_CONFIG).read_text(encoding="utf-8"))
    for empty in [*(job.folder for job in plan.jobs), made]:
        with contextlib.suppress(OSError):
            empty.rmdir()


@contextlib.contextmanager
def _held(folder: Path, say: Say, interrupted: Callable[[], bool]) -> Iterator[None]:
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
