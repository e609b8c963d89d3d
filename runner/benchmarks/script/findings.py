"""Turn a profile into findings, each with the change to make, in order of the time that it could win."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from runner.benchmarks.script import spans
from runner.benchmarks.script.hotspots import Hotspot
from runner.benchmarks.script.places import at, place_of
from runner.benchmarks.script.spans import TimeSpan
from runner.formats import counted
from runner.result import Row
from runner.runtime.hardware.host import usable_cores
from runner.script_hooks.frames import Frame, own_frame

LEAST_SHARE = 0.04
LEAST_SHARE_IN_MODEL = 0.10
"""A line of the model has to take more to stand out, since some of it is the arithmetic itself."""
OWN_WORK = {
    "data": (
        "makes the input",
        "Prepare that once, before training, or move it to a DataLoader with workers.",
    ),
    "other": ("is outside the model", "Do that less often, or not at all."),
    "forward": (
        "is in the forward pass",
        "If it loops or leaves torch, write it as tensor operations. Else try compile=true.",
    ),
    "backward": ("is in the backward pass", "If it loops or leaves torch, write it as tensor operations."),
}


class ScriptFinding(NamedTuple):
    """`share` is the most time that the change could win, or None if that has not been measured."""

    share: float | None
    finding: str
    change: str
    frame: Frame | None = None


@dataclass(frozen=True)
class Profile:
    """All that the findings follow from."""

    shares: dict[str, float]
    hotspots: list[Hotspot]
    spans: list[TimeSpan]
    facts: dict[str, Any]
    loader: dict[str, Any] | None
    gpu_idle_share: float | None
    waits: dict[Frame, float]

    def share_of(self, chosen: list[TimeSpan]) -> float:
        return sum(each.seconds for each in chosen) / sum(each.seconds for each in self.spans)

    def top(self, part: str) -> Frame | None:
        return next((each.frame for each in self.hotspots if each.part == part), None)


def rows(profile: Profile) -> list[Row]:
    measured = [
        *_loader(profile),
        *_periodic(profile),
        *_optimizer(profile),
        *_own_lines(profile),
        *_gpu(profile),
    ]
    ranked = sorted(
        (each for each in measured if (each.share or 0) >= LEAST_SHARE), key=lambda each: -(each.share or 0)
    )
    return [
        {"share": each.share, "finding": each.finding, "change": each.change, "place": place_of(each.frame)}
        for each in (*ranked, *_unmeasured(profile))
    ]


def _named(frame: Frame | None) -> str:
    if not frame:
        return "library code"
    return f"the line{at(frame)}" if frame.function == "<module>" else f"{frame.function}{at(frame)}"


def _loader(profile: Profile) -> Iterator[ScriptFinding]:
    if not (loader := profile.loader):
        return
    waits = [each for each in profile.spans if each.part == "data"]
    where, workers = at(loader["line"]), loader["workers"]
    if workers and not loader["persistent_workers"]:
        starts = [index for index, each in enumerate(waits) if each.call and each.call.begins_epoch]
        # An epoch's turn is the call that ends the last one, the start itself, and the first batch.
        restarts = [each for start in starts for each in waits[max(start - 1, 0) : start + 2]]
        waits = list(set(waits) - set(restarts))
        share = profile.share_of(restarts)
        text = f"Starting and stopping the loader's workers for each epoch takes {share:.0%} of the time."
        yield ScriptFinding(share, text, f"Pass persistent_workers=True{where}.", loader["line"])
    share = profile.share_of(waits)
    in_loader = (
        each for each in profile.hotspots if each.part == "data" and (each.in_worker or each.is_plain_call)
    )
    line = next((each.frame for each in in_loader), None)
    loop = {
        (frame.file, frame.line) for call in {each.call for each in waits} if call for frame in call.stack
    }
    is_library = not line or (line.file, line.line) in loop
    cause = "in the dataset's library code" if is_library else f"for {_named(line)}"
    text = f"Waiting for data from the loader takes {share:.0%} of the time, most of all {cause}."
    more = max(min(usable_cores(), 8), 2 * workers, 2)
    change = f"Make that cheaper, or pass num_workers={more}{where}. It has {workers}."
    yield ScriptFinding(share, text, "Make that cheaper." if loader["is_iterable"] else change, line)


def _periodic(profile: Profile) -> Iterator[ScriptFinding]:
    changes = {"evaluation": "Evaluate less often, or on fewer batches.", "saving": "Save less often."}
    for part, change in changes.items():
        calls = [each.call for each in profile.spans if each.part == part and each.call]
        models = [each for each in calls if each.model]
        line = own_frame((models or calls)[0].stack) if calls else profile.top(part)
        every = spans.period(spans.steps_with(profile.spans, part))
        often = "" if not every else ", in every step" if every == 1 else f", every {every:,} steps"
        if any(each.grad for each in models):
            change = f"Put it under torch.no_grad(). {change}"
        text = f"{part.capitalize()} takes {profile.shares[part]:.0%} of the time, in {_named(line)}{often}."
        yield ScriptFinding(profile.shares[part], text, change, line)


def _optimizer(profile: Profile) -> Iterator[ScriptFinding]:
    share, line = profile.shares["optimizer"], profile.top("optimizer")
    text = f"The optimizer takes {share:.0%} of the time, most of all in {_named(line)}."
    if slow := next(
        (each for each in profile.facts["optimizers"] if each["can_fuse"] and not each["is_fused"]), None
    ):
        yield ScriptFinding(share, text, f"Pass fused=True to {slow['name']}{at(slow['line'])}.", line)
    elif share > 2 * LEAST_SHARE_IN_MODEL:
        yield ScriptFinding(
            share, text, "Use a fused optimizer, or update less often, on larger batches.", line
        )


def _own_lines(profile: Profile) -> Iterator[ScriptFinding]:
    """A function that the training loop calls counts as a whole, and the loop itself line by line."""
    calls = {each.call for each in profile.spans if each.call and each.part in ("forward", "backward")}
    loop = {(frame.file, frame.function) for call in calls for frame in call.stack}
    groups: dict[tuple[Any, ...], list[Hotspot]] = defaultdict(list)
    for each in profile.hotspots:
        if each.part in OWN_WORK and not each.in_worker and (each.part == "other" or not each.is_plain_call):
            function = each.frame.file, each.frame.function.rpartition(".")[2]
            is_by_line = function in loop or function[1] == "forward"
            groups[each.part, *function, each.frame.line if is_by_line else None].append(each)
    for (part, *_), group in groups.items():
        # On a GPU these are shares of the host's time, most of which it may spend ahead of the GPU.
        share, line = min(sum(each.share for each in group), profile.shares[part]), group[0].frame
        if share >= (LEAST_SHARE if part in ("data", "other") else LEAST_SHARE_IN_MODEL):
            role, change = OWN_WORK[part]
            name = _named(line)
            text = f"{name.replace('the line', 'The line', 1)} {role}, and takes {share:.0%} of the time."
            yield ScriptFinding(share, text, change, line)


def _gpu(profile: Profile) -> Iterator[ScriptFinding]:
    if profile.gpu_idle_share is None:
        return
    share = profile.gpu_idle_share - sum(profile.shares[part] for part in ("data", "saving", "other"))
    text = f"The GPU waits for the host to launch its kernels for {share:.0%} of the time."
    change = "Raise the batch size, or try compile=reduce-overhead."
    if line := max(profile.waits, key=lambda each: profile.waits[each], default=None):
        change = f"Keep the host from waiting for the GPU in {_named(line)}, so that it runs ahead. {change}"
    yield ScriptFinding(share, text, change, line)


def _unmeasured(profile: Profile) -> Iterator[ScriptFinding]:
    facts, compiler = profile.facts, profile.facts["compiler"]
    if facts["detects_anomalies"]:
        text = "Autograd's anomaly detection is on, which slows every operator."
        yield ScriptFinding(None, text, "Remove set_detect_anomaly.")
    if breaks := compiler["graph_breaks"]:
        text = f"torch.compile has {counted(len(breaks), 'graph break')}, the first{at(breaks[0][0])}."
        yield ScriptFinding(None, text, "Move that out of the compiled code.", breaks[0][0])
    if again := compiler["recompilations"]:
        text = f"torch.compile has compiled again {counted(len(again), 'time')}, first{at(again[0][0])}."
        yield ScriptFinding(
            None, text, "Keep shapes and Python values the same from step to step.", again[0][0]
        )
    passes = profile.shares["forward"] + profile.shares["backward"]
    if passes > 0.5:
        text = f"The model's passes take {passes:.0%} of the time."
        yield ScriptFinding(
            None, text, "To try precision, channels_last, compile and more, run `tune` on the script."
        )
