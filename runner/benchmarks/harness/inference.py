"""Get the inference step from the run's engine, and check any converted model against the original."""

import ctypes
import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor

from runner.benchmarks.harness import calibration, output_checks
from runner.benchmarks.harness.phase import Phase
from runner.errors import Unsupported
from runner.inputs.batches import Batch
from runner.inputs.trees import tensors
from runner.models.network import Network
from runner.runtime.engines.base import InferenceRequest, Step

EXPECTED_ERRORS = {"fp32": 1e-3, "tf32": 0.02, "fp16": 0.05, "bf16": 0.1, "int8": 0.25}
"""An output error above this is more than rounding in that type explains."""


class PreparedStep(NamedTuple):
    """An inference step, and what to do once it is warm."""

    step: Step
    check: Callable[[], object]
    """Compares a converted model's outputs with the original's. Call it after the warm-up."""


def prepare(phase: Phase, network: Network, batches: Sequence[Batch]) -> PreparedStep:
    """Get the step. `batches` has one batch of each size that will be timed, the usual one first.

    If the engine has its own copy of the weights, `network.module` is replaced by an empty module.
    """
    context = phase.context
    if not context.spec.needs_export:
        return PreparedStep(
            context.engine.inference(network, request(phase, network, batches)).step, lambda: None
        )
    expected = output_checks.eager_outputs(network, batches[0])
    prepared = context.engine.inference(network, request(phase, network, batches))
    phase.engine_gpu_memory_mb = prepared.own_gpu_memory_mb
    if network.file:
        network.file.release()
    if not prepared.needs_module:
        # Let go of the module, and leave it whole: a user's factory may return the same one again.
        object.__setattr__(network, "module", torch.nn.Identity())
    return_freed_memory(phase)

    def check() -> None:
        output = prepared.step(batches[0])
        if _lacks_items(output, expected, batches[0].size):
            raise Unsupported(
                f"The converted {network.name} does not give an output for each of {batches[0].size} items. "
                "Pass engine=torch and quantize=null."
            )
        check_outputs(phase, network, output_checks.error_of(output, expected))
        expected.clear()

    return PreparedStep(prepared.step, check)


def _lacks_items(output: Any, expected: list[Tensor], size: int) -> bool:
    """Whether the original gave an output with a row for each item, and the converted model gives none."""
    return any(each.shape[:1] == (size,) for each in expected) and all(
        each.shape[:1] != (size,) for each in tensors(output)
    )


def return_freed_memory(phase: Phase) -> None:
    """Give freed memory back to the system, or it would count in the peak of the timed steps."""
    phase.context.device.release_memory()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):  # Only glibc has it.
        trim(0)


def request(phase: Phase, network: Network, batches: Sequence[Batch]) -> InferenceRequest:
    def progress(label: str) -> None:
        phase.context.progress(f"{phase.name}: {label}", 0, None)

    return InferenceRequest(batches, phase.section, partial(calibration.inputs, phase, network), progress)


def check_outputs(phase: Phase, network: Network, error: float) -> None:
    """Record the distance from the reference outputs, and warn if rounding does not explain it."""
    spec, section = phase.context.spec, phase.section
    reference = (
        "the file in ONNX Runtime on the CPU, unoptimized" if network.file else "eager PyTorch in fp32"
    )
    remedy = "Check the accuracy on real data before you use this speed."
    if not math.isfinite(error):
        message = f"the outputs differ in shape from those of {reference}, or one of them is not finite."
        return phase.warn("output_mismatch", message, remedy)
    section.metrics["engine/output_error"] = error
    section.scopes["engine/output_error"] = f"relative L2 distance from {reference}, on the first batch"
    types = [spec.quantize, spec.precision, *section.model.get("weight_type", "").split("+")]
    if error > max(EXPECTED_ERRORS.get(name or "", 0) for name in types):
        phase.warn("output_mismatch", f"the outputs are {error:.2%} from those of {reference}.", remedy)
    return None
