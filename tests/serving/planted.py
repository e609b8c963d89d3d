"""A model of known service times, on a clock that only it and the waits for arrivals move."""

import sys
from unittest import mock

import numpy as np
from torch import nn

from runner.benchmarks.serve import load
from tests.fakes import Time

CLOCK = Time()


def wait_until(moment):
    CLOCK.spend(max(moment - CLOCK(), 0) + Planted.lag_s)
    return max(CLOCK(), moment)


def clock():
    return mock.patch.multiple(load, now=CLOCK, wait_until=wait_until)


class ByTokens(nn.Module):
    def forward(self, input_ids):
        CLOCK.spend(0.0005 * input_ids.numel())
        return input_ids.float().mean(1, keepdim=True)


class Planted(nn.Module):
    """A batch takes `fixed` seconds and `each` for a sample, and `cold` more after a pause."""

    lag_s = 0.0

    def __init__(self, fixed=0.01, each=0.0, cold=0.0, exponential=False):
        super().__init__()
        self.fixed, self.each, self.cold, self.exponential = fixed, each, cold, exponential
        self._generator, self._last = np.random.default_rng(0), 0.0
        if "pytest" not in sys.modules:  # In a worker.
            clock().start()

    def forward(self, x):
        seconds = self.fixed + self.each * len(x) + self.cold * (CLOCK() > self._last)
        CLOCK.spend(self._generator.exponential(seconds) if self.exponential else seconds)
        self._last = CLOCK()
        return x
