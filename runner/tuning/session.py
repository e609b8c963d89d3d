"""From a command line to a confirmed experiment file."""

import contextlib
import time
import uuid
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from runner import compose, credentials, store
from runner.assemble import assemble, now
from runner.comparing.verdicts import Comparison
from runner.duel.session import contest
from runner.errors import InputError
from runner.isolation import signals
from runner.isolation.handle import INTERRUPTED, Report
from runner.isolation.launch import Launcher, preload
from runner.messages import Ending
from runner.overrides import quoted
from runner.plan import Job
from runner.report.progress import ProgressLine
from runner.result import Result, Section, Sweep
from runner.station import Station, lay_out
from runner.tracking import receipts
from runner.tracking.courier import Courier
from runner.tuning import experiment
from runner.tuning.judge import Judge
from runner.tuning.search import Search
from runner.tuning.space import space
from runner.tuning.trial import Limits, Trial, as_overrides
from runner.tuning.trials import CLOSING_S, Trials, changed

DEFAULT_BUDGET_S = 600.0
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
        queued = time.monotonic()
        station.claim(job)
        began += time.monotonic() - queued  # Waiting for the device does not spend the budget.
        launchers = (station.launcher, second)
        for launcher in launchers:
            launcher.start(job.environ)
        courier = Courier(job.tracking_uri, job.spec.tracking.experiment)
        for launcher in launchers:
            launcher.wait_until_ready()
        fixed = {item.partition("=")[0].lstrip("+") for item in job.overrides}
        moves = space(job.spec, bool(station.gpus(job)), fixed)
        with Judge(
            launchers, limits, lambda state: line.show(f"trial {len(trials.done) + 1} | {state.label}")
        ) as judge:
            trials = Trials(job, sweep, judge, courier, began, budget_s, line.say, interrupted)
            search = Search(moves, limits, trials)
            search.run()

        first, best, confirmation = trials.first, search.best, None
        ending = INTERRUPTED if interrupted() else _shortfall(best, limits, trials)
        if first and best and best is not first and ending.status == "ok":
            sides = [
                replace(changed(job, each.changes), folder=job.folder / "ab", files={})
                for each in (first, best)
            ]
            left = min(began + budget_s - time.monotonic() - CLOSING_S, CONFIRMING_S)
            duel = contest(
                (sides[0], sides[1]),
                (first.name, best.name),
                launchers,
                courier,
                max(left, 1.0),
                CONFIRMING_WIDTH,
                line,
                sweep,
            )
            confirmation = duel.findings.comparisons[0] if duel.findings else None
            ending = INTERRUPTED if interrupted() else ending
            if confirmation and confirmation.verdict in ("same", "slower") and first.excess(limits) == 1:
                section.notes.append(
                    f"`ab` found {best.name} no faster than {first.name}, so it is not kept."
                )
                best, confirmation = first, None
        if not (search.exhausted or interrupted()) and best:
            section.notes.append("The budget ended the search. A larger --budget may find more.")
        if best and best.excess(limits) == 1:
            file = _write(job, best, _summary(first, best, confirmation), file, section)
            section.metrics |= _metrics(confirmation)
        else:
            file = None
        section.metrics |= {"tune/trials": len(trials.done), "tune/seconds": time.monotonic() - began}
        section.tables["trials"] = trials.rows()
        result = _result(job, started, section, ending, trials)
        settings = {"tune": {"budget_s": budget_s, **asdict(limits)}}
        # With the sweep's id, it is the parent run of the trials.
        result = replace(
            result,
            id=sweep.id,
            name=sweep.name,
            command=credentials.masked(command),
            config=result.config | settings,
        )
        store.save(result, job.folder)
        courier.deliver(result, job.folder, resuming=True)
    overrides = as_overrides(best.changes) if best and file else []
    return Tuning(result, job.folder, overrides, file, confirmation, courier.advice())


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


def _shortfall(best: Trial | None, limits: Limits, trials: Trials) -> Ending:
    if best is None:
        last, result = trials.done[-1]
        return Ending(
            "failed", f"No setting was usable. The last, {last.name}: {result.error or last.verdict + '.'}"
        )
    if best.excess(limits) > 1:
        nearest = f"{best.name}, at {best.step_ms:.3g} ms a step and {best.peak_memory_mb:,.0f} MB"
        return Ending("failed", f"No setting kept to the limits. The nearest was {nearest}.")
    return Ending("ok")


def _summary(first: Trial | None, best: Trial, confirmation: Comparison | None) -> str:
    if best is first or first is None:
        return f"Nothing that was tried beat {best.name}."
    if not (confirmation and confirmation.ratio and confirmation.low and confirmation.high):
        return f"{best.name} was the fastest in the search, but `ab` has not confirmed it."
    speed = f"{1 / confirmation.ratio:.2f}x ({1 / confirmation.high:.2f} to {1 / confirmation.low:.2f})"
    doubt = ", which does not confirm a gain" if confirmation.verdict == "inconclusive" else ""
    return f"{best.name} runs at {speed} the speed of {first.name}, by `ab`{doubt}."


def _write(job: Job, best: Trial, summary: str, file: Path | None, section: Section) -> Path:
    text = experiment.as_yaml(changed(job, best.changes), summary)
    own = job.folder / "experiment" / "tuned.yaml"
    for path in filter(None, (own, file)):
        store.write(path, text)
    section.artifacts.append(str(own.relative_to(job.folder)))
    section.notes.append(summary)
    return file or own


def _metrics(confirmation: Comparison | None) -> dict[str, float]:
    """Only `ab`'s figure stands as the gain: the search's own is biased by having been picked."""
    if not (confirmation and confirmation.ratio and confirmation.low and confirmation.high):
        return {}
    ends = {"": confirmation.ratio, "_low": confirmation.high, "_high": confirmation.low}
    return {f"tune/confirmed_speedup{end}": 1 / ratio for end, ratio in ends.items()}


def _result(job: Job, started: str, section: Section, ending: Ending, trials: Trials) -> Result:
    if described := next((result for _, result in trials.done if result.model), None):
        section.environment, section.model = described.environment, described.model
    return assemble(job, None, started, [Report(0, section, ending)])
