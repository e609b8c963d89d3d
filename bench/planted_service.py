"""Models whose service times are known, and what queueing theory says that they carry."""

import math
import time
from decimal import Decimal, localcontext

import numpy as np
from scipy.optimize import brentq
from torch import Tensor, nn


class Planted(nn.Module):
    """Each call keeps the CPU for `seconds`, or for an exponential time of that mean."""

    def __init__(self, seconds: float, exponential: bool = False) -> None:
        super().__init__()
        self._seconds, self._exponential, self._generator = seconds, exponential, np.random.default_rng()

    def forward(self, x: Tensor) -> Tensor:
        end = time.perf_counter()
        end += self._generator.exponential(self._seconds) if self._exponential else self._seconds
        while time.perf_counter() < end:
            pass
        return x


def highest_rate(seconds: float, exponential: bool, instances: int, limit_s: float) -> float:
    """For M/D/1, M/M/1 and M/M/2."""
    service = 1 / seconds

    def late(rate: float) -> float:
        if not exponential:
            return _late_in_m_d_1(rate, seconds, limit_s)
        draining = instances * service - rate
        if instances == 1:
            return math.exp(-draining * limit_s)
        load, alone = rate / (2 * service), math.exp(-service * limit_s)
        waits = 2 * load**2 / (1 + load)  # Erlang's C formula.
        queued = (draining * alone - service * math.exp(-draining * limit_s)) / (draining - service)
        return (1 - waits) * alone + waits * queued

    return float(brentq(lambda rate: late(rate) - 0.01, 0.01 * service, 0.999 * instances * service))


def _late_in_m_d_1(rate: float, seconds: float, limit_s: float) -> float:
    """Erlang's formula. Its terms alternate in sign, so it needs many digits."""
    with localcontext(prec=80):
        arriving, service, wait = Decimal(rate), Decimal(seconds), Decimal(limit_s - seconds)
        parts = (arriving * (k * service - wait) for k in range(int(wait / service) + 1))
        terms = (x**k / math.factorial(k) * (-x).exp() for k, x in enumerate(parts))
        return float(1 - (1 - arriving * service) * sum(terms))
