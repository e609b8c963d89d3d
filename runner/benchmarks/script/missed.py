"""Say how much of a full run the timed steps cover, and what they may have missed."""

from collections.abc import Iterator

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
    epoch = batches.steps_per_epoch(timed.draws, timed.script.facts)
    if epoch:
        section.metrics |= {"script/epoch_steps": epoch, "script/epoch_share": steps / epoch}
    if period:
        section.metrics["script/period_steps"] = period
    sentences = [_extent(timed, epoch, period)]
    if timed.script.facts["step"] != "forward":
        sentences += _events(timed, profiled, bool(period)) if profiled else []
    section.notes.append(" ".join(sentences))
    return section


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


def _events(timed: TimedSteps, profiled: list[TimeSpan], is_whole: bool) -> Iterator[str]:
    if timed.tail_seconds is not None:
        return
    absent = [part for part in NOUNS if not spans.steps_with(profiled, part)]
    if absent:
        which = " and no ".join(NOUNS[part] for part in absent)
        yield f"No {which} came, so the figures lack any that a full run has: {REMEDY} to reach one."
    if "evaluation" in absent:
        yield from _unused_loaders(timed, profiled)
    for part, noun in NOUNS.items():
        steps = spans.steps_with(profiled, part)
        ends_epochs = is_whole and steps == spans.epoch_starts(profiled)
        if len(steps) == 1 and not ends_epochs:
            seconds = sum(each.seconds for each in profiled if each.part == part)
            yield (
                f"Only one {noun} came, of {seconds:.3g} s, after {counted(steps[0], 'timed step')}. "
                f"Its share of a full run depends on how often it comes: {REMEDY} to see."
            )


def _unused_loaders(timed: TimedSteps, profiled: list[TimeSpan]) -> Iterator[str]:
    drawn = {each.call.source for each in profiled if each.call}
    drawn |= {int(number) for draw in timed.draws for number in draw}
    inference = sum(each.seconds for each in profiled if each.part in ("data", "forward"))
    inference_share = inference / sum(each.seconds for each in profiled)
    own = (batches.training_loader(timed.draws, timed.script.facts) or {}).get("samples")
    for number, loader in enumerate(timed.script.facts["loaders"]):
        if loader["samples"] and number not in drawn:
            size = counted(loader["samples"], "sample")
            text = f"The loader{at(loader['line'])}, with {size}, was not reached."
            share = own and inference_share * loader["samples"] / own
            yield f"{text} An evaluation on it would add about {share:.0%} to an epoch." if share else text
