"""Get the inference step from the run's engine, and check any converted model against the original."""

import contextlib
import ctypes
import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from runner.benchmarks.harness import (
    arithmetic_types,
    calibration,
    counting,
    file_check,
    label_checks,
    output_checks,
)
from runner.benchmarks.harness.phase import Phase
from runner.errors import Unsupported, WrongFigure
from runner.inputs.batches import Batch
from runner.inputs.sequences import MASK, completed, length_axes
from runner.inputs.trees import named_tensors
from runner.models.network import Network
from runner.result import arithmetic
from runner.runtime.engines.base import Inference, InferenceRequest, OpenAxes, Step
from runner.runtime.settings import HALF_TYPES, autocast
from runner.runtime.torch_flags import compiler_off

EXPECTED_ERRORS = {"fp32": 1e-3, "tf32": 0.02, "fp16": 0.05, "bf16": 0.1, "int8": 0.25, "int4": 0.75}
"""An output error above this is more than rounding in that type explains."""
RUINED = 0.5
"""The same for autocast. It is lenient, as rounding alone can move an untrained deep network by a tenth."""
REMEDY = "Check the accuracy on real data before you use this speed."


def prepare(phase: Phase, network: Network, batches: Sequence[Batch]) -> Step:
    """Get the step. `batches` has one batch of each size that will be timed, the usual one first.

    If the engine has its own copy of the weights, `network.module` is replaced by an empty module.
    """
    context = phase.context
    if phase.is_described:
        label_checks.check_padding(phase, network, batches[0])
    batches = [*batches, *phase.shortest_batches]
    if not context.spec.needs_export:
        if context.spec.precision in HALF_TYPES and phase.is_described:
            _check_autocast(
                phase, network, counting.small_batch(context, network, batches[0], training=False)
            )
        return context.engine.inference(network, request(phase, network, batches)).step
    names = network.signature.optional_inputs
    if completed(batches[0].inputs, names) is batches[0].inputs or (
        context.spec.engine == "torch" and context.device.is_gpu  # It exports nothing.
    ):
        return _checked(phase, network, batches)
    try:
        return with_inputs(_checked(phase, network, [_with(each, names) for each in batches]), names)
    except (Unsupported, TypeError):  # A forward that takes any keyword may pass it to one that does not.
        if "engine_files" in phase.section.environment and context.spec.quantize:
            raise
    phase.section.environment.pop("engine_files", None)
    step = _checked(phase, network, batches)
    message = f"{network.name} does not export with its {MASK}, so the file is wrong on padded samples."
    phase.warn("no_attention_mask", message, "Deploy it only for batches with no padding.")
    return step


def _with(batch: Batch, names: Sequence[str]) -> Batch:
    return batch._replace(inputs=completed(batch.inputs, names))


def with_inputs(step: Step, names: Sequence[str]) -> Step:
    """Return a step that adds these optional inputs to a batch, once for as long as it is repeated."""
    last: list[Any] = [None, None]

    def complete_and_run(batch: Batch) -> Any:
        if batch is not last[0]:
            last[:] = batch, _with(batch, names)
        return step(last[1])

    return complete_and_run


def _checked(phase: Phase, network: Network, batches: Sequence[Batch]) -> Step:
    """Convert the model. While its outputs are wrong, leave fewer axes open."""
    asked = request(phase, network, batches)
    expected = [output_checks.eager_outputs(network, batch) for batch in batches]
    prepared, error = _converted(phase, network, asked, expected)
    if error > _limit(phase) and _is_random(network, batches[0], expected[0]):
        phase.note("There is no output error, as the model's own outputs differ from call to call.")
    else:
        # The exporter may have followed a path that the model takes only at another shape.
        while error > _limit(phase) and prepared.open_axes and not (network.file or phase.shortest_batches):
            asked = asked._replace(open_axes=OpenAxes(prepared.open_axes - 1))
            del prepared, phase.section.environment["engine_files"]
            prepared, error = _converted(phase, network, asked, expected)
        unoptimized = "the file in ONNX Runtime on the CPU, unoptimized"
        judge(phase, error, unoptimized if network.file else "eager PyTorch in fp32")
    phase.open_axes = prepared.open_axes
    phase.engine_gpu_memory_mb = prepared.own_gpu_memory_mb
    if network.file:
        network.file.release()
    if not prepared.needs_module:
        # Let go of the module, and leave it whole: a user's factory may return the same one again.
        object.__setattr__(network, "module", torch.nn.Identity())
    expected.clear()
    return_freed_memory(phase)
    return prepared.step


