"""The interface between benchmarks and datasets: a benchmark makes a `FeedRequest` and gets a `Feed`."""

from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any, Protocol

import torch
from torch import Tensor

from runner.inputs import Preprocess, Task
from runner.inputs.batches import Batch
from runner.inputs.signature import Signature
from runner.inputs.trees import map_tensors


@dataclass(frozen=True)
class FeedRequest:
    """The batches that a benchmark wants: their split, preprocessing, size and device."""

    training: bool
    """True for the training split, shuffled, randomly cropped and mirrored.

    False for the validation split, in order and centre-cropped.
    """
    preprocess: Preprocess
    task: Task
    batch_size: int
    device: torch.device
    channels_last: bool
    seed: int
    threads: int
    """The run's CPU threads, which `dataset.workers=auto` follows."""
    rank: int = 0
    ranks: int = 1
    """The split's images are dealt round-robin to this many ranks, so each image goes to exactly one."""
    sampled: bool = False
    """Whether the validation split is shuffled by the seed, so that a test cut short is a fair sample."""
    signature: Signature = field(default_factory=Signature)
    input_names: tuple[str, ...] = ()
    """The names in `model.inputs`."""
    dtype: torch.dtype = torch.float32
    """The type of the network's weights, to which float32 inputs are converted."""
    tokenizer: str = ""
    """For `dataset=text`: its Hub id or folder."""

    def arranged(self, images: Tensor) -> Tensor:
        """Return a view of (B, C, H, W) images with the axes in the network's order."""
        return images.permute(0, 2, 3, 1) if self.signature.has_channels_last else images

    def converted(self, tree: Any) -> Any:
        """Return the tensors on the device, in the type and memory layout of the network."""

        def convert(tensor: Tensor) -> Tensor:
            tensor = tensor.to(self.device, non_blocking=True)
            if self.channels_last and tensor.ndim == 4:
                tensor = tensor.contiguous(memory_format=torch.channels_last)
            return tensor.to(self.dtype) if tensor.dtype == torch.float32 else tensor

        return map_tensors(convert, tree)


class Feed(Protocol):
    """A supply of batches on the device, from one split of a dataset or from synthetic data."""

    @property
    def records(self) -> int | None:
        """The number of images in the split; None for synthetic data."""

    @property
    def labelled(self) -> bool:
        """Whether the targets are real labels for the request's task, rather than placeholders."""

    @property
    def description(self) -> str:
        """Where the images come from and how they are loaded. It is quoted in a metric's scope."""

    def batches(self, images: int) -> Generator[Batch, None, None]:
        """Yield `images` images in batches from the start of the split, over several epochs if needed.

        Only the last batch may be partial. No image is read until the first batch is requested. A batch is
        valid only until the next is requested. Closing the generator stops all background work.
        """
