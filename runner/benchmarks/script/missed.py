"""Say how much of a full run the timed steps cover, and what they may have missed."""

import statistics
from collections.abc import Iterator
from typing import Any

from runner.benchmarks.script import batches, spans
from runner.benchmarks.script.places import at
from runner.benchmarks.script.spans import TimeSpan
from runner.benchmarks.script.timing import TimedSteps
from runner.formats import counted, duration
from runner.result import Section

NOTABLE_TAIL = 0.02
NOUNS = {"evaluation": "evaluation", "saving": "checkpoint"}
REMEDY = "raise budget_s or benchmark.min_steps"


def describe(timed: TimedSteps, profiled: list[TimeSpan] | None, period: int | None) -> Section:
    """`timed` and `profiled` are whole, and the figures are of as many whole periods as they have."""
    section, steps = Section(), len(timed.seconds)
    loader = batches.training_loader(timed.draws, timed.script.facts)
    epoch = _epoch_steps(timed, loader)
    if epoch:
        section.metrics["script/epoch_share"] = steps / epoch
    if period:
        section.metrics["script/period_steps"] = period
    sentences = [_extent(timed, epoch, period)]
    if timed.script.facts["step"] != "forward":
        sentences += _events(timed, profiled, epoch) if profiled else []
    section.notes.append(" ".join(sentences))
    return section


def _epoch_steps(timed: TimedSteps, loader: dict[str, Any] | None) -> float | None:
    per_step = batches.batches_per_step(timed.draws)
    return loader["batches"] / per_step if loader and loader["batches"] and per_step else None


def _extent(timed: TimedSteps, epoch: float | None, period: int | None) -> str:
    steps, total = len(timed.seconds), sum(timed.seconds)
    text = f"Runner left out {counted(len(timed.script.warmup) + 1, 'step')} as warm-up, and timed {steps:,}"
    if epoch and steps < epoch:
        text += f", which is {steps / epoch:.1%} of an epoch of about {duration(total / steps * epoch)}"
    elif epoch:
        text += f", which is {steps / epoch:.3g} epochs"
    if timed.tail_seconds is None:
        text += "."
    elif timed.tail_seconds > NOTABLE_TAIL * total:
        text += (
            f", up to the script's end. The {timed.tail_seconds:.3g} s after its last step are in no figure."
        )
    else:
        text += ", up to the script's end."
    if period and steps % period:
        whole = steps - steps % period
        text += f" Its work repeats every {period:,} steps, so the figures are of the first {whole:,}."
    return text


def _events(timed: TimedSteps, profiled: list[TimeSpan], epoch: float | None) -> Iterator[str]:
    if timed.tail_seconds is not None:
        return
    absent = [part for part in NOUNS if not spans.steps_with(profiled, part)]
    if absent:
        which = " and no ".join(NOUNS[part] for part in absent)
        yield f"No {which} came, so the figures lack any that a full run has: {REMEDY} to reach one."
    if "evaluation" in absent:
        yield from _unused_loaders(timed, profiled, epoch)
    for part, noun in NOUNS.items():
        if len(steps := spans.steps_with(profiled, part)) == 1:
            seconds = sum(each.seconds for each in profiled if each.part == part)
            yield (
                f"Only one {noun} came, of {seconds:.3g} s, after {counted(steps[0], 'timed step')}. "
                f"Its share of a full run depends on how often it comes: {REMEDY} to see."
            )


def _unused_loaders(timed: TimedSteps, profiled: list[TimeSpan], epoch: float | None) -> Iterator[str]:
    drawn = {each.call.source for each in profiled if each.call}
    drawn |= {int(number) for draw in timed.draws for number in draw}
    batch_s = statistics.fmean(timed.seconds) * sum(
        e.seconds for e in profiled if e.part in ("data", "forward")
    )
    batch_s /= sum(each.seconds for each in profiled)
    for number, loader in enumerate(timed.script.facts["loaders"]):
        if loader["batches"] and number not in drawn:
            text = f"The loader{at(loader['line'])} has {loader['batches']:,} batches that were not reached."
            if epoch:
                share = loader["batches"] * batch_s / (epoch * statistics.fmean(timed.seconds))
                text += f" If they run once an epoch, they add about {share:.0%} to its time."
            yield text
