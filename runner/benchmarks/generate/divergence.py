"""Compare two models' next-token distributions, with intervals over the passages."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from runner.result import jackknife, quality, summary
from runner.result.accuracy import wilson_interval

GROUP_TOKENS = 32
"""A longer text is split into groups of at most this many tokens. The groups count as independent."""
LEAST_GROUPS = 4


def by_token(logits: Tensor, expected: Tensor, tokens: Tensor) -> np.ndarray:
    """Return a row for each token: KL(fp32 || run), whether the top tokens agree, and each one's loss."""
    own, fp32 = (each.cpu().double().log_softmax(1) for each in (logits, expected))
    divergence = torch.where(fp32.isneginf(), 0, fp32.exp() * (fp32 - own)).sum(1).clamp(min=0)
    losses = (-each.gather(1, tokens.cpu()[:, None])[:, 0] for each in (own, fp32))
    return torch.stack([divergence, own.argmax(1) == fp32.argmax(1), *losses], dim=1).numpy()


def metrics(texts: Sequence[np.ndarray]) -> dict[str, float]:
    """Return the means over all tokens, with intervals by the jackknife, given each text's `by_token`."""
    groups = [part for rows in texts for part in np.array_split(rows, math.ceil(len(rows) / GROUP_TOKENS))]
    sums, counts = np.array([each.sum(0) for each in groups]), np.array(list(map(len, groups)))
    kl, agreement, loss, fp32_loss = map(float, sums.sum(0) / (total := int(counts.sum())))
    values = {
        quality.KL: kl,
        quality.AGREEMENT: agreement,
        quality.PERPLEXITY: math.exp(loss),
        quality.FP32_PERPLEXITY: math.exp(fp32_loss),
    }
    found = values | {"generate/quality_tokens": total}
    if len(groups) < LEAST_GROUPS:
        return found
    without_each = (sums.sum(0) - sums) / (total - counts)[:, None]
    kl_margin, margin, *loss_margins = map(jackknife.half_width, without_each.T)
    # A divergence has a long upper tail, so its interval is even on a log scale, as a perplexity's is.
    log_margins = {quality.KL: kl and kl_margin / kl}
    log_margins |= dict(zip((quality.PERPLEXITY, quality.FP32_PERPLEXITY), loss_margins, strict=True))
    for name, each in log_margins.items():
        found |= summary.with_interval(
            name, values[name], (values[name] / math.exp(each), values[name] * math.exp(each))
        )
    low, high = wilson_interval(agreement * total, total)  # Groups that all agree show no variation.
    ends = max(min(low, agreement - margin), 0.0), min(max(high, agreement + margin), 1.0)
    return found | summary.with_interval(quality.AGREEMENT, agreement, ends)
