"""Small models that behave in a known way on a GPU, for `model.target=tests.gpu.toys.NAME`."""

import os
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional

from tests.toys import plant_clock, take, tiny


def megabytes(count, like):
    return torch.empty(int(count * 1e6), dtype=torch.uint8, device=like.device)


class Hungry(nn.Module):
    """Takes so many MB for each image while it runs, and `kept` MB for good.

    Its first pass on a GPU writes the card's free MB in `diary`.
    Given `saving`, a pass takes 0.01 s on the planted clock in channels_last, and that much more without.
    """

    def __init__(self, train=0, test=0, kept=0, diary=os.devnull, saving=None):
        super().__init__()
        self.inner, self.needs, self.saving = tiny(), {True: train, False: test}, saving
        self.kept_mb, self.kept, self.diary = kept, None, Path(diary)
        if saving is not None:
            plant_clock()

    def forward(self, x):
        if x.is_cuda:
            if self.kept is None:
                with self.diary.open("a") as file:
                    print(os.getpid(), torch.cuda.mem_get_info()[0] / 1e6, file=file)
                self.kept = megabytes(self.kept_mb, x)
            megabytes(self.needs[self.training] * len(x), x)
            if self.saving is not None:
                take(0.01 + self.saving * x.is_contiguous())
        return self.inner(x)


def heavy(mb):
    module = tiny()
    module.register_buffer("ballast", torch.empty(mb * 10**6, dtype=torch.uint8))
    return module


class Shifting(nn.Module):
    """On a GPU, its last convolution takes a new one of `shapes` batch sizes at every `period`th call."""

    def __init__(self, shapes, period=1, kernel=1):
        super().__init__()
        self.inner, self.shapes, self.period, self.calls = tiny(), shapes, period, 0
        self.weight = nn.Parameter(torch.randn(1, 3, kernel, kernel))

    def forward(self, x):
        self.calls += x.is_cuda
        rows = 1 + self.calls // self.period % self.shapes
        return self.inner(x) + 0 * functional.conv2d(x[:1].expand(rows, -1, -1, -1), self.weight).mean()


class Selecting(nn.Module):
    """Convolves the images that are finite, which are all of them."""

    def __init__(self):
        super().__init__()
        self.inner = tiny()

    def forward(self, x):
        return self.inner(x[x.isfinite().flatten(1).all(1)])


def _compiled_part(y):
    return torch.compile(_doubled, fullgraph=True, backend="eager")(y)


def _doubled(y):
    return 2 * y


class Planted(nn.Module):
    """Has the fault that is asked for, on a GPU."""

    def __init__(self, fault):
        super().__init__()
        self.inner, self.fault = tiny(), fault
        self.offset = torch.zeros(4)  # Not a buffer, so it stays on the CPU.

    def forward(self, x):
        y, fault = self.inner(x), self.fault if x.is_cuda else None
        if fault == "mismatch":
            y = y + self.offset
        if fault == "read":
            y = y * (y.sum().item() != 0)
        if fault == "mask":
            y = y + y[y > 0].sum()
        if fault == "copy":
            y = y + self.offset.to(x.device)
        if fault == "cond":
            y = torch.cond(y.sum() > 0, lambda y: y + 1, lambda y: y - 1, (y,))
        if fault == "compiled_part":
            y = _compiled_part(y)
        if fault == "refuses_modes" and torch._C._len_torch_dispatch_stack():
            raise RuntimeError("not under a dispatch mode")
        if fault == "empty_cache":
            megabytes(50, x)
            torch.cuda.empty_cache()
        if fault == "full_in_capture" and torch.cuda.is_current_stream_capturing():
            megabytes(10**7, x)
        return y


class ManyHeads(nn.Module):
    """Fused attention refuses a batch of over 65,535, long before this fills a card."""

    def forward(self, x):
        return functional.scaled_dot_product_attention(x, x, x, dropout_p=0.1)


class HalfWithCudnn(nn.Linear):
    """Like a recurrent layer, which cuDNN runs in fp16 whatever the type of autocast."""

    def __init__(self):
        super().__init__(768, 4)

    def forward(self, x):
        if not (x.is_cuda and torch.backends.cudnn.enabled):
            return super().forward(x.flatten(1))
        with torch.autocast("cuda", torch.float16):
            return super().forward(x.flatten(1))


class Recurrent(nn.LSTM):
    def __init__(self):
        super().__init__(48, 4, batch_first=True)

    def forward(self, x):
        return super().forward(x.view(len(x), 16, 48))[0][:, -1]
