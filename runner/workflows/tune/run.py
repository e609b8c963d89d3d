"""Run `tune`: search, confirm the best setting with `ab`, and write it as an experiment file."""

import contextlib
import itertools
import time
import uuid
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from runner import scratch
from runner.config.plan import Job
from runner.errors import InputError
from runner.reporting.mlflow import receipts
from runner.reporting.progress import ProgressLine
from runner.reporting.unsaved import Unsaved
from runner.result import Result, Section, Sweep, store
from runner.result.comparison import Comparison
from runner.runtime import engine_cache
from runner.spec.script import ScriptRunSpec
from runner.workers import signals
from runner.workers.handle import INTERRUPTED, WorkerReport
from runner.workers.launcher import Launcher, preload
from runner.workers.messages import Ending, Measure, Progress
from runner.workflows import earlier_jobs
from runner.workflows.ab.run import run_comparison, subject
from runner.workflows.ab.session import start_servers_and_uploader
from runner.workflows.ab.stopping import Stopping
from runner.workflows.assemble import assemble, now
from runner.workflows.executor import Executor, prepare_folder
from runner.workflows.paired.worker_pair import whole_processes_note
from runner.workflows.publish import save_and_upload
from runner.workflows.resuming import journal
from runner.workflows.resuming.draft import earlier_attempts
from runner.workflows.resuming.journal import Heading, Journal
from runner.workflows.tune import experiment, model_files, script_lines, script_space, start
from runner.workflows.tune.evaluator import Evaluator
from runner.workflows.tune.outcome import SearchOutcome, file_notes, why_no_recommendation
from runner.workflows.tune.script_results import ResultCheck
from runner.workflows.tune.search import MIN_GAIN, Search
from runner.workflows.tune.serving import LoadEvaluator
from runner.workflows.tune.space import Space, space
from runner.workflows.tune.trial import Limits, as_overrides
from runner.workflows.tune.trial_runner import WRAP_UP_S, SavedTrial, TrialRunner, with_changes

DEFAULT_BUDGET_S = 600.0
CUT_SHORT = "The budget ended the search. A larger --budget may find more."
CONFIRMING_WIDTH = 0.03
CONFIRMING_S = 90.0
"""The time limit for confirming. A user who wants a narrower confidence interval can run `ab` later."""
CLEAR_GAIN, CLEAR_GAIN_S = 1.5, 30.0
"""If the search's interval lies above this speed-up, there is little to confirm, and that is the limit."""


@dataclass(frozen=True)
class TuneOutcome:
    """What `tune` hands to the command line to print."""

    result: Result
    folder: Path
    overrides: list[str]
    """How the setting in the experiment file differs from the starting point."""
    file: Path | None
    confirmation: Comparison | None
    upload_status: str
    unsaved: str | None
    model_files: list[Path] = field(default_factory=list)
    """Beside `file`: the winner's exported or quantized model with its weights, or its folder."""


