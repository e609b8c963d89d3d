"""Measure how near a model's outputs are to fp32's on real data, where no labels give it an accuracy."""

import contextlib
import math
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from runner.benchmarks.harness import output_checks
from runner.benchmarks.harness.phase import Phase
from runner.benchmarks.harness.workload import Workload
from runner.data.opening import open_feed
from runner.inputs.batches import Batch
from runner.inputs.sequences import MASK
from runner.inputs.trees import named_tensors, tensors
from runner.models.network import Network
from runner.result import stats, summary
from runner.runtime.engines.base import Step
from runner.runtime.measure import rounds

SAMPLES, BUDGET_S = 128, 10.0


def report(phase: Phase, workload: Workload, forward: Step) -> None:
    """Record the outputs' cosine with those of eager fp32, and their distance, sample by sample."""
    context, (network, feed, batch_size) = phase.context, workload
    items = min(max(SAMPLES + len(phase.held_out), batch_size), feed.records or 0)
    if network.signature.smallest_batch() > 1:
        items -= items % batch_size
    request = replace(context.request(network, batch_size, training=False), sampled=True, rank=0, ranks=1)
    reference, pairs = output_checks.fp32_forward(context), []
    with contextlib.closing(open_feed(context.spec.dataset, request).batches(items)) as batches:
        for done, batch in zip(rounds(items, BUDGET_S), batches, strict=False):
            context.progress(f"{phase.name}: agreement with fp32", done * batch_size, items)
            sides = (_by_sample(network, step(batch), batch) for step in (forward, reference))
            for index, got, wanted in zip(batch.indices, *sides, strict=False):
                if index not in phase.held_out:
                    pairs.append(_compared(got, wanted))
    if not pairs:
        return
    cosines, errors = np.array(pairs).T
    section, what = phase.section, "embeddings" if network.embed else "outputs"
    if not np.isfinite(errors).all():
        section.metrics.pop("engine/output_error", None)
        phase.warn("nonfinite_output", f"some of the {what} are not finite.", "Try another precision.")
        return
    margin = stats.paired_half_width(cosines.tolist())
    interval = None if margin is None else (cosines.mean() - margin, min(cosines.mean() + margin, 1.0))
    section.metrics |= summary.with_interval("engine/cosine", float(cosines.mean()), interval)
    section.metrics |= {
        "engine/min_cosine": float(cosines.min()),
        "engine/agreement_samples": len(pairs),
        "engine/output_error": math.sqrt(np.mean(errors**2)),
    }
    scope = f"the {what} of eager fp32, on {len(pairs):,} of the dataset's {phase.unit}"
    section.scopes["engine/cosine"] = f"mean cosine with {scope}"
    section.scopes["engine/output_error"] = f"relative L2 distance from {scope}"


def _by_sample(network: Network, output: Any, batch: Batch) -> list[Tensor]:
    """Return each sample's embedding, or else its first output without the padded positions."""
    mask = dict(named_tensors(batch.inputs)).get(MASK)
    if network.embed and mask is not None:
        return list(network.embed(output, mask).cpu().double())
    first = next((each for each in tensors(output) if each.is_floating_point()), None)
    if first is None or first.shape[:1] != (batch.size,):
        return []
    if mask is not None and first.ndim > 2 and first.shape[:2] == mask.shape:
        return [row[kept != 0].cpu().double() for row, kept in zip(first, mask, strict=True)]
    return list(first.cpu().double())


def _compared(got: Tensor, wanted: Tensor) -> tuple[float, float]:
    """Return the cosine and the relative L2 distance."""
    error = output_checks.error([got], [wanted])
    if not error:
        return 1.0, 0.0
    kept = (wanted > output_checks.MASKED) | (got > output_checks.MASKED)
    return torch.cosine_similarity(got[kept], wanted[kept], dim=0, eps=1e-30).item(), error
