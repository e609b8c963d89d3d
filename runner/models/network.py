"""A module with everything that a benchmark needs to drive it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn

from runner.inputs import Detections, Preprocess, Target, Task
from runner.inputs.signature import Example, Signature

Forward = Callable[..., Any]
"""The module, or its compiled form."""

Loss = Callable[[Forward, Tensor, Target], Tensor]
"""Called as `loss(forward, images, target)`. It runs the forward pass and returns the scalar loss."""


@dataclass(frozen=True)
class BuildOptions:
    """What a builder may use beside the model's spec, if it has a parameter named `options`."""

    device: torch.device = field(default_factory=lambda: torch.device("cpu"))
    dtype: torch.dtype = torch.float32
    """`weights_dtype`."""
    example: Example | None = None
    """With `dataset=custom`: a batch of two of its items."""
    generates: bool = False
    """Whether the network is for `benchmark=generate`, which makes its own inputs."""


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

    @property
    def total_parameters(self) -> int:
        return sum(p.numel() for p in self.module.parameters())

    @property
    def parameters(self) -> int:
        """The number of trainable parameters."""
        return sum(p.numel() for p in self.module.parameters() if p.requires_grad)