def execute(
    arguments: list[str], budget_s: float | None, limits: Limits, file: Path | None, command: str
) -> TuneOutcome:
    began, started = time.monotonic(), now()
    line, section = ProgressLine(), Section()
    job, given_budget, heading, is_resumed = start.of(arguments, limits, line.say)
    budget_s = budget_s or given_budget or DEFAULT_BUDGET_S
    sweep = Sweep(uuid.uuid4().hex, f"tune: {job.name}", str(job.folder), 0)
    prepare_folder(job)
    with signals.deferred() as interrupted, receipts.sweep_lock(job.folder), contextlib.ExitStack() as stack:
        stack.callback(line.clear)
        stack.callback(engine_cache.release)
        saved = Journal(job.folder / journal.FILE, SavedTrial, heading, is_resumed)
        if saved.earlier:
            began -= saved.earlier[-1].spent_s
            job = replace(job, replaces=_earlier_searches(job.folder, saved.earlier))
        elif is_resumed:
            raise InputError(f"The search in {job.folder} has ended meanwhile, or its trials cannot be read.")
        else:
            earlier_jobs.move_aside(job.folder, line.say)
        line.show("starting")
        executor = stack.enter_context(Executor([job], interrupted, line))
        second = stack.enter_context(Launcher(preload([job.spec]), interrupted))
        launchers, queued = (executor.launcher, second), time.monotonic()
        executor.lock_devices(job)
        began += time.monotonic() - queued  # Waiting for the device does not spend the budget.
        uploader = start_servers_and_uploader(launchers, (job, job))
        job, moves, check = _search_space(job, executor, second, limits, budget_s, line)

        def progress(state: Progress) -> None:
            line.show(f"trial {len(trials.done) + 1} | {state.label}")

        if job.spec.benchmark.kind == "serve":
            evaluate: Evaluator | LoadEvaluator = LoadEvaluator(second, limits, progress, budget_s)
        else:
            evaluate = Evaluator(launchers, limits, progress, began + budget_s, check)
        with evaluate:
            trials = TrialRunner(
                job, sweep, evaluate, uploader, began, budget_s, line.say, interrupted, journal=saved
            )
            search = Search(moves, limits, trials)
            search.run()

        section.notes += [*moves.notes, *search.notes]
        section.notes += [whole_processes_note(reason) for reason in sorted(evaluate.reasons_not_shared)]
        outcome, written, files = None, None, list[Path]()
        failure = (
            INTERRUPTED if interrupted() else why_no_recommendation(search.best, trials.done[-1][0], limits)
        )
        if failure and not (search.exhausted or interrupted()) and search.best:
            section.notes.append(CUT_SHORT)
        if trials.first and search.best and search.best.limit_ratio(limits) == 1:
            outcome = SearchOutcome(trials.first, search.best, sum(bool(t.speedup) for t, _ in trials.done))
            if not failure:
                outcome = _confirm_with_ab(outcome, trials, launchers, limits, line, section, heading)
                section.notes += [] if search.exhausted else [CUT_SHORT]
            outcome.best.is_winner, outcome.best.verdict = True, "the winner"
            winner = trials.result_of(outcome.best)
            section.notes += file_notes(winner, limits)
            if check and outcome.best.changes:
                section.tables["script_lines"] = script_lines.rows(outcome.best.changes, winner)
                section.notes += [check.description, *script_lines.notes(outcome.best.changes)]
            written, files = _write_experiment(job, outcome, winner, file, section, uploader.unsaved)
        trials.finish()
        section.warnings += trials.warnings(outcome.best if outcome else search.best)
        ending = INTERRUPTED if interrupted() else failure or Ending("ok")
        result = _save_search_result(trials, limits, command, started, WorkerReport(0, section, ending))
    overrides = as_overrides(outcome.best.changes) if outcome else []
    confirmation = outcome.confirmation if outcome else None
    return TuneOutcome(
        result,
        job.folder,
        overrides,
        written,
        confirmation,
        uploader.status_message(),
        uploader.unsaved.message(),
        files,
    )


def _search_space(
    job: Job, executor: Executor, second: Launcher, limits: Limits, budget_s: float, line: ProgressLine
) -> tuple[Job, Space, ResultCheck | None]:
    """Return the job to start from, the moves to try, and for a script the check of its loss."""
    if not isinstance(job.spec, ScriptRunSpec):
        return job, space(job.spec, bool(executor.gpus(job)), job.given_keys, limits.allow_quantization), None

    def progress(state: Progress) -> None:
        line.show(f"{job.name} | {state.label}")

    with scratch.folder() as folder:
        task = Measure(script_space.survey_job(job, budget_s).spec, folder)
        survey = executor.launcher.run(task, job.environ, job.spec.timeout_s, progress)
    if survey.ending.status == "interrupted":
        raise KeyboardInterrupt
    if survey.ending.status != "ok":
        raise InputError(survey.ending.error)
    job, notes = script_space.settled(job, survey.section, budget_s)
    epochs = script_space.two_epochs(survey.section, budget_s)
    moves = replace(script_space.space(job, survey.section, job.given_keys, bool(epochs)), notes=notes)
    return job, moves, ResultCheck(job, survey.section, second, limits.tolerance, progress, epochs)


def _earlier_searches(folder: Path, trials: list[SavedTrial]) -> tuple[str, ...]:
    """Return the ids of the MLflow parents that a resumed search replaces."""
    parents = (each.result.sweep.id for each in trials if each.result.sweep)
    return tuple(dict.fromkeys([*parents, *earlier_attempts(folder)]))


