"""Run `ab` on each case of a suite, and put their verdicts together."""

import contextlib
from dataclasses import dataclass, replace
from pathlib import Path

from runner.analysis.compare.findings import Findings
from runner.config.suite import WITHOUT_SUITE, Suite
from runner.errors import InputError
from runner.result.comparison import Comparison
from runner.workflows.ab import run, session
from runner.workflows.ab.run import AbOutcome, PlannedComparison


@dataclass(frozen=True)
class SuiteOutcome:
    """What a suite hands to the command line to print. Each case has saved a result of its own."""

    findings: Findings
    folder: Path
    upload_status: str
    unsaved: str | None
    is_interrupted: bool

    @property
    def has_failures(self) -> bool:
        return any(each.metric == "status" for each in self.findings.comparisons)


def execute(
    suite: Suite,
    texts: tuple[str, str],
    shared: list[str],
    budget_s: float | None,
    width: float,
    command: str,
    asked: tuple[str, ...],
    gate: float | None,
) -> SuiteOutcome:
    """`budget_s` is for all the cases together. The command line overrides a case's own settings."""
    planned = {}
    for name, own in suite.chosen().items():
        try:
            planned[name] = run.plan(texts, [*own, *shared, WITHOUT_SUITE], budget_s, width, asked, gate)
        except InputError as error:
            raise InputError(f"Case {name}: {error}") from None
    first = next(iter(planned.values()))
    found, folder = Findings(*first.names, []), first.jobs[0].folder
    placed = {
        name: _as_case(each, name, folder, number, len(planned), bool(budget_s))
        for number, (name, each) in enumerate(planned.items())
    }
    with session.opened([job for each in placed.values() for job in each.jobs]) as opened:
        is_interrupted = False
        for name, each in placed.items():
            if is_interrupted:
                _add_failure(found, name, "the suite was interrupted")
                continue
            opened.line.say(f"Case {name}")
            try:
                outcome = run.measure(each, opened, command)
            except InputError as error:
                _add_failure(found, name, str(error))
                continue
            _add(found, name, outcome)
            is_interrupted = outcome.result.status == "interrupted"
    uploader = opened.uploader
    return SuiteOutcome(found, folder, uploader.status_message(), uploader.unsaved.message(), is_interrupted)


def _as_case(
    planned: PlannedComparison, name: str, folder: Path, number: int, cases: int, shares_budget: bool
) -> PlannedComparison:
    if planned.jobs[0].folder != folder:
        with contextlib.suppress(OSError):
            planned.jobs[0].folder.rmdir()
    a, b = (replace(job, folder=folder / str(number)) for job in planned.jobs)
    budget_s = planned.stopping.budget_s / (cases if shares_budget else 1)
    stopping = replace(planned.stopping, budget_s=budget_s, cases=cases)
    earlier = planned.earlier and f"{planned.earlier}/{number}"
    return replace(planned, jobs=(a, b), stopping=stopping, earlier=earlier, case=name)


def _add(found: Findings, name: str, outcome: AbOutcome) -> None:
    if not outcome.findings or outcome.result.status != "ok":
        _add_failure(found, name, outcome.result.error or outcome.result.status)
        return
    own = outcome.findings
    found.comparisons += [replace(each, case=name) for each in own.comparisons]
    found.contributions += [row | {"case": name} for row in own.contributions]
    found.notes += [f"{name}: {note}" for note in own.notes]
    found.caveats += [f"{name}: {note}" for note in own.caveats]


def _add_failure(found: Findings, name: str, error: str) -> None:
    reason = error.partition("\n")[0].rstrip(".")
    found.comparisons.append(Comparison("status", None, None, None, "incomparable", case=name, reason=reason))
