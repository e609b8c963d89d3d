"""Models whose memory is known by hand."""

import os
from pathlib import Path

import torch
import torch.distributed as dist
from torch import nn
from torch.utils._python_dispatch import TorchDispatchMode

from runner.inputs.trees import tensors

WIDE = ("model=custom", "model.target=tests.benchmarks.memory_toys.Wide", "model.input_size=[500]")
ROW_MB = 500 * 4 / 1e6
"""One sample of every activation of `Wide`."""


class Ballast(nn.Module):
    def __init__(self, saved_mb, scratch_mb):
        super().__init__()
        self.saved_mb, self.scratch_mb = saved_mb, scratch_mb

    def forward(self, x):
        torch.empty(250_000 * self.scratch_mb, device=x.device)
        return x * torch.ones(250_000 * self.saved_mb + 1, device=x.device)[0]


class Block(nn.Module):
    """Its in-place ReLU saves the tensor that both of its next layers save, one of them through a view."""

    def __init__(self):
        super().__init__()
        self.first, self.relu = nn.Linear(500, 500), nn.ReLU(inplace=True)
        self.left, self.right = nn.Linear(500, 500), nn.Linear(500, 500)

    def forward(self, x):
        x = self.relu(self.first(x))
        return self.left(x) + self.right(x.view(-1, 500))


class Wide(nn.Module):
    def __init__(self, saved_mb=0, scratch_mb=0, blocks=2):
        super().__init__()
        self.blocks = nn.ModuleList(Block() for _ in range(blocks))
        self.ballast, self.head = Ballast(saved_mb, scratch_mb), nn.Linear(500, 4)

    def forward(self, x):
        for block in self.blocks:
            x = block(x)
        return self.head(self.ballast(x))


class KeepsTable(Wide):
    def __init__(self):
        super().__init__()
        self.table = torch.zeros(25_000_000)

    def forward(self, x):
        return super().forward(x) + self.table[:4]


class KeepsRealTable(Wide):
    """Its table has values even in a prediction, since it names its device."""

    def __init__(self):
        super().__init__()
        self.table = torch.zeros(5000, 5000, device="cpu")

    def forward(self, x):
        return super().forward(x) * self.table.t()[0].flatten()[:4]


class Selects(Wide):
    def forward(self, x):
        return super().forward(x) + x[x > 0].sum()


def counting_exchanges(log):
    """Rank 0 writes F for each forward pass, and X for each exchange of gradients between ranks."""
    if dist.get_rank():
        return Wide()

    def note(event):
        with Path(f"{log}{os.getpid()}").open("a") as file:
            file.write(event)

    class Exchanges(TorchDispatchMode):
        def __torch_dispatch__(self, func, types, args=(), kwargs=None):
            # The harness's own collectives are of one number.
            if "c10d" in str(func) and "reduce" in str(func) and next(tensors(args)).numel() > 1:
                note("X")
            return func(*args, **(kwargs or {}))

    backward = torch.autograd.backward

    def watched(*arguments, **named):
        with Exchanges():
            backward(*arguments, **named)

    torch.autograd.backward = watched
    module = Wide()
    module.register_forward_pre_hook(lambda *_: note("F"))
    return module
