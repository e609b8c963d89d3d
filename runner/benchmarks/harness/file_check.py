"""Check an exported file on inputs other than the timed ones: other batch sizes and lengths, and padding."""

import math
import traceback
from collections.abc import Iterator
from typing import Any

import torch

from runner.benchmarks.harness import output_checks
from runner.inputs.batches import Batch
from runner.inputs.sequences import MASK, length_axes
from runner.inputs.trees import filled, named_tensors
from runner.models.network import Network
from runner.runtime.engines.base import Inference, OpenAxes

LONGEST = 513


def largest_error(network: Network, prepared: Inference, batch: Batch) -> float:
    """Return the file's largest distance from the model, on inputs that both are meant to take."""
    if not (prepared.load_file and (probes := list(_probes(network, prepared.open_axes, batch)))):
        return 0.0
    run, errors = prepared.load_file(), [0.0]
    for probe in probes:
        try:
            expected = output_checks.eager_outputs(network, probe)
        except (RuntimeError, ValueError, IndexError, AssertionError):  # The model does not take it either.
            continue
        try:
            with torch.no_grad():
                errors.append(output_checks.error_of(run(probe.inputs), expected))
        except Exception:  # The engines' errors share no other base class.
            traceback.print_exc()
            return math.inf
    return max(errors)


def _probes(network: Network, open_axes: OpenAxes, batch: Batch) -> Iterator[Batch]:
    if not open_axes:
        if _has_mask(batch.inputs):
            yield _reshaped(batch, batch.size, 1.0)
        return
    signature = network.signature
    one, three = signature.nearest_batch(1), signature.nearest_batch(3)
    yield _reshaped(batch, three, 1.0)
    if open_axes == OpenAxes.BATCH:
        yield _reshaped(batch, one, 1.0)
        return
    yield _reshaped(batch, one, 0.3)
    # On a GPU, a position past the model's limit would end the process.
    if signature.max_length and (ids := dict(named_tensors(batch.inputs)).get("input_ids")) is not None:
        yield _reshaped(batch, one, min(signature.max_length, LONGEST, 3 * ids.shape[1]) / ids.shape[1])


def _reshaped(batch: Batch, size: int, stretch: float) -> Batch:
    """Repeat or drop rows and positions, keeping the first and last position. Pad the last row."""
    axes, parts = length_axes([batch.inputs]), []
    for name, tensor in named_tensors(batch.inputs):
        tensor = tensor[torch.arange(size, device=tensor.device) % batch.size]
        for axis in axes.get(name, ()):
            length = tensor.shape[axis]
            positions = torch.linspace(0, length - 1, max(round(stretch * length), 2)).round().long()
            tensor = tensor if stretch == 1 else tensor.index_select(axis, positions.to(tensor.device))
        parts.append(tensor)
    inputs = filled(batch.inputs, parts)
    if _has_mask(inputs):
        inputs[MASK][-1, math.ceil(inputs[MASK].shape[1] / 2) :] = 0
    return Batch(inputs, None, size, batch.unit)


def _has_mask(inputs: Any) -> bool:
    return type(inputs) is dict and getattr(inputs.get(MASK), "ndim", 0) == 2
