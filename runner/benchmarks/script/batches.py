"""Tell the training loader from the others, and count the samples of the steps."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from typing import Any

from runner.spec.script import ScriptSpec

Draws = Sequence[dict[str, Any]]
"""For each step, the samples that came from each source of batches."""


def step_sources(draws: Draws) -> set[str]:
    """Return the sources that most steps draw from. A validation loader serves only a few."""
    counts = Counter(source for step in draws for source in step)
    return {source for source, count in counts.items() if 2 * count > len(draws)}


def training_loader(draws: Draws, facts: dict[str, Any]) -> dict[str, Any] | None:
    """Return the loader that feeds the steps, or the first that was built if several do."""
    sources = step_sources(draws)
    return next((each for each in facts["loaders"] if sources.intersection(each["sources"])), None)


def samples_per_step(draws: Draws, facts: dict[str, Any], settings: ScriptSpec) -> float | None:
    """Return the mean over all ranks, or None unless a single loader says it."""
    if settings.samples_per_step:
        return settings.samples_per_step
    sources, loader = step_sources(draws), training_loader(draws, facts)
    if len(sources) != 1 or not loader or (facts["world_size"] > 1 and not loader["replicas"]):
        return None
    (source,) = sources
    mean = statistics.fmean(step.get(source, 0) for step in draws)
    return None if math.isnan(mean) else mean * (loader["replicas"] if facts["world_size"] > 1 else 1)


def step_size(draws: Draws, facts: dict[str, Any], settings: ScriptSpec) -> str | None:
    """Describe what makes one step more work than another, if that is the same in all the first steps."""
    if settings.samples_per_step:
        return f"{settings.samples_per_step:g} samples"
    passes = max(round(facts["backward_passes"]), 1) if len(facts["optimizers"]) < 2 else 1
    if models := [each for each in facts["models"] if each["shapes"] and each["shapes"][0]]:
        sizes = [shape[0] for shape in max(models, key=lambda each: each["weights"])["shapes"] if shape]
        if statistics.median_high(sizes) == max(sizes) and len(set(sizes)) < 3:  # One may be an epoch's last.
            return f"{passes * facts['world_size']} x {max(sizes)}"
    return None
