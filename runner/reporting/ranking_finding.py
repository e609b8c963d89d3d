"""What one ranking of a sweep shows, in sentences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from runner.analysis import common_images
from runner.analysis.compare.timings import describe_work
from runner.analysis.ranking import Ranking
from runner.formats import cell, listed, number
from runner.kinds.common.catalogue import declared, names
from runner.reporting.causes import each_cause_once
from runner.reporting.heading import input_text
from runner.result import Result, accuracy, quality
from runner.result.metric import Use


def text(found: Ranking, results: Sequence[Result]) -> str:
    """Name the fastest job or jobs with the gain and its cost, what differs, and the most accurate job."""
    by_id = {result.id: result for result in results}
    jobs = [by_id[job.id] for job in found.by_speed()]
    is_whole = len(jobs) == sum(found.metric in result.metrics for result in results)
    sentences = [
        _fastest(found, by_id, is_whole),
        *different_work(found.metric, jobs),
        *_output_errors(jobs),
    ]
    if found.metric.startswith("test/"):
        sentences += _most_accurate(jobs)
    return " ".join(sentences)


def caveats(found: Ranking, results: Sequence[Result]) -> list[str]:
    """Return what must go with the finding where it stands apart from the sweep's table and warnings."""
    if not found.has_speeds:
        return []
    best = next(result for result in results if result.id == found.by_speed()[0].id)
    warnings = each_cause_once(w for w in best.warnings if w.phase in ("", found.metric.partition("/")[0]))
    said = [f"Warning for {best.name}: {each.message} {each.remedy}" for each in warnings]
    return [*([] if found.paired else [found.method]), *found.notes, *said]


def _fastest(found: Ranking, by_id: dict[str, Result], is_whole: bool) -> str:
    first, (best, second) = found.jobs[0], found.by_speed()[:2]
    models = {by_id[job.id].model.get("name") for job in found.jobs}
    what = declared(found.metric).label
    if len(models) == 1 and (model := models.pop()):
        what = f"{what} of {model}"
    if not found.has_speeds:
        return (
            f"In {what}, no job is named the fastest, because other work took the CPU from some, and they "
            "were not paired. Run the sweep again when the machine is quiet."
        )
    if len(found.fastest) == len(found.jobs):
        if is_whole:
            return f"In {what}, the {len(found.jobs)} jobs cannot be told apart."
        return f"In {what}, these cannot be told apart: {listed(found.fastest)}."
    if len(found.fastest) == 1:
        opening, subject = f"Fastest in {what}: {best.name}.", "It"
    else:
        opening, subject = (
            f"Fastest in {what}, and too close to tell apart: {listed(found.fastest)}.",
            best.name,
        )
    if first.name in found.fastest or found.baseline:
        other = next((job for job in found.by_speed() if job.name not in found.fastest_names), second)
        gain = f"{subject} runs at {best.speed / other.speed:.2f}x the speed of the next, {other.name}"
    else:
        other, interval = first, f"95% confidence interval {best.low:.2f} to {best.high:.2f}"
        gain = f"{subject} runs at {best.speed:.2f}x the speed of the first job, {first.name} ({interval})"
    costs = " and ".join(_costs(found.metric.partition("/")[0], by_id[best.id], by_id[other.id]))
    return f"{opening} {gain}, with {costs}." if costs else f"{opening} {gain}."


def _costs(phase: str, best: Result, other: Result) -> Iterator[str]:
    for name in names(Use.ACCURACY):
        if phase == "test" and name in best.metrics and name in other.metrics:
            label, common = declared(name).label, common_images.accuracies([best, other], name)
            if not common:
                yield f"an {label} that cannot be compared"
                continue
            images = f" on {common[0].amount}" if common[0].cut else ""
            yield f"{label} {common[0].value:.3f} against {common[1].value:.3f}{images}"
    if (drop := best.metrics.get(accuracy.DROP)) is not None:
        yield f"{drop:.3f} of accuracy lost to int8 on {best.metrics['engine/accuracy_samples']:,.0f} samples"
    if (divergence := best.metrics.get(quality.KL)) is not None:
        yield f"a KL divergence of {number(divergence)} from fp32"
    mine, theirs = (result.metrics.get(f"{phase}/peak_memory_mb") for result in (best, other))
    if mine and theirs:
        yield f"a peak memory of {number(mine)} MB against {number(theirs)} MB"


def different_work(metric: str, jobs: Sequence[Result]) -> Iterator[str]:
    """Yield a sentence for each way in which the jobs' work differs, with a job for each value."""
    by_aspect: dict[str, dict[str, str]] = defaultdict(dict)
    for job in jobs:
        for aspect, value in describe_work(metric, job).aspects.items():
            if value is not None and aspect != "set of cases":
                if aspect == "input size" and value in (job.model.get("inputs"), job.model.get("input_size")):
                    shown = input_text(job.model)
                else:
                    shown = f"{value:,.0f}" if type(value) is float else cell("", value)
                by_aspect[aspect].setdefault(shown, job.name)
    if len(models := by_aspect.pop("model", {})) > 1:
        by_aspect.pop("number of parameters", None)
        yield f"The models differ: {listed(list(models))}."
    for aspect, values in by_aspect.items():
        if len(values) > 1:
            yield f"The {aspect} differs: {listed([f'{value} in {name}' for value, name in values.items()])}."


def _output_errors(jobs: Sequence[Result]) -> list[str]:
    errors = [
        f"{job.metrics['engine/output_error']:.2g} in {job.name}"
        for job in jobs
        if job.config.get("quantize") and "engine/output_error" in job.metrics and job.kind != "generate"
    ]
    return [f"int8's output error, as a relative distance from fp32: {listed(errors)}."] if errors else []


def _most_accurate(jobs: Sequence[Result]) -> Iterator[str]:
    for name in names(Use.ACCURACY):
        scored = [job for job in jobs if name in job.metrics]
        common = common_images.accuracies(scored, name) if len(scored) > 1 else None
        if common and len({each.value for each in common}) > 1:
            top = max(common, key=lambda each: each.value)
            best = [job.name for job, each in zip(scored, common, strict=True) if each.value == top.value]
            score = f"{declared(name).label} {top.value:.3f} on {top.amount}"
            yield f"Most accurate, with {score}: {listed(best)}."
