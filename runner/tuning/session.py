"""From a command line to a confirmed experiment file."""

import contextlib
import time
import uuid
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from runner import compose, credentials, store
from runner.assemble import assemble, now
from runner.comparing.verdicts import Comparison
from runner.duel.session import contest, started_beside
from runner.errors import InputError
from runner.isolation import signals
from runner.isolation.handle import INTERRUPTED, Report
from runner.isolation.launch import Launcher, preload
from runner.isolation.warm import took_turns
from runner.messages import Ending
from runner.overrides import quoted
from runner.plan import Job
from runner.report.progress import ProgressLine
from runner.result import Result, Section, Sweep
from runner.station import Station, lay_out
from runner.tracking import receipts
from runner.tuning import experiment
from runner.tuning.judge import Judge
from runner.tuning.outcome import Outcome, shortfall
from runner.tuning.search import Search
from runner.tuning.space import space
from runner.tuning.trial import Limits, as_overrides
from runner.tuning.trials import CLOSING_S, Trials, changed

DEFAULT_BUDGET_S = 600.0
CUT_SHORT = "The budget ended the search. A larger --budget may find more."
CONFIRMING_WIDTH = 0.03
CONFIRMING_S = 90.0
"""More would only sharpen a figure that `ab` can give at any time."""


@dataclass(frozen=True)
class Tuning:
    result: Result
    folder: Path
    overrides: list[str]
    """What the written setting changes."""
    file: Path | None
    confirmation: Comparison | None
    advice: str


def execute(
    arguments: list[str], budget_s: float | None, limits: Limits, file: Path | None, command: str
) -> Tuning:
    began, started = time.monotonic(), now()
    job, given_budget = _job(arguments)
    budget_s = budget_s or given_budget or DEFAULT_BUDGET_S
    sweep = Sweep(uuid.uuid4().hex, f"tune: {job.name}", str(job.folder), 0)
    line, section = ProgressLine(), Section()
    lay_out(job)
    with signals.deferred() as interrupted, receipts.sweep_lock(job.folder), contextlib.ExitStack() as stack:
        stack.callback(line.clear)
        line.show("starting")
        station = stack.enter_context(Station([job], interrupted, line))
        second = stack.enter_context(Launcher(preload([job.spec]), interrupted))
        launchers, queued = (station.launcher, second), time.monotonic()
        station.claim(job)
        began += time.monotonic() - queued  # Waiting for the device does not spend the budget.
        courier = started_beside(launchers, (job, job))
        fixed = {item.partition("=")[0].lstrip("+") for item in job.overrides}
        with Judge(
            launchers, limits, lambda state: line.show(f"trial {len(trials.done) + 1} | {state.label}")
        ) as judge:
            trials = Trials(job, sweep, judge, courier, began, budget_s, line.say, interrupted)
            search = Search(space(job.spec, bool(station.gpus(job)), fixed), limits, trials)
            search.run()

        section.notes += [took_turns(reason) for reason in sorted(judge.reasons_to_take_turns)]
        section.warnings += trials.warnings(search.best)
        outcome, written = None, None
        failure = INTERRUPTED if interrupted() else shortfall(search.best, trials.done[-1][0], limits)
        if trials.first and search.best and search.best.excess(limits) == 1:
            outcome = Outcome(trials.first, search.best)
            if not failure:
                outcome = _confirmed(outcome, trials, launchers, limits, line, section)
                section.notes += [] if search.exhausted else [CUT_SHORT]
            written = _write(job, outcome, file, section)
        ending = INTERRUPTED if interrupted() else failure or Ending("ok")
        result = _log(trials, limits, command, started, Report(0, section, ending))
    overrides = as_overrides(outcome.best.changes) if outcome else []
    confirmation = outcome.confirmation if outcome else None
    return Tuning(result, job.folder, overrides, written, confirmation, courier.advice())


def _job(arguments: list[str]) -> tuple[Job, float | None]:
    """The starting point, and any budget that the overrides give, which they mean for the search."""
    budgets = [item for item in arguments if item.startswith("budget_s=")]
    rest = [item for item in arguments if item not in budgets]
    if not any(item.startswith(("benchmark=", "experiment=")) for item in rest):
        rest.append("benchmark=test")
    plan = compose.plan(rest)
    if plan is None or plan.sweep:
        raise InputError("tune starts from one run, not a sweep.")
    (job,) = plan.jobs
    if job.spec.benchmark.kind not in ("train", "test", "latency"):
        raise InputError(
            "tune needs one step to speed up, so benchmark=train, test or latency, "
            f"not {job.spec.benchmark.kind}."
        )
    if job.spec.ranks > 1:
        raise InputError("tune uses one device. Tune at one rank's batch, then run the result on several.")
    timed = compose.plan([*rest, *budgets, f"hydra.run.dir={quoted(str(job.folder))}"]) if budgets else None
    return job, timed.jobs[0].spec.budget_s if timed else None


def _confirmed(
    outcome: Outcome,
    trials: Trials,
    launchers: tuple[Launcher, Launcher],
    limits: Limits,
    line: ProgressLine,
    section: Section,
) -> Outcome:
    """With `ab`'s verdict; and with the default as the best, if the winner proves no faster."""
    first, best, base = outcome.first, outcome.best, trials.base
    if best is first:
        return outcome
    a, b = (
        replace(changed(base, each.changes), folder=base.folder / "ab", files={}) for each in (first, best)
    )
    seconds = max(min(trials.began + trials.budget_s - time.monotonic() - CLOSING_S, CONFIRMING_S), 1.0)
    names = (first.name, best.name)
    duel = contest((a, b), names, launchers, trials.courier, seconds, CONFIRMING_WIDTH, line, trials.sweep)
    if duel.result.error:
        section.notes.append(f"`ab` ended early. {duel.result.error}")
    found = duel.findings.comparisons[0] if duel.findings else None
    if found and found.verdict in ("same", "slower") and first.excess(limits) == 1:
        section.notes.append(f"`ab` found {best.name} no faster than {first.name}, so it is not kept.")
        return Outcome(first, first)
    return Outcome(first, best, found)


def _write(job: Job, outcome: Outcome, file: Path | None, section: Section) -> Path:
    text = experiment.as_yaml(changed(job, outcome.best.changes), outcome.summary())
    own = job.folder / "experiment" / "tuned.yaml"
    for path in filter(None, (own, file)):
        store.write(path, text)
    section.add(
        Section(outcome.metrics(), notes=[outcome.summary()], artifacts=[str(own.relative_to(job.folder))])
    )
    return file or own


def _log(trials: Trials, limits: Limits, command: str, started: str, report: Report) -> Result:
    """With the sweep's id, the search's own result is the parent run of the trials."""
    section, job = report.found, trials.base
    section.metrics |= {"tune/trials": len(trials.done), "tune/seconds": time.monotonic() - trials.began}
    section.tables["trials"] = trials.rows()
    if described := next((result for _, result in trials.done if result.model), None):
        section.environment, section.model = described.environment, described.model
    result = assemble(job, None, started, [report])
    config = result.config | {"tune": {"budget_s": trials.budget_s, **asdict(limits)}}
    result = replace(
        result, id=trials.sweep.id, name=trials.sweep.name, command=credentials.masked(command), config=config
    )
    store.save(result, job.folder)
    trials.courier.deliver(result, job.folder, resuming=True)
    return result
