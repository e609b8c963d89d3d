"""What `tune` starts from: its job, its budget, and the trials of an unfinished search that it resumes."""

import contextlib
from collections.abc import Callable
from dataclasses import astuple, replace
from typing import NamedTuple

from runner import kinds
from runner.config import compose
from runner.config.overrides import quoted
from runner.config.plan import Job, Plan
from runner.errors import InputError, Unsupported
from runner.kinds.common import catalogue
from runner.kinds.generate import GenerateSpec
from runner.kinds.serve import ServeSpec
from runner.spec.run import BOOKKEEPING
from runner.workflows.resuming import fingerprint, unfinished
from runner.workflows.resuming.journal import Heading
from runner.workflows.tune.trial import Limits


class Start(NamedTuple):
    """The job that the search changes, in the folder that the search runs in."""

    job: Job
    budget_s: float | None
    """Any `budget_s` override, which is the budget of the whole search."""
    heading: Heading
    is_resumed: bool


def of(arguments: list[str], limits: Limits, say: Callable[[str], object]) -> Start:
    plan, budget_s = _plan(
        arguments, "generate" if limits.kl_divergence else "latency" if limits.p99_ms else "test"
    )
    (job,) = plan.jobs
    if isinstance(asked := job.spec.benchmark, ServeSpec):
        if asked.rate != "max":
            raise InputError("tune searches for the highest rate. Remove benchmark.rate.")
        if limits.p99_ms or limits.latency_ms:
            raise InputError("With benchmark=serve, give the limit on latency as benchmark.limit_ms.")
    if limits.p99_ms and not catalogue.find(f"{job.spec.benchmark.kind}/p99_ms"):
        raise InputError("--max-p99-ms limits the time of single requests, so it needs benchmark=latency.")
    if limits.memory_mb and kinds.of(job.spec).only_keys:
        raise InputError(
            "--max-memory-mb cannot be applied to a script, whose memory Runner does not measure."
        )
    jobs = [job]
    if limits.kl_divergence:
        _check_divergence_can_be_measured(job)
    if limits.accuracy_drop is not None or limits.output_error is not None:
        _check_int8_can_be_scored(job, limits)
        jobs.append(
            replace(job, spec=job.spec.model_copy(update={"quantize": "int8"}))
        )  # It reads more files.
    fixed = sorted(key for key in job.given_keys if key.partition(".")[0] not in (*BOOKKEEPING, "hydra"))
    subject = ["tune", *fingerprint.job_keys([job]), fixed, *astuple(limits)]
    folder, heading, is_resumed = unfinished.choose(subject, replace(plan, jobs=jobs), say)
    return Start(replace(job, folder=folder), budget_s, heading, is_resumed)


def _check_divergence_can_be_measured(job: Job) -> None:
    asked, model = job.spec.benchmark, job.spec.model
    if not isinstance(asked, GenerateSpec):
        raise InputError("--max-kl limits what a language model generates, so it needs benchmark=generate.")
    if model.kind == "transformers" and not (model.pretrained or model.weights):
        raise InputError("--max-kl needs real weights, and these are random. Pass model.pretrained=true.")
    if not job.spec.tokenizer:
        raise InputError("--max-kl needs a tokenizer. Pass dataset=text, with dataset.tokenizer.")
    if not asked.quality_tokens:
        raise InputError("--max-kl needs tokens to compare. Remove benchmark.quality_tokens=0.")


def _check_int8_can_be_scored(job: Job, limits: Limits) -> None:
    has_labels = limits.accuracy_drop is not None
    option = "--max-accuracy-drop" if has_labels else "--max-output-error"
    if job.spec.benchmark.generates:
        raise InputError(
            f"With benchmark=generate, limit the loss of quality with --max-kl, and not {option}."
        )
    if not kinds.of(job.spec).scores:
        others = kinds.benchmarks_that(lambda each: each.scores)
        raise InputError(f"{option} allows int8, which needs benchmark={others}.")
    if job.spec.dataset.kind == "synthetic":
        needs = (
            "labels, and synthetic data has none" if has_labels else "real inputs, and these are synthetic"
        )
        raise InputError(f"{option} needs {needs}. Give a dataset.")


def _plan(arguments: list[str], default_benchmark: str) -> tuple[Plan, float | None]:
    """Return the plan of the starting job, and any `budget_s` override."""
    budgets = [item for item in arguments if item.startswith("budget_s=")]
    rest = [item for item in arguments if item not in budgets]
    plan = compose.plan(rest, must_run=False)
    is_default = not any(item.startswith("benchmark=") for item in rest)
    if plan and is_default and kinds.of(plan.jobs[0].spec).parts:
        with contextlib.suppress(OSError):
            plan.jobs[0].folder.rmdir()  # Hydra made it, and will now make another.
        rest.append(f"benchmark={default_benchmark}")
        plan = compose.plan(rest)
    if plan is None or plan.sweep:
        raise InputError("tune starts from one run, not a sweep.")
    (job,) = plan.jobs
    if job.skip:
        raise Unsupported(job.skip)
    if not (kind := kinds.of(job.spec)).takes_many_batches:
        others = kinds.benchmarks_that(lambda each: each.takes_many_batches)
        raise InputError(f"tune needs benchmark={others}, not {kind.name}.")
    if job.spec.batch_size == "max":
        raise InputError("tune searches for the fastest batch itself. Remove batch_size=max.")
    if job.spec.instances > 1 and kind.name != "serve":
        raise InputError(
            "tune searches instances with benchmark=serve. Pass that, or remove benchmark.instances."
        )
    if job.spec.ranks > job.spec.instances:
        raise InputError("tune uses one device. Tune at one rank's batch, then run the result on several.")
    timed = compose.plan([*rest, *budgets, f"hydra.run.dir={quoted(str(job.folder))}"]) if budgets else None
    return plan, timed.jobs[0].spec.budget_s if timed else None
