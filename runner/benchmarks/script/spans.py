"""The timed calls of the profiled steps, with those of an evaluation told from those of training."""

import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from runner.script_hooks.frames import Frame, is_own

EVALUATION_NAME = re.compile(r"(^|_)(eval|evaluate|evaluation|val|validate|validation|test)($|_)")


@dataclass(frozen=True, eq=False)
class Call:
    """One place from which the script calls a loader, a module, `backward`, an optimizer or `torch.save`."""

    part: str
    stack: tuple[Frame, ...]
    model: int = 0
    """Identifies the module, if it has weights."""
    grad: bool = True
    training: bool = True
    source: int | None = None
    begins_epoch: bool = False


class TimeSpan(NamedTuple):
    """The time in one call, or between two if `call` is None."""

    call: Call | None
    part: str | None
    step: int
    start: float
    end: float
    """`start` and `end` are the host's."""
    seconds: float
    """On a GPU, the time that it took in the stream."""


def read(recorded: dict[str, Any], is_training: bool) -> list[TimeSpan]:
    calls = [Call(**each | {"stack": tuple(Frame(*f) for f in each["stack"])}) for each in recorded["calls"]]
    spans = [
        TimeSpan(*((calls[index], calls[index].part) if index >= 0 else (None, None)), *rest)
        for index, *rest in recorded["spans"]
    ]
    return _with_evaluations(spans) if is_training and spans else spans


def _with_evaluations(spans: list[TimeSpan]) -> list[TimeSpan]:
    evaluating = _evaluating_models(spans)
    evaluating |= _feeding(spans, evaluating)
    found, pending, is_inside = [], list[TimeSpan](), False
    for span in spans:
        if span.call is None:
            pending.append(span)
            continue
        was_inside, call = is_inside, span.call
        # A loss or a metric is in training mode all along.
        is_inside = call in evaluating or (
            was_inside and call.part == "forward" and not (call.model or call.grad)
        )
        found += [each._replace(part="evaluation") if was_inside and is_inside else each for each in pending]
        found.append(span._replace(part="evaluation") if is_inside else span)
        pending = []
    return found + pending


def _evaluating_models(spans: list[TimeSpan]) -> set[Call]:
    """A teacher runs without gradients too, but in every step, and rollouts are in training mode."""
    steps: dict[Call, set[int]] = defaultdict(set)
    for span in spans:
        if span.call and span.call.model:
            steps[span.call].add(span.step)
    calls = [
        each.call for each in spans if each.call and (each.call.model or each.part in ("backward", "data"))
    ]
    learning = {call for call, after in itertools.pairwise(calls) if after.part == "backward"}
    fed = {call for before, call in itertools.pairwise(calls) if before.part == "data"}
    trained = {call.model for call in steps if call.training and call.grad}

    def evaluates(call: Call) -> bool:
        is_occasional = 2 * len(steps[call]) <= spans[-1].step + 1
        if call.grad:
            return is_occasional and not call.training and call not in learning
        if not call.training:
            return is_occasional or call.model in trained
        is_named = any(is_own(each.file) and EVALUATION_NAME.search(each.function) for each in call.stack)
        return is_named or (is_occasional and call in fed)

    return set(filter(evaluates, steps))


def _feeding(spans: list[TimeSpan], evaluating: set[Call]) -> set[Call]:
    """Return the calls to loaders whose batches mostly go to an evaluation."""
    votes, waiting = Counter[Call](), list[Call]()
    for call in (each.call for each in spans if each.call):
        if call.part == "data":
            waiting = [each for each in waiting if each.source == call.source] + [call]
        elif call.model:
            votes.update(dict.fromkeys(waiting, 1 if call in evaluating else -1))
            waiting = []
    return {call for call, count in votes.items() if count > 0}


def steps_with(spans: Iterable[TimeSpan], part: str) -> list[int]:
    return sorted({each.step for each in spans if each.part == part})


def epoch_starts(spans: Iterable[TimeSpan]) -> list[int]:
    return sorted(
        {each.step for each in spans if each.part == "data" and each.call and each.call.begins_epoch}
    )


def period(steps: list[int]) -> int | None:
    """Return the number of steps from one of these to the next, if it is always the same."""
    distances = {second - first for first, second in itertools.pairwise(steps)}
    return distances.pop() if len(distances) == 1 else None


def whole_period(spans: list[TimeSpan], steps: int, epoch: int | None) -> int | None:
    """Return the number of steps after which evaluations, checkpoints and epochs all repeat, if any do."""
    events = steps_with(spans, "evaluation"), steps_with(spans, "saving"), epoch_starts(spans)
    periods = list(filter(None, map(period, events)))
    periods += [epoch] if epoch and epoch <= steps and len(events[2]) == 1 else []
    if not periods:
        return None
    return math.lcm(*periods) if math.lcm(*periods) <= steps else max(periods)
