"""Plan and name the two sides of a comparison."""

import itertools
import shlex
from collections.abc import Sequence

from runner import kinds, masking
from runner.config import compose
from runner.config.overrides import quoted
from runner.config.plan import Job, Plan
from runner.config.suite import IsSuite
from runner.errors import InputError
from runner.result import accuracy
from runner.workflows.ab.pairs import SIDES


def plan(arguments: list[str]) -> Plan:
    found = compose.plan([*arguments, "hydra.output_subdir=null"])
    if found is None or found.sweep:
        raise InputError("it must be one run, not a sweep.")
    if found.jobs[0].spec.batch_size == "max":
        raise InputError("batch_size=max leaves no memory for the other side. Give a number.")
    return found


def plans(texts: tuple[str, str], shared: list[str]) -> list[Plan]:
    found: list[Plan] = []
    for side, text in zip(SIDES, texts, strict=True):
        try:
            arguments = [
                *shared,
                *shlex.split(text),
                *(f"hydra.run.dir={quoted(str(each.jobs[0].folder))}" for each in found),
            ]
            found.append(plan(arguments))
        except IsSuite:
            raise
        except ValueError as error:
            raise InputError(f"{side}: {error}") from None
    first, second = (each.jobs[0].spec.benchmark.kind for each in found)
    if first != second and not set(kinds.block_metrics(first)) & set(kinds.block_metrics(second)):
        raise InputError(
            f"A is benchmark={first} and B is benchmark={second}, so they share no timing. "
            "Give both the same."
        )
    return found


def check_metrics(asked: tuple[str, ...], jobs: tuple[Job, Job]) -> None:
    for name, job in itertools.product(asked, jobs):
        kind, phase = job.spec.benchmark.kind, name.partition("/")[0]
        if phase not in (*kinds.named(kind).phases, "model", "engine", "roofline"):
            raise InputError(
                f"--metric {name}: benchmark={kind} has no phase {phase}. Change one of the two."
            )
        if name in accuracy.METRICS and job.spec.dataset.kind == "synthetic":
            raise InputError(f"--metric {name}: synthetic data has no accuracy. Give a dataset with labels.")


def names(texts: Sequence[str], jobs: tuple[Job, Job]) -> tuple[str, str]:
    has_one_ref = sum(bool(job.spec.ref) for job in jobs) == 1
    a, b = (
        masking.masked_override(text)
        or ("the work tree" if has_one_ref and not job.spec.ref else "the defaults")
        for text, job in zip(texts, jobs, strict=True)
    )
    return a, b


def given_budget(jobs: Sequence[Job]) -> float | None:
    """Without --budget, a budget_s override is the budget of the whole comparison."""
    typed = (job for job in jobs if any(item.startswith("budget_s=") for item in job.overrides))
    return max(filter(None, (job.spec.budget_s for job in typed)), default=None)
