"""Run a step of training or inference under the tracker, divided into the rows of `benchmark=layers`."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from runner.benchmarks.harness.context import Context
from runner.benchmarks.layers.probe import Probe, ProbePlan, Span
from runner.benchmarks.layers.survey import LayerCall, ModuleTracker, ObservedCall, merged_gaps, named_calls
from runner.benchmarks.memory.tracker import Allocation, StorageTracker
from runner.inputs.batches import Batch, all_tensors
from runner.models import packed_weights
from runner.models.network import Network
from runner.runtime.engines.pytorch import steps


class RowSpan(NamedTuple):
    """The ticks during which one row ran, in one direction."""

    layer: LayerCall
    direction: str
    start: int
    end: int


@dataclass
class TrackedPass:
    """One forward pass with its backward pass. A step has one for each part of its batch."""

    layers: list[LayerCall]
    spans: list[RowSpan]
    end_of_forward: int


@dataclass
class StepMemory:
    """Everything that the tracker saw in one step."""

    timeline: np.ndarray
    """The bytes in use at each tick, by kind."""
    allocations: list[Allocation]
    passes: list[TrackedPass]

    @property
    def totals(self) -> np.ndarray:
        return self.timeline.sum(axis=1)


@dataclass
class TrackedStep:
    """The step of `train`, or of `test` without a detector's NMS. It can be tracked at any batch size."""

    context: Context
    network: Network
    training: steps.Training | None
    _passes: list[TrackedPass] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._modules = ModuleTracker(self.network.module)
        self._tracker: StorageTracker | None = None
        self._packed = [each for each in packed_weights.find(self.network.module) if each.is_quantized]
        """Copies of the weights that quantized layers hide, which stand in for them."""
        if training := self.training:
            loss, self._plain_backward = training.compute_loss, training.backward
            training.compute_loss = lambda *arguments: self._forward(lambda: loss(*arguments))
            training.backward = self._backward
            self._step: Callable[[Batch], object] = training.step
        else:
            forward = steps.inference(self.network, self.context.spec, self.context.device)
            self._step = lambda batch: self._forward(lambda: forward(batch))

    def warm_up(self, batch: Batch) -> None:
        """Run a step, which gives the optimizer its state and shows which modules are leaves."""
        self._step(batch)

    def track(self, batch: Batch) -> StepMemory:
        tracker = self._tracker = StorageTracker(self.context.device.torch)
        self._passes = []
        tracker.label(all_tensors(batch), "activations")
        self._label_held(tracker)
        with tracker:
            self._step(batch)
        self._label_held(tracker)
        self._tracker = None
        return StepMemory(tracker.timeline(), tracker.allocations, self._passes)

    def _label_held(self, tracker: StorageTracker) -> None:
        module = self.network.module
        held = (
            self.training.held_tensors()
            if self.training
            else {"parameters": [*module.parameters(), *module.buffers()]}
        )
        tracker.label(self._packed, "parameters")
        for kind, each in held.items():
            tracker.label(each, kind)

    def _forward(self, run: Callable[[], Any]) -> Any:
        modules, tracker = self._modules, self._tracker
        if tracker is None:
            with modules.tracking():
                return run()
        seen: list[ObservedCall] = []

        def observe(target: Any, arguments: Any, output: Any) -> None:
            seen.append(modules.observed(target, arguments, None if tracker.is_saving else output))

        self._probe = Probe(ProbePlan(modules.leaves()), tracker.tick, observe)
        with modules.tracking(), _making(tracker, "activations"), tracker.saving():
            output, spans = self._probe.forward(run)
        calls = list(zip(seen, spans[1::2], strict=True))
        working = {
            call.target for call, _ in calls if call.shapes or isinstance(call.target, torch.nn.Module)
        }
        layers = list(named_calls([(call, span) for call, span in calls if call.target in working], modules))
        by_key = {layer.key: layer for layer in layers}
        self._row_of = {key: by_key[row] for key, row in merged_gaps(spans, working).items()}
        self._passes.append(TrackedPass(layers, self._row_spans(spans, "forward"), tracker.tick()))
        return output

    def _backward(self, loss: Tensor) -> None:
        if self._tracker is None:
            self._plain_backward(loss)
            return
        spans = self._probe.backward([loss], lambda: self._plain_backward(loss), lambda: None)
        self._passes[-1].spans += self._row_spans(spans, "backward")

    def _row_spans(self, spans: list[Span], direction: str) -> list[RowSpan]:
        return [
            RowSpan(self._row_of[key], direction, start, end)
            for key, start, end in spans
            if key in self._row_of
        ]


@contextlib.contextmanager
def _making(tracker: StorageTracker, kind: str) -> Iterator[None]:
    before, tracker.kind = tracker.kind, kind
    yield
    tracker.kind = before