def _confirm_with_ab(
    outcome: SearchOutcome,
    trials: TrialRunner,
    launchers: tuple[Launcher, Launcher],
    limits: Limits,
    line: ProgressLine,
    section: Section,
    heading: Heading,
) -> SearchOutcome:
    """Compare the best trial with the first by `ab`, and return the outcome with that verdict.

    If the best proves no faster, and the first is within the limits, the first becomes the best.
    """
    first, best, base = outcome.first, outcome.best, trials.base
    if best is first:
        return outcome
    a, b = (
        replace(with_changes(base, each.changes), folder=base.folder / "ab", files={})
        for each in (first, best)
    )
    limit_s = (
        min(CONFIRMING_S, CLEAR_GAIN_S) if best.interval and best.interval[0] > CLEAR_GAIN else CONFIRMING_S
    )
    seconds = max(min(trials.began + trials.budget_s - time.monotonic() - WRAP_UP_S, limit_s), 1.0)
    names = (first.name, best.name)
    ab_outcome = run_comparison(
        (a, b),
        names,
        launchers,
        trials.uploader,
        Stopping(seconds, CONFIRMING_WIDTH),
        line,
        trials.sweep,
        heading=heading._replace(subject=subject((a, b))),
        resuming=bool(base.replaces),
    )
    if ab_outcome.result.error:
        section.notes.append(f"`ab` ended early. {ab_outcome.result.error}")
    found = ab_outcome.findings.comparisons[0] if ab_outcome.findings else None
    if found and found.ratio and found.low and found.high:
        # The best of many trials owes something to luck, and this measurement does not.
        best.set_speedup(1 / found.ratio, (1 / found.high, 1 / found.low))
        best.is_contended = ab_outcome.is_contended
        if best.limit_ratio(limits) > 1:
            section.notes.append(
                f"By `ab`, a step of {best.name} takes {best.step_ms:.3g} ms, which is over the limit."
            )
    # A script's owner has to edit it, which is not worth doing for a gain that `ab` does not even estimate.
    is_not_worth_an_edit = isinstance(base.spec, ScriptRunSpec) and (best.speedup or 0) < MIN_GAIN
    if (
        found
        and (found.verdict in ("same", "slower") or is_not_worth_an_edit)
        and first.limit_ratio(limits) == 1
    ):
        section.notes.append(f"`ab` found {best.name} no faster than {first.name}, so it is not kept.")
        best.verdict = "no faster, by `ab`"
        return replace(outcome, best=first)
    return replace(outcome, confirmation=found)


def _write_experiment(
    job: Job, outcome: SearchOutcome, winner: Result, file: Path | None, section: Section, unsaved: Unsaved
) -> tuple[Path | None, list[Path]]:
    """Write the best setting and its model's files to the run's folder, and then at `file`.

    Return the last experiment file that could be written, and the model's files beside it.
    """
    text = experiment.as_yaml(with_changes(job, outcome.best.changes), outcome.summary())
    own = job.folder / "experiment" / "tuned.yaml"
    section.add(Section(outcome.metrics(), notes=[outcome.summary()]))
    written: tuple[Path | None, list[Path]] = None, []
    for path in filter(None, (own, file)):
        try:
            store.write(path, text)
        except OSError as error:
            unsaved.lost(path.name, path.parent, error)
            continue
        written = path, model_files.copy_beside(path, winner, unsaved, replace=path is own)
        if path is own:
            inside = (sorted(each.iterdir()) if each.is_dir() else [each] for each in (own, *written[1]))
            section.artifacts += [str(each.relative_to(job.folder)) for each in itertools.chain(*inside)]
    return written


def _save_search_result(
    trials: TrialRunner, limits: Limits, command: str, started: str, report: WorkerReport
) -> Result:
    """Save and upload the search's own result. It has the sweep's id, so it is the trials' parent run."""
    section, job = report.section, trials.base
    section.metrics |= {"tune/trials": len(trials.done), "tune/seconds": time.monotonic() - trials.began}
    section.tables = {"trials": trials.rows()} | section.tables
    if described := next((result for _, result in trials.done if result.model), None):
        section.environment, section.model = described.environment, described.model
    result = assemble(job, None, started, [report])
    config = result.config | {"tune": {"budget_s": trials.budget_s, **asdict(limits)}}
    result = replace(
        result,
        id=trials.sweep.id,
        name=trials.sweep.name,
        kind="tune",
        command=command,
        config=config,
    )
    save_and_upload(result, job.folder, trials.uploader, resuming=True)
    return result
