"""Find the user's own lines that cost most."""

from collections import defaultdict
from dataclasses import dataclass

from runner.benchmarks.script.parts import StackSample
from runner.benchmarks.script.places import row_of
from runner.benchmarks.script.sampling import Stay
from runner.result import Row
from runner.script_hooks.frames import HOOKS, Frame, is_own, own_frame

LEAST_SHARE, MOST_ROWS = 0.002, 50
CALLED_THROUGH = ("/torch/nn/modules/", "/torch/autograd/", "/torch/_tensor.py", "/torch/optim/", HOOKS)


@dataclass(frozen=True)
class Hotspot:
    """A line, with the share of the time that went to it and to the library code that it called."""

    frame: Frame
    part: str
    in_worker: bool
    is_plain_call: bool
    """Whether the time went to a layer, a loader or the backward pass, and not to work of the line's own."""
    share: float


def find(sampled: list[StackSample], loaders: list[Stay]) -> list[Hotspot]:
    """The wait for a loader's workers is passed on to the lines that they were busy with."""
    total = sum(each.seconds for each in sampled)
    busy = [
        (each.stack, each.end - each.start) for each in loaders if each.end > 0 and _is_fetching(each.stack)
    ]
    busy_s = sum(seconds for _, seconds in busy)
    seconds: dict[tuple[Frame, str, bool, bool], float] = defaultdict(float)
    waited_s, waiting_line = 0.0, None
    for each in sampled:
        line = _innermost(each.stack)
        if busy_s and each.part == "data" and _is_waiting(each.stack):
            waited_s, waiting_line = waited_s + each.seconds, line
        else:
            seconds[line, each.part, False, _is_plain_call(each.stack, line)] += each.seconds
    for stack, own_s in busy if waiting_line else ():
        start = next(at for at, frame in enumerate(stack) if frame.function == "_worker_loop")
        assert waiting_line
        seconds[own_frame(stack[start:]) or waiting_line, "data", True, False] += waited_s * own_s / busy_s
    found = [Hotspot(*key, share=value / total) for key, value in seconds.items() if value]
    return sorted(found, key=lambda each: -each.share)


def _is_waiting(stack: tuple[Frame, ...]) -> bool:
    return any(each.function.endswith("_get_data") and "/utils/data/" in each.file for each in stack)


def _is_fetching(stack: tuple[Frame, ...]) -> bool:
    return any(each.file.endswith("/utils/data/_utils/fetch.py") for each in stack)


def _innermost(stack: tuple[Frame, ...]) -> Frame:
    """A script that is installed as a package has no line that looks like the user's own."""
    outside = [each for each in stack if "/torch/" not in each.file and "-packages/" in each.file]
    return own_frame(stack) or (outside or stack)[-1]


def _is_plain_call(stack: tuple[Frame, ...], line: Frame) -> bool:
    if _is_fetching(stack):
        return True
    below = stack[len(stack) - stack[::-1].index(line) :]
    return any(path in each.file for each in below if not is_own(each.file) for path in CALLED_THROUGH)


def rows(hotspots: list[Hotspot]) -> list[Row]:
    shares: dict[tuple[Frame, str], float] = defaultdict(float)
    for each in hotspots:
        shares[each.frame, "data, in a worker" if each.in_worker else each.part] += each.share
    ranked = sorted(shares.items(), key=lambda item: -item[1])[:MOST_ROWS]
    return [
        row_of(frame) | {"part": part, "share": share}
        for (frame, part), share in ranked
        if share >= LEAST_SHARE
    ]
