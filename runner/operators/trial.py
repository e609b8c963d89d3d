"""Check and time one operator at one batch size, precision and layout."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from runner import summary
from runner.errors import first_line
from runner.execution.device import Device
from runner.execution.memory import is_certainly_out_of_memory, is_out_of_memory
from runner.execution.settings import HALF_TYPES, has_tf32, tf32_allowed, unsupported
from runner.measure import Case, measure, repeated
from runner.operators import calls, check
from runner.profiling.cost import Meter
from runner.profiling.roofline import Ceilings
from runner.result import Row, Samples
from runner.spec.shapes import Shape

WARMUP_CALLS = 3
HEAD_START_CYCLES = 2_000_000
"""About a millisecond of GPU time, in which the host queues the whole call."""


@dataclass(frozen=True)
class Variant:
    shape: Shape
    batch: int
    precision: str
    layout: str

    @property
    def label(self) -> str:
        return f"{self.shape.name}/b{self.batch}_{self.precision}_{self.layout}"


def cannot_run(precision: str, device: Device) -> str | None:
    if precision == "tf32" and not has_tf32(device):
        return "this device has no TF32"
    return unsupported(precision, device)


class Bench:
    def __init__(
        self, device: Device, cold: bool, backward: bool, iterations: int, budget_s: float | None
    ) -> None:
        """`budget_s` is for each direction of each variant."""
        self._device = device
        self._cold = cold
        self._backward = backward
        self._iterations = iterations
        self._budget_s = budget_s
        self._filler = torch.zeros(device.cache_bytes() // 2, device=device.torch) if cold else None
        self._clock = device.clock()

    def run(self, variant: Variant, roof: Ceilings | None) -> tuple[Row, dict[str, Samples]]:
        """The row, and the samples of each direction. `roof` is None for a precision that cannot run."""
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
            "reason": cannot_run(variant.precision, self._device),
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
            if isinstance(error, torch.AcceleratorError):  # The device is lost to every later case too.
                raise
            status = "oom" if is_out_of_memory(error) else "unsupported"
            doubt = "probably out of memory: " * (status == "oom" and not is_certainly_out_of_memory(error))
            return row | {"status": status, "reason": doubt + first_line(error, 200)}, {}
        return row | measured, samples

    def _measure(self, variant: Variant, roof: Ceilings) -> tuple[Row, dict[str, Samples]]:
        dtype = HALF_TYPES.get(variant.precision, torch.float32)
        call = calls.prepare(
            variant.shape, variant.batch, self._device.torch, dtype, variant.layout == "channels_last"
        )
        with Meter() as meter:
            output = call()
        costs = {"forward": meter.total}
        steps: dict[str, Callable[[Any], object]] = {"forward": lambda _: call()}
        gradient = torch.randn_like(output) if self._backward else None
        if self._backward:
            steps["backward"] = lambda _: torch.autograd.grad(
                output, call.tensors, gradient, retain_graph=True
            )
            with Meter() as meter:
                steps["backward"](None)
            costs["backward"] = meter.total

        row: Row = {"output_shape": list(output.shape)}
        samples = {}
        for direction, step in steps.items():
            with torch.no_grad():
                samples[direction] = timed = self._time(step, variant.batch)
            prefix = "" if direction == "forward" else "backward_"
            row |= summary.median_ms(f"{prefix}median_ms", timed)
            row |= {f"{prefix}min_ms": 1000 * min(timed.seconds), f"{prefix}iterations": len(timed.seconds)}
            row |= roof.place(direction, costs[direction], float(np.median(timed.seconds)))

        found, tolerance = check.errors(call, output, gradient), check.TOLERANCE[variant.precision]
        for name, error in zip(("error", "backward_error"), found, strict=True):
            row[name] = error if error is not None and math.isfinite(error) else None
        row["tolerance"] = tolerance
        if (worst := max(error or 0.0 for error in found)) > tolerance:
            row |= {"status": "wrong", "reason": f"error {worst:.2g} is over {tolerance:g}"}
        return row, samples

    def _time(self, step: Callable[[Any], object], batch: int) -> Samples:
        measure(repeated(step, None, batch, WARMUP_CALLS - 1), self._clock, self._budget_s)
        if not (self._cold or self._device.is_cuda):
            return measure(repeated(step, None, batch, self._iterations), self._clock, self._budget_s)
        inputs = itertools.islice(self._prepared(batch), self._iterations)
        return measure(Case(step, inputs, fetched=True), self._clock, self._budget_s).without(wait=True)

    def _prepared(self, batch: int) -> Iterator[tuple[None, int]]:
        """What happens before each call, outside its time."""
        while True:
            if self._filler is not None:
                self._filler.add_(1)
            if self._device.is_cuda:
                # Otherwise a short kernel's time would be that of launching it.
                torch.cuda._sleep(HEAD_START_CYCLES)
            yield None, batch
