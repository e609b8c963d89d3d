"""Check and time one operator at one batch size, precision and layout."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from runner.benchmarks.operators import calls, check
from runner.errors import first_line
from runner.result import Row, Samples, summary
from runner.runtime.cost import CostCounter
from runner.runtime.devices import Device
from runner.runtime.devices.out_of_memory import is_certainly_out_of_memory, is_out_of_memory
from runner.runtime.measure import Case, measure, repeated
from runner.runtime.roofline import Ceilings
from runner.runtime.settings import HALF_TYPES
from runner.runtime.torch_flags import tf32_allowed
from runner.spec.shapes import Shape

WARMUP_CALLS = 3


@dataclass(frozen=True)
class Variant:
    """An operator's shape at one batch size, precision and layout: one row of the table."""

    shape: Shape
    batch: int
    precision: str
    layout: str

    @property
    def label(self) -> str:
        return f"{self.shape.name}/b{self.batch}_{self.precision}_{self.layout}"


def why_cannot_run(precision: str, device: Device) -> str | None:
    if precision == "tf32" and not device.has_tf32:
        return "this device has no TF32"
    return device.why_unsupported(precision)


class OperatorTimer:
    """Times variants forward and optionally backward, with a warm or cold cache, and checks their results."""

    def __init__(
        self, device: Device, cold: bool, backward: bool, iterations: int, budget_s: float | None
    ) -> None:
        """Set up the timer. `budget_s` applies separately to each direction of each variant."""
        self._device = device
        self._cold = cold
        self._backward = backward
        self._iterations = iterations
        self._budget_s = budget_s
        self._cache_flusher = torch.zeros(device.cache_bytes() // 2, device=device.torch) if cold else None
        self._clock = device.clock()

    def run(self, variant: Variant, roof: Ceilings | None) -> tuple[Row, dict[str, Samples]]:
        """Return the variant's row, and its samples by direction.

        `roof` is None if the device cannot run the variant's precision.
        """
        shape = variant.shape
        row: Row = {
            "name": shape.name,
            "operator": shape.operator,
            "input_shape": [variant.batch, *shape.input],
            "batch_size": variant.batch,
            "precision": variant.precision,
            "layout": variant.layout,
            "cache": "cold" if self._cold else "warm",
            "status": "ok",
            "reason": why_cannot_run(variant.precision, self._device),
            "median_ms": None,
            "error": None,
            "settings": " ".join(
                f"{k}={v}" for k, v in shape if k not in ("name", "layers", "operator", "input")
            ),
            "layers": list(shape.layers),
        }
        if row["reason"] or roof is None:
            return row | {"status": "unsupported"}, {}
        try:
            with tf32_allowed(variant.precision == "tf32"):
                measured, samples = self._measure(variant, roof)
        except RuntimeError as error:
            if isinstance(error, torch.AcceleratorError):  # Every later case would fail too.
                raise
            status = "oom" if is_out_of_memory(error) else "unsupported"
            doubt = (
                "probably out of memory: "
                if status == "oom" and not is_certainly_out_of_memory(error)
                else ""
            )
            return row | {"status": status, "reason": doubt + first_line(error, 200)}, {}
        return row | measured, samples

    def _measure(self, variant: Variant, roof: Ceilings) -> tuple[Row, dict[str, Samples]]:
        dtype = HALF_TYPES.get(variant.precision, torch.float32)
        call = calls.prepare(
            variant.shape, variant.batch, self._device.torch, dtype, variant.layout == "channels_last"
        )
        with CostCounter() as counter:
            output = call()
        costs = {"forward": counter.total}
        steps: dict[str, Callable[[Any], object]] = {"forward": lambda _: call()}
        gradient = torch.randn_like(output) if self._backward else None
        if self._backward:
            steps["backward"] = lambda _: torch.autograd.grad(
                output, call.tensors, gradient, retain_graph=True
            )
            with CostCounter() as counter:
                steps["backward"](None)
            costs["backward"] = counter.total

        row: Row = {"output_shape": list(output.shape)}
        samples = {}
        for direction, step in steps.items():
            with torch.no_grad():
                samples[direction] = timed = self._time(step, variant.batch)
            prefix = "" if direction == "forward" else "backward_"
            row |= summary.median_ms(f"{prefix}median_ms", timed)
            row |= {f"{prefix}min_ms": 1000 * min(timed.seconds), f"{prefix}iterations": len(timed.seconds)}
            row |= roof.columns(direction, costs[direction], float(np.median(timed.seconds)))

        found, tolerance = check.errors(call, output, gradient), check.TOLERANCE[variant.precision]
        for name, error in zip(("error", "backward_error"), found, strict=True):
            row[name] = error if error is not None and math.isfinite(error) else None
        row["tolerance"] = tolerance
        if (worst := max(error or 0.0 for error in found)) > tolerance:
            kept = {name: row[name] for name in ("output_shape", "error", "backward_error", "tolerance")}
            return kept | {"status": "wrong", "reason": f"error {worst:.2g} is over {tolerance:g}"}, {}
        return row, samples

    def _time(self, step: Callable[[Any], object], batch: int) -> Samples:
        measure(repeated(step, None, batch, WARMUP_CALLS - 1), self._clock, self._budget_s)
        if not (self._cold or self._device.is_asynchronous):
            return measure(repeated(step, None, batch, self._iterations), self._clock, self._budget_s)
        inputs = itertools.islice(self._prepare_each_call(batch), self._iterations)
        return measure(Case(step, inputs, fetched=True), self._clock, self._budget_s).without(wait=True)

    def _prepare_each_call(self, batch: int) -> Iterator[tuple[None, int]]:
        """Yield the input of each call, after flushing a cold run's cache and delaying the device's queue.

        `_time` leaves this work out of the call's time.
        """
        while True:
            if self._cache_flusher is not None:
                self._cache_flusher.add_(1)
            self._device.delay_queue()  # Otherwise a short kernel's time would be that of launching it.
            yield None, batch
