"""A module with everything that a benchmark needs to drive it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor, nn

from runner.inputs import Detections, Preprocess, Target, Task
from runner.inputs.signature import Example, Signature
from runner.models import packed_weights

Forward = Callable[..., Any]
"""The module, or its compiled form."""

Loss = Callable[[Forward, Tensor, Target], Tensor]
"""Called as `loss(forward, images, target)`. It runs the forward pass and returns the scalar loss."""


@dataclass(frozen=True)
class BuildOptions:
    """What a builder may use beside the model's spec."""

    device: torch.device = field(default_factory=lambda: torch.device("cpu"))
    dtype: torch.dtype = torch.float32
    """`weights_dtype`."""
    example: Example | None = None
    """With `dataset=custom` or `dataset=text`: a batch of two of its items."""
    generates: bool = False
    """Whether the network is for `benchmark=generate`, which makes its own inputs."""
    is_text: bool = False
    """Whether the example is a tokenizer's output, of which the model may take only a part."""


class Arithmetic(NamedTuple):
    """The multiply-adds of one forward pass."""

    convolutions: int
    products: int


class ModelFile(Protocol):
    """A model that is a file for an engine, and no PyTorch code."""

    paths: tuple[Path, ...]
    """The file itself, then those that hold its weights."""
    weight_count: int

    def named(self, inputs: Any) -> dict[str, Tensor]:
        """Return a batch's tensors by the file's names for them, and in the file's types."""

    def arithmetic(self, inputs: Any) -> tuple[Arithmetic, list[str]]:
        """Count a pass on these inputs. Also return the operators whose products could not be counted."""

    def release(self) -> None:
        """Free the weights that have been loaded for the reference outputs."""


@dataclass(frozen=True)
class Network:
    """A model as benchmarks use it: the module, how to prepare its input, and how to train and score it."""

    name: str
    module: nn.Module
    """`module(images)` in eval mode is the network alone: no box decoding and no NMS."""
    preprocess: Preprocess
    task: Task
    loss: Loss
    loss_name: str
    trained: bool | None
    """Whether weights were loaded. None if the user's factory may have loaded its own."""
    scores: Callable[[Any], Tensor] | None = None
    """For a classifier: converts the module's output to (B, classes) scores."""
    detect: Callable[[Any], Detections] | None = None
    """For a detector: converts the module's output to boxes, by decoding and NMS."""
    capturable: bool = True
    """False if the module or loss reads values on the host, which rules out CUDA graphs."""
    notes: tuple[str, ...] = ()
    """Caveats about this network, which are added to the result's notes."""
    own_preprocessing: bool = False
    """Whether a user's factory returned this, so that `model.mean` and the like were not read."""
    signature: Signature = field(default_factory=Signature)
    details: dict[str, Any] = field(default_factory=dict)
    """More about what was built, for the result's `model`."""
    file: ModelFile | None = None
    """For `model=onnx`: the file, which PyTorch cannot look into."""
    embed: Callable[[Any, Tensor], Tensor] | None = None
    """For a sentence embedder: pools the module's output, given the attention mask, as its files say."""

    @property
    def total_parameters(self) -> int:
        if self.file:
            return self.file.weight_count
        return sum(each.numel() for each in (*self.module.parameters(), *packed_weights.find(self.module)))

    @property
    def parameters(self) -> int:
        """The number of trainable parameters. A file does not tell them from the others."""
        if self.file:
            return self.file.weight_count
        return sum(p.numel() for p in self.module.parameters() if p.requires_grad)