def _check_autocast(phase: Phase, network: Network, batch: Batch) -> None:
    context = phase.context
    # A model that runs only under autocast has no reference, and the warm-up reports any other failure.
    with contextlib.suppress(*counting.PASS_ERRORS), compiler_off():
        expected = output_checks.eager_outputs(network, batch)
        with autocast(context.spec, context.device)():
            error = output_checks.error(output_checks.eager_outputs(network, batch), expected)
        if RUINED < error < math.inf and not _is_random(network, batch, expected):
            phase.warn("output_mismatch", f"the outputs are {error:.0%} from those without autocast.", REMEDY)


def _converted(
    phase: Phase, network: Network, asked: InferenceRequest, expected: list[list[Tensor]]
) -> tuple[Inference, float]:
    """Return the converted model, and its largest output error on any of the batches."""
    prepared = phase.context.engine.inference(network, asked)
    # A small batch's error is the less certain, so only one that rounding cannot explain counts.
    first, *others = (
        output_checks.error_of(prepared.step(batch), outputs)
        for batch, outputs in zip(asked.batches, expected, strict=True)
    )
    if phase.is_described or first > EXPECTED_ERRORS["fp32"]:
        arithmetic_types.record(phase, prepared.macs_by_type())
    if phase.is_trial or (phase.is_described and length_axes([asked.batches[0].inputs])):
        others.append(file_check.largest_error(network, prepared, asked.batches[0]))
    return prepared, max([first, *(each for each in others if each > _limit(phase))])


def _is_random(network: Network, batch: Batch, expected: list[Tensor]) -> bool:
    return (
        output_checks.error(output_checks.eager_outputs(network, batch), expected) > EXPECTED_ERRORS["fp32"]
    )


def _limit(phase: Phase) -> float:
    """Return the output error that rounding explains, in the types asked for, stored or observed."""
    spec, section = phase.context.spec, phase.section
    observed = arithmetic.by_phase(section.metrics)[phase.name]
    stored = section.model.get("weight_type", "").split("+")
    types = (spec.quantize, spec.precision, *stored, *observed)
    return max(EXPECTED_ERRORS.get(name or "", 0) for name in types)


def return_freed_memory(phase: Phase) -> None:
    """Give freed memory back to the system, or it would count in the peak of the timed steps."""
    phase.context.device.release_memory()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):  # Only glibc has it.
        trim(0)


def request(phase: Phase, network: Network, batches: Sequence[Batch]) -> InferenceRequest:
    def progress(label: str) -> None:
        phase.context.progress(f"{phase.name}: {label}", 0, None)

    def calibration_inputs(batch_size: int) -> list[Any]:
        names = [
            name
            for name in network.signature.optional_inputs
            if name in dict(named_tensors(batches[0].inputs))
        ]
        return [completed(each, names) for each in calibration.inputs(phase, network, batch_size)]

    return InferenceRequest(
        batches, phase.section, calibration_inputs, progress, phase.open_axes, phase.has_many_shapes
    )


def judge(phase: Phase, error: float, reference: str) -> None:
    """Record the distance from the reference outputs. Only a narrow type may excuse a large one."""
    section, limit = phase.section, _limit(phase)
    if not math.isfinite(error):
        raise WrongFigure(
            f"{phase.name}: no figure, as the outputs differ in shape from those of {reference}, "
            "or are not finite. Try another engine or precision."
        )
    distance = f"the outputs are {error:.2%} from those of {reference}"
    if error > limit and limit == EXPECTED_ERRORS["fp32"]:
        raise WrongFigure(f"{phase.name}: no figure, as {distance}. Try another engine.")
    section.metrics["engine/output_error"] = error
    section.scopes["engine/output_error"] = f"relative L2 distance from {reference}, on the first batch"
    if error > limit:
        phase.warn("output_mismatch", f"{distance}.", REMEDY)
