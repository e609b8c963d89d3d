"""Record the types in which a step's multiply-adds ran, from which the result takes its precision."""

import contextlib

from runner.benchmarks.harness import counting
from runner.benchmarks.harness.phase import Phase
from runner.errors import Unsupported
from runner.inputs.batches import Batch
from runner.models.network import Network
from runner.result import arithmetic
from runner.runtime.product_types import MacsByType
from runner.runtime.settings import HALF_TYPES

MOST = 0.5
"""If the type that was asked for has a smaller share than this, the result says so."""


def observe(phase: Phase, network: Network, batch: Batch, training: bool) -> None:
    """Record the types of an eager pass. An exported or quantized model has them from its engine."""
    context, macs = phase.context, None
    if context.spec.needs_export:
        return
    if counting.can_run_whole(context, training):
        small = counting.small_batch(context, network, batch, training)
        with contextlib.suppress(*counting.PASS_ERRORS):
            macs = counting.count(context, network, small, training).macs_by_type
    record(phase, macs)


def record(phase: Phase, macs: MacsByType | None) -> None:
    """`macs` is None if some products could not be observed, and empty if there are none."""
    spec, section = phase.context.spec, phase.section
    if not macs and (spec.quantize or spec.precision != "fp32"):
        section.environment["precision_unobserved"] = True
    if not macs:
        return
    shares = {name: count / macs.total() for name, count in macs.most_common()}
    section.metrics |= {arithmetic.metric(phase.name, name): share for name, share in shares.items()}
    section.environment["precision"] = "+".join(notable := arithmetic.notable(shares))
    if "fp32" not in notable:
        section.environment["tf32_unused"] = False
    if section.environment.get("quantization") in ("static", "dynamic"):
        _check_int8(phase, shares.get("int8", 0.0))
    elif spec.precision in HALF_TYPES and not spec.needs_export and shares.get(spec.precision, 0.0) < MOST:
        message = (
            f"precision={spec.precision} reaches {shares.get(spec.precision, 0.0):.0%} of the arithmetic."
        )
        remedy = (
            f"Autocast gives some operators another type. Try weights_dtype={spec.precision} in its place."
        )
        phase.warn("little_autocast", message, remedy)


def _check_int8(phase: Phase, share: float) -> None:
    if not share:
        raise Unsupported(
            "quantize=int8: none of the model's arithmetic would run in int8. Try another engine."
        )
    if share < MOST:
        phase.warn(
            "little_quantized", f"only {share:.0%} of the arithmetic is in int8.", "Try another engine."
        )
