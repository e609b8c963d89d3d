"""Have the engine prepare to generate, and check any converted or quantized model against the original."""

from typing import Any, NamedTuple

import torch

from runner.benchmarks.harness import arithmetic_types, inference, output_checks
from runner.benchmarks.harness.phase import Phase
from runner.inputs.batches import Batch
from runner.models.network import Network
from runner.runtime.engines.generation import Generation, Inspected, Work
from runner.runtime.torch_flags import compiler_off, tf32_allowed


class Prepared(NamedTuple):
    """What runs the requests."""

    generation: Generation
    original: Work | None = None
    """If the model was converted or quantized: its work before that."""


def prepare(phase: Phase, network: Network, batch: Batch) -> Prepared:
    """If the engine has its own copy of the weights, `network.module` is replaced by an empty module."""
    context, request = phase.context, inference.request(phase, network, [batch])
    if not context.spec.needs_export:
        return Prepared(context.engine.generation(network, request))
    expected, original = _before_converting(phase, network, batch) if phase.is_described else (None, None)
    generation = context.engine.generation(network, request)
    if expected:
        arithmetic_types.record(phase, generation.work(batch).macs_by_type)
        with compiler_off():  # The warm-up must be the first to compile.
            logits = generation.inspect(batch).logits
        output_checks.check_values(phase, logits)
        error = output_checks.error_of(torch.stack(logits).float(), [torch.stack(expected.logits).cpu()])
        inference.judge(phase, error, f"eager PyTorch in {context.spec.weights_dtype}")
        del logits, expected
    if context.spec.engine != "torch":
        phase.section.model.pop("attention", None)
        # Let go of the module, and leave it whole: a user's factory may return the same one again.
        object.__setattr__(network, "module", torch.nn.Identity())
    generation.release()
    inference.return_freed_memory(phase)
    return Prepared(generation, original)


def _before_converting(phase: Phase, network: Network, batch: Batch) -> tuple[Inspected, Work]:
    module: Any = network.module
    own_settings = module.generation_config  # They are set aside to run it, and belong in a converted model.
    eager = output_checks.eager_generation(phase.context, network)
    with tf32_allowed(False):
        found = eager.inspect(batch), eager.work(batch)
    module.generation_config = own_settings
    return found
