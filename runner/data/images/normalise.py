"""Convert (B, H, W, C) pixels on the device into the network's input."""

import torch
from torch import Tensor

from runner.data.feed import FeedRequest
from runner.data.images.image_transform import ImageTransform
from runner.data.images.resample import crop_resized


def resized_mean(transform: ImageTransform) -> Tensor | None:
    """Return the mean image, if any, as (C, H, W), resized as images are before they are cropped."""
    if transform.mean_image is None:
        return None
    size = transform.resized((transform.mean_image.shape[0], transform.mean_image.shape[1]))
    resized = crop_resized(transform.mean_image, size, (0, 0), size, transform.cubic)
    return torch.tensor(resized).permute(2, 0, 1)


class Normaliser:
    """Converts a batch to float, normalises it and sets its memory format, writing into one reused tensor."""

    def __init__(self, transform: ImageTransform, request: FeedRequest) -> None:
        device, preprocess = request.device, transform.preprocess
        layout = torch.channels_last if request.channels_last else torch.contiguous_format
        self._images = torch.empty(request.batch_size, *preprocess.size, device=device, memory_format=layout)
        self._images.zero_()
        mean = torch.tensor(transform.by_channel(preprocess.mean), dtype=torch.float32).view(-1, 1, 1)
        std = torch.tensor(transform.by_channel(preprocess.std), dtype=torch.float32).view(-1, 1, 1)
        # Expand the scale and shift to whole images in the output's layout, because the CPU kernel does not
        # vectorise over two broadcast operands.
        self._scale = torch.empty_like(self._images[:1]).copy_(1 / std)
        self._shift = torch.empty_like(self._images[:1]).copy_(-mean / std)
        self._dtype = request.dtype
        self._shift_by_window: Tensor | None = None
        if (image := resized_mean(transform)) is not None:
            whole = (-image / std).to(device)
            windows = torch.stack([whole, whole.flip(2)]).unfold(2, transform.crop[0], 1)
            self._shift_by_window = windows.unfold(3, transform.crop[1], 1).permute(0, 2, 3, 1, 4, 5)

    def __call__(self, pixels: Tensor, windows: Tensor | None) -> Tensor:
        """Normalise a batch. With a mean image, `windows` holds each crop's mirror flag, top and left."""
        shift = self._shift
        if self._shift_by_window is not None and windows is not None:
            mirror, top, left = windows.unbind(1)
            shift = self._shift_by_window[
                mirror, top, torch.where(mirror == 1, self._shift_by_window.shape[2] - 1 - left, left)
            ]
        images, planes = self._images[: len(pixels)], pixels.permute(0, 3, 1, 2)
        if images.is_cpu:
            planes = images.copy_(planes)  # CUDA converts as it reads; the CPU would allocate a copy.
        return torch.addcmul(shift, planes, self._scale, out=images).to(self._dtype)
