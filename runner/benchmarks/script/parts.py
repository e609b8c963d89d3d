"""Divide the profiled steps' time into data, forward, backward, optimizer, evaluation, saving and the rest.

The calls have been timed. The time between them is divided in proportion to the samples that fell there.
"""

import bisect
import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from runner.benchmarks.script import source_lines
from runner.benchmarks.script.sampling import Stay
from runner.benchmarks.script.spans import TimeSpan
from runner.kinds.script import PARTS
from runner.script_hooks.frames import HOOKS, Frame, own_frame

TIMED_BY = {
    "call_module": "forward",
    "backward": "backward",
    "next_batch": "data",
    "begin_epoch": "data",
    "save": "saving",
    "work_on_gradients": "optimizer",
}
"""The hooks that time a call, by their functions' names."""
SAVING = ("save_file", "save_pretrained", "save_checkpoint", "_save_checkpoint", "save_state")
LIBRARY_PARTS = {
    "/torch/optim/": "optimizer",
    "/torch/nn/utils/clip_grad": "optimizer",
    "/torch/amp/grad_scaler": "optimizer",
    "/torch/autograd/__init__": "backward",
    "/torch/utils/data/": "data",
    "/torch/nn/functional": "forward",
}
Lines = tuple[tuple[str, int], ...]


class StackSample(NamedTuple):
    """Some of the main thread's time, with the part that it belongs to."""

    stack: tuple[Frame, ...]
    seconds: float
    part: str
    is_timed: bool
    """Whether the timers have given this time to a part already."""


def samples(stays: list[Stay], spans: list[TimeSpan]) -> list[StackSample]:
    """Return the time that each stack spent in each of these spans."""
    starts, ends = [each.start for each in spans], [each.end for each in spans]
    training = [call for call in {each.call for each in spans if each.part != "evaluation"} if call]
    stacks = {part: [call.stack for call in training if call.part == part] for part in PARTS}
    by_line = source_lines.classify(stacks["forward"], stacks["backward"])
    evaluations = set(
        _evaluation_entries(spans, [*stacks["forward"], *stacks["backward"], *stacks["optimizer"]])
    )
    evaluating_steps = {each.step for each in spans if each.part == "evaluation"}
    saving_steps = {each.step for each in spans if each.part == "saving"}
    found = []
    for stay in stays:
        timed = _timed_part(stay.stack)
        untimed = functools.cache(functools.partial(_untimed_part, stay.stack, by_line))
        has_entry = not evaluations.isdisjoint(_with_callers(_lines(stay.stack)))
        # py-spy joins equal samples, so one stay can last over many spans and the gaps between them.
        for span in spans[bisect.bisect_right(ends, stay.start) : bisect.bisect_left(starts, stay.end)]:
            part = timed or untimed(span.step in saving_steps)
            is_entered = has_entry and span.step in evaluating_steps
            if part != "saving" and (span.part == "evaluation" or is_entered):
                part = "evaluation"
            seconds = min(stay.end, span.end) - max(stay.start, span.start)
            found.append(StackSample(stay.stack, seconds, part, bool(timed) or span.part == "evaluation"))
    return found


def _lines(stack: tuple[Frame, ...]) -> Lines:
    """py-spy names functions in another way than Python's frames do."""
    return tuple((each.file, each.line) for each in stack if not each.file.startswith((HOOKS, "<")))


def _with_callers(lines: Lines) -> list[Lines]:
    return list(itertools.pairwise([("", 0), *lines]))


def _evaluation_entries(spans: list[TimeSpan], training: list[tuple[Frame, ...]]) -> Iterator[Lines]:
    """Yield the first line of each evaluation's stack that training lacks, with the line that calls it."""
    known = {pair for stack in training for pair in _with_callers(_lines(stack))}
    for call in {each.call for each in spans if each.part == "evaluation" and each.call}:
        yield from [pair for pair in _with_callers(_lines(call.stack)) if pair not in known][:1]


def _timed_part(stack: tuple[Frame, ...]) -> str | None:
    in_update = False
    for frame in stack:
        name = frame.function.rpartition(".")[2]
        if frame.file.startswith(HOOKS) and name in TIMED_BY:
            return TIMED_BY[name]
        if frame.file.endswith("/torch/optim/optimizer.py") and name == "wrapper":
            in_update = True
        elif frame.file.startswith(HOOKS) and name == "call_closure":
            in_update = False
    return "optimizer" if in_update else None


def _untimed_part(stack: tuple[Frame, ...], by_line: dict[source_lines.Line, str], is_saving: bool) -> str:
    closures = [at for at, each in enumerate(stack) if each.function.endswith("call_closure")]
    frames = stack[closures[-1] :] if closures else stack
    names = [each.function.rpartition(".")[2] for each in frames]
    if any(name in SAVING or (is_saving and name == "state_dict") for name in names):
        return "saving"
    if "forward" in names:  # The script calls it directly.
        return "forward"
    for frame, callee in reversed(list(zip(frames, [*names[1:], ""], strict=True))):
        if part := by_line.get((frame.file, frame.line, callee)) or by_line.get((frame.file, frame.line, "")):
            return part
    return next(
        (part for each in frames for path, part in LIBRARY_PARTS.items() if path in each.file), "other"
    )


def shares(
    spans: list[TimeSpan], sampled: list[StackSample], waits: Collection[tuple[str, int]]
) -> dict[str, float]:
    """`waits` are the lines at which the host waits for the GPU to finish earlier calls."""
    seconds: dict[str | None, float] = defaultdict(float)
    for span in spans:
        seconds[span.part] += span.seconds
    between, total = Counter[str](), sum(seconds.values())
    for each in sampled:
        line = own_frame(each.stack)
        if not (each.is_timed or (line and (line.file, line.line) in waits)):
            between[each.part] += each.seconds  # type: ignore[assignment]
    between = between if between.total() else Counter(other=1)
    return {part: (seconds[part] + seconds[None] * between[part] / between.total()) / total for part in PARTS}
