"""Turn the pairs that `ab` measured into verdicts, with what a reader must know about them."""

from dataclasses import replace

from runner.analysis import common_images, unranked
from runner.analysis.compare import accuracies, explain, watched
from runner.analysis.compare.findings import Findings
from runner.analysis.compare.timings import batch_remark, describe_work, mismatch
from runner.analysis.compare.verdicts import ALPHA
from runner.config.plan import Job
from runner.kinds.common.catalogue import declared, names
from runner.kinds.script import STEP_RATE
from runner.result import Result, RunWarning, accuracy, quality
from runner.result.comparison import Comparison
from runner.result.metric import Use
from runner.result.warning_codes import NOISE_WARNINGS
from runner.workflows.ab import code
from runner.workflows.ab.pairs import PairRunner
from runner.workflows.ab.series import Series
from runner.workflows.ab.stopping import REPORTED_ALPHA
from runner.workflows.assemble import assemble, now


def of_series(
    pair_runner: PairRunner, series: Series, side_names: tuple[str, str], cases: int = 1
) -> tuple[Findings, list[Result]]:
    """Return the findings, and each side as a result, from which the caller can read hardware and model."""
    sides = [
        assemble(job, None, now(), [pair.reports[side] for pair in series.pairs])
        for side, job in enumerate(pair_runner.jobs)
    ]
    judged, caveats = series.judged(pair_runner.asked), list(series.caveats)
    found = Findings(*side_names, [], explain.differences(*sides), notes=[*series.notes, *code.notes(sides)])
    for metric in judged:
        comparison = _compare(metric, series, sides, REPORTED_ALPHA / (cases * len(judged)))
        first, second = (describe_work(metric, side) for side in sides)
        if reason := why_incomparable(metric, pair_runner.jobs, sides):
            comparison = replace(comparison, verdict="incomparable", reason=reason)
        elif reason := mismatch(first.subject, second.subject):
            caveats.append(f"A and B do different work: {reason}.")
        found.comparisons.append(
            replace(comparison, remark=comparison.remark or batch_remark(metric, *sides))
        )
    caveats += watched.notes(_compare(metric, series, sides, ALPHA) for metric in watched.unasked(judged))
    if not found.comparisons:
        found.comparisons.append(
            Comparison(
                "status",
                None,
                None,
                None,
                "incomparable",
                reason=_why_no_figure(sides) or "they share no timing",
            )
        )
    found.contributions = explain.contributions(
        sides[0], sides[1], backward=any(declared(metric).of_backward_pass for metric in judged)
    )
    caveats += script_notes(series) if sides[0].kind == "script" else []
    caveats += _conversion_notes(sides) + watched.quality_notes(sides[0], sides[1])
    found.caveats = list(dict.fromkeys(caveats))
    found.notes += found.caveats
    return found, sides


def why_incomparable(metric: str, jobs: tuple[Job, Job], sides: list[Result]) -> str:
    first, second = (describe_work(metric, side) for side in sides)
    other_work = mismatch(first.scope, second.scope) or unranked.why_scripts_differ(sides)
    if (
        reason := code.why_not_compared(jobs, sides)
        or (declared(metric).allows_for_drift and _why_no_figure(sides))
        or other_work
    ):
        return reason
    if unranked.has_other_inputs(sides):
        return mismatch(first.subject, second.subject) or "the values of an input differ"
    return ""


def _why_no_figure(sides: list[Result]) -> str:
    """One run without it is enough, since leaving that run out would flatter its side."""
    reasons = zip("AB", map(unranked.why_no_figure, sides), strict=True)
    return "; ".join(f"for {name}, {reason}" for name, reason in reasons if reason)


def with_warnings(found: Findings, sides: list[Result]) -> Findings:
    """Return the findings as they are printed, with the sides' warnings among the notes."""
    warned = [f"{each.message} {each.remedy}" for each in warnings_of(sides)]
    return replace(found, notes=[*found.notes, *warned])


def warnings_of(sides: list[Result]) -> list[RunWarning]:
    """Return the sides' warnings, each once. Pairing allows for noise, so those on it are left out."""
    a, b = ([each for each in side.warnings if each.code not in NOISE_WARNINGS] for side in sides)
    named = (("A and B" if each in a and each in b else "A" if each in a else "B", each) for each in a + b)
    return [replace(each, message=f"{name}: {each.message}") for name, each in dict.fromkeys(named)]


def script_notes(series: Series) -> list[str]:
    blocks = [pair.blocks[STEP_RATE][0] for pair in series.counted if STEP_RATE in pair.blocks]
    if (steps := min((sum(each.steps) for each in blocks), default=1)) == 1:  # Whole runs alternated.
        return []
    return [
        f"This holds for the scripts' first {steps:,} steps after the warm-up. "
        "To include an evaluation or a checkpoint that comes later, raise benchmark.min_steps."
    ]


def _conversion_notes(sides: list[Result]) -> list[str]:
    """Say how far an exported or quantized side is from the original, and how the accuracies compare."""
    notes = [
        f"{name}'s output error is {side.metrics['engine/output_error']:.2g}."
        for name, side in zip("AB", sides, strict=True)
        if "engine/output_error" in side.metrics and quality.KL not in side.metrics
    ]
    for metric in names(Use.ACCURACY) if notes else []:
        if all(metric in side.metrics for side in sides) and (
            both := common_images.accuracies(sides, metric)
        ):
            a, b = both
            notes.append(
                f"{declared(metric).label} is {a.value:.4f} for A and {b.value:.4f} for B, on {a.amount}."
            )
    return [" ".join(notes)] if notes else []


def _compare(metric: str, series: Series, sides: list[Result], alpha: float) -> Comparison:
    if metric in accuracy.METRICS:
        return accuracies.compare(metric, sides[0], sides[1], alpha)
    missing = Comparison(metric, None, None, None, "incomparable", reason="a side does not measure it")
    return series.comparison(metric, alpha) or missing
