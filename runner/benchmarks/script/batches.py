"""Find the loader that feeds the steps, and count their samples."""

import itertools
import math
import statistics
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from runner.spec.script import ScriptSpec

Draw = dict[str, list[float]]
"""For one step, by the loader's number: the samples in each batch, other than those of an evaluation."""
Draws = Sequence[Draw]


def _steps_by_loader(draws: Draws) -> dict[str, list[int]]:
    """Leave out a loader that serves a few steps now and then, in the midst of another's."""
    steps: dict[str, list[int]] = defaultdict(list)
    for step, draw in enumerate(draws):
        for loader in draw:
            steps[loader].append(step)
    most = max(steps.values(), key=len, default=[])
    return {
        loader: own
        for loader, own in steps.items()
        if own is most or not (2 * len(own) <= len(most) and set(own) <= set(most[1:-1]))
    }


def training_loader(draws: Draws, facts: dict[str, Any]) -> dict[str, Any] | None:
    """Return the loader that feeds most steps."""
    steps = _steps_by_loader(draws)
    return facts["loaders"][int(max(steps, key=lambda loader: len(steps[loader])))] if steps else None


def _batches(draws: Draws) -> list[float] | None:
    """Return the samples in each batch, or None unless one loader at a time feeds the steps all along."""
    steps = _steps_by_loader(draws)
    fed = sorted({step for own in steps.values() for step in own})
    if not fed or sum(map(len, steps.values())) - len(fed) >= len(steps):
        return None
    gaps = [second - first for first, second in itertools.pairwise([-1, *fed, len(draws)])]
    if max(gaps) > 2 * statistics.median_low(gaps):  # As when `itertools.cycle` repeats batches itself.
        return None
    return [size for draw in draws for loader in steps for size in draw.get(loader, ())]


def batches_per_step(draws: Draws) -> float | None:
    return len(sizes) / len(draws) if (sizes := _batches(draws)) else None


def steps_per_epoch(draws: Draws, facts: dict[str, Any]) -> int | None:
    """A library that reads a batch ahead blurs the batches in a step, so they are rounded."""
    loader, per_step = training_loader(draws, facts), batches_per_step(draws)
    if not (loader and loader["batches"] and per_step):
        return None
    if per_step < 1:
        return loader["batches"] * round(1 / per_step)
    return math.ceil(loader["batches"] / round(per_step))


def samples_per_step(draws: Draws, facts: dict[str, Any], settings: ScriptSpec) -> float | None:
    """Return the mean over all ranks, or None if the loaders do not say it."""
    if settings.samples_per_step:
        return settings.samples_per_step
    sizes, loader = _batches(draws), training_loader(draws, facts)
    if not (sizes and loader) or math.isnan(sum(sizes)):
        return None
    if max(sizes) == 1 and (input_rows(facts) or 1) > 1:  # Each item may be a whole batch.
        return None
    replicas = loader["replicas"] if facts["world_size"] > 1 else 1
    return replicas and replicas * sum(sizes) / len(draws)


def step_size(facts: dict[str, Any], settings: ScriptSpec) -> str | None:
    """Describe what makes one step more work than another, if that is the same in all the first steps."""
    if settings.samples_per_step:
        return f"{settings.samples_per_step:g} samples"
    passes = max(round(facts["backward_passes"]), 1) if len(facts["optimizers"]) < 2 else 1
    return f"{passes * facts['world_size']} x {rows}" if (rows := input_rows(facts)) else None


def input_rows(facts: dict[str, Any]) -> int | None:
    """Return the length of the first axis of the largest model's input, if it is steady."""
    if not (models := [each for each in facts["models"] if each["shapes"] and each["shapes"][0]]):
        return None
    sizes = [shape[0] for shape in max(models, key=lambda each: each["weights"])["shapes"] if shape]
    is_steady = (
        statistics.median_high(sizes) == max(sizes) and len(set(sizes)) < 3
    )  # An epoch's last differs.
    return max(sizes) if is_steady else None
