"""Networks whose amount of work is known by construction."""

import os
import random
import time
from typing import Any

import torch
from torch import Tensor, nn


def stack(depth: int, width: int = 32) -> nn.Module:
    """Return `depth` equal convolutions of `width` channels, so that 21 are 5% more work than 20."""
    layers: list[nn.Module] = []
    for _ in range(depth):
        convolution = nn.Conv2d(width, width, 3, padding=1)
        nn.init.kaiming_normal_(convolution.weight)
        layers += [convolution, nn.ReLU(inplace=True)]
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten())


class _Residual(nn.Sequential):
    def forward(self, x: Tensor) -> Tensor:
        return x + super().forward(x)


def residual_blocks(layers: int) -> nn.Module:
    """Return so many layers of four channels, two in each block."""
    blocks = (_Residual(nn.Conv2d(4, 4, 1), nn.Tanh()) for _ in range(layers // 2))
    return nn.Sequential(*blocks, nn.AdaptiveAvgPool2d(1), nn.Flatten())


def trivial() -> nn.Module:
    return nn.Sequential(nn.Flatten(), nn.LazyLinear(2))


def _spin(milliseconds: float) -> None:
    deadline = time.perf_counter() + milliseconds / 1000
    while time.perf_counter() < deadline:
        pass


class _Delay(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, forward_ms: float, backward_ms: float) -> Tensor:
        ctx.backward_ms = backward_ms
        _spin(forward_ms)
        return x.view_as(x)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        _spin(ctx.backward_ms)
        return gradient, None, None


class Delayed(nn.Conv2d):
    """A convolution that also busy-waits for `delays` milliseconds: (forward, backward)."""

    delays = (0.0, 0.0)

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(_Delay.apply(input, *self.delays))


def crashing(job: int) -> nn.Module:
    """Return the trivial network, or raise or abort if the job has a planted fault."""
    if planted_fault(job) == "raise":
        raise RuntimeError("planted")
    if planted_fault(job) == "crash":
        os.abort()
    return trivial()


def planted_fault(job: int) -> str | None:
    return {7: "raise", 13: "crash"}.get(job % 20)


class _Ballast(nn.Module):
    """Passes its input on, and saves so many megabytes for the backward pass."""

    def __init__(self, megabytes: int) -> None:
        super().__init__()
        self.megabytes = megabytes

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        ballast = torch.ones(250_000 * self.megabytes + 1, device=x.device)
        return x * ballast[0]  # Saving the view keeps all of its storage.


def resnet_with_ballast(megabytes: int) -> nn.Module:
    from torchvision.models import resnet18

    model = resnet18()
    model.layer2.append(_Ballast(megabytes))
    return model


class Working(nn.Module):
    """Uses a known amount of CPU time, however fast the machine is just now. Other work still delays it.

    A batch of one takes `milliseconds`, each further image adds half of that, and channels_last halves it.
    With a `spread`, the times are log-normal around that.
    """

    def __init__(self, milliseconds: float, spread: float = 0.0) -> None:
        super().__init__()
        self.milliseconds, self.spread, self.random = milliseconds, spread, random.Random()
        self.scale = nn.Parameter(torch.ones(()))

    def forward(self, x: Tensor) -> Tensor:
        cost = working_ms(self.milliseconds, len(x), not x.is_contiguous())
        deadline = time.thread_time() + cost * self.random.lognormvariate(0, self.spread) / 1000
        output = self.scale * x[:, :, 0, 0]
        while time.thread_time() < deadline:
            pass
        return output


def working_ms(milliseconds: float, batch: int, channels_last: bool) -> float:
    return milliseconds * (batch + 1) / (4 if channels_last else 2)
