"""The modules that an imported network runs as."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from torch import Tensor

from runner.errors import InputError
from runner.inputs import Target
from runner.models.caffe.input_blobs import InputBlob
from runner.models.graph import Graph, Wiring


class _InputSlot(NamedTuple):
    """One input of the network, and the placeholder to use when the caller does not give it."""

    name: str
    shape: tuple[int, ...]
    batched: bool
    label: bool
    value: float | None
    """The constant that fills the placeholder. None uses the images themselves."""

    def shape_for(self, images: Tensor) -> tuple[int, ...]:
        return (len(images), *self.shape[1:]) if self.batched else self.shape

    def placeholder(self, images: Tensor) -> Tensor:
        return images if self.value is None else images.new_full(self.shape_for(images), self.value)


def _slot(blob: InputBlob, image: InputBlob) -> _InputSlot:
    label, boxes = blob.role == "label", blob.layer.type == "AnnotatedData"
    if blob.role == "image":
        value = None
    elif blob.constant is not None:
        value = blob.constant
    elif label:
        value = -1.0 if boxes else 0.0
    else:
        value = None if blob.shape == image.shape else 1.0
    return _InputSlot(blob.name, blob.shape, blob.shape[:1] == image.shape[:1] and not boxes, label, value)


class _GraphWithInputs(Graph):
    """A graph that fills in placeholders for the inputs that the caller leaves out."""

    def __init__(self, wirings: Mapping[str, Wiring], input_blobs: Mapping[str, Sequence[InputBlob]]) -> None:
        super().__init__(wirings)
        self._slots = {
            phase: tuple(_slot(blob, own[0]) for blob in own) for phase, own in input_blobs.items()
        }

    def _fill_inputs(self, phase: str, given: Mapping[str, Any], images: Tensor) -> dict[str, Any]:
        needed = self._plans[phase].inputs
        return {
            slot.name: given[slot.name] if slot.name in given else slot.placeholder(images)
            for slot in self._slots[phase]
            if slot.name in needed
        }


class CaffeModule(_GraphWithInputs):
    """The module that `load` returns. It runs the TRAIN phase in train mode, and TEST in eval mode."""

    def forward(self, /, *inputs: Tensor, **named: Tensor) -> dict[str, Tensor]:
        """Run the network. Pass the image and then other inputs in the file's order, or any by blob name."""
        phase = "TRAIN" if self.training else "TEST"
        names = [slot.name for slot in self._slots[phase]]
        given = dict(zip(names, inputs, strict=False)) | named
        if (
            len(given) < len(inputs) + len(named)
            or names[0] not in given
            or any(x not in names for x in named)
        ):
            raise InputError(
                f"This network's inputs are {names}. Give each at most once, and always the first."
            )
        return self.run(phase, self._fill_inputs(phase, given, given[names[0]]))


class BenchmarkModule(_GraphWithInputs):
    """The module that benchmarks run.

    Without a target it runs the network alone. With one it runs the TRAIN phase, including the losses.
    """

    def forward(self, images: Tensor, target: Target | None = None) -> dict[str, Tensor]:
        if target is None:
            return self.run("TEST", self._fill_inputs("TEST", {}, images))
        labels = {
            slot.name: _expand_target(target, slot, images) for slot in self._slots["TRAIN"] if slot.label
        }
        return self.run("TRAIN", self._fill_inputs("TRAIN", labels, images))


def _expand_target(target: Target, slot: _InputSlot, images: Tensor) -> Target:
    """Broadcast one label per image to the shape that the file declares for the label input."""
    if not isinstance(target, Tensor):
        return target
    if not slot.batched:
        return slot.placeholder(images)
    return target.float().reshape(-1, *[1] * (len(slot.shape) - 1)).expand(slot.shape_for(images))
