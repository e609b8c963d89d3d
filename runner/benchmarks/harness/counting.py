"""Run an untimed pass of a network, and count its operators."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from runner.benchmarks.harness.context import Context
from runner.inputs.batches import Batch, head
from runner.inputs.trees import call, tensors
from runner.models.network import Network
from runner.runtime.product_types import ProductCounter
from runner.runtime.settings import autocast
from runner.runtime.torch_flags import compiler_off, fused_attention_off

COUNTED_ITEMS = 2
"""The batch size for counting: the smallest that batch normalisation can train on."""
PASS_ERRORS = (RuntimeError, ValueError)
"""How such a pass may fail. If the model itself is broken, the warm-up raises that again and ends the run."""


class CountedPass(ProductCounter):
    """The operators of one pass."""

    drew_lots = False
    """Whether it drew random numbers of the kind that choose which layers run, as LayerDrop does."""

    def __torch_dispatch__(self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None) -> Any:
        output = super().__torch_dispatch__(func, types, args, kwargs)
        if torch.Tag.nondeterministic_seeded in func.tags and next(tensors(output)).ndim < 2:
            self.drew_lots = True
        return output


def small_batch(context: Context, network: Network, batch: Batch, training: bool) -> Batch:
    part = max(batch.size // context.spec.accumulate, 1) if training else batch.size  # No more may fit.
    return head(batch, network.signature.smallest_batch(min(COUNTED_ITEMS, part)))


def can_run_whole(context: Context, training: bool) -> bool:
    """A model that is to be sharded waits in the host's memory, and may not fit on one GPU."""
    return not (training and context.spec.sharding and context.device.is_gpu)


def count(context: Context, network: Network, batch: Batch, training: bool) -> CountedPass:
    """Count a forward pass, or with `training` the loss and the backward pass too."""
    before, precision = _host_generators(), autocast(context.spec, context.device)
    with compiler_off(), fused_attention_off(), CountedPass(context.device.has_tf32) as counter:
        if training:
            with precision():
                loss = network.loss(network.module.train(), batch.inputs, batch.target)
            loss.backward()
            network.module.zero_grad()
        else:
            with torch.no_grad(), precision():
                call(network.module.eval(), batch.inputs)
    counter.drew_lots |= _host_generators() != before
    return counter


def _host_generators() -> tuple[Any, ...]:
    _, key, position, *_ = np.random.get_state()
    return random.getstate(), np.asarray(key).tobytes(), position
