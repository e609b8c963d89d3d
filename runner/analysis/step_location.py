"""Where in a run of commits a step lies, given noisy measurements against the first of them.

Each measurement moves a probability for every commit, so that no single one can rule out the right half.
"""

import itertools
from collections.abc import Sequence

import numpy as np
from scipy.special import logsumexp

from runner.analysis.compare.verdicts import Estimate

FREEDOM = 4
"""Of the Student's t that the noise is taken to follow. Its heavy tails make a wild measurement cheap."""
SIZE_ERRORS, NOISE_FACTORS = (-1.5, -0.5, 0.5, 1.5), (0.6, 1.0, 1.6)
"""The step's size and the noise are known only roughly, so these variations of each are averaged."""
LEAST_NOISE = 0.1
"""As a share of the step."""


def probabilities(
    commits: Sequence[int], measured: Sequence[tuple[int, float]], step: Estimate, noise: float
) -> np.ndarray:
    """Return, for each of the `commits` after the first, the probability that it is the first with the step.

    `commits` are ascending positions in the history, and a gap makes the commit after it likelier. `measured`
    has a position and its log ratio to the first commit. `noise` is such a ratio's standard deviation.
    """
    places = np.searchsorted(commits[1:], [position for position, _ in measured])
    values = np.array([value for _, value in measured])
    sizes = [step.value + errors * step.standard_error for errors in SIZE_ERRORS]
    scales = [max(factor * noise, LEAST_NOISE * abs(step.value)) for factor in NOISE_FACTORS]
    likelihoods = []
    for size, scale in itertools.product(sizes, scales):
        before, after = _log_density(values, scale), _log_density(values - size, scale)
        gains = np.bincount(places, after - before, len(commits) - 1)
        likelihoods.append(before.sum() + np.cumsum(gains[::-1])[::-1])
    logs = logsumexp(likelihoods, axis=0) + np.log(np.diff(commits))
    return np.exp(logs - logsumexp(logs))


def _log_density(errors: np.ndarray, scale: float) -> np.ndarray:
    return -np.log(scale) - (FREEDOM + 1) / 2 * np.log1p((errors / scale) ** 2 / FREEDOM)


def most_telling(commits: Sequence[int], chances: np.ndarray) -> int:
    """Return the inner commit that is closest to as likely to have the step as not."""
    return commits[1 + int(np.argmin(np.abs(np.cumsum(chances)[:-1] - 0.5)))]
