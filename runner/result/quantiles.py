"""Quantiles of the distributions behind confidence intervals.

SciPy takes a quarter of a second to import, so it waits for its first use, and does not hold up a command.
"""

Z_95 = 1.959964
"""The half-width of a normal distribution's central 95%, in standard deviations."""


def student_t(degrees_of_freedom: float, probability: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(min(degrees_of_freedom, 1e9), probability))


def beta(a: float, b: float, probability: float) -> float:
    from scipy.special import betaincinv

    return float(betaincinv(a, b, probability))
