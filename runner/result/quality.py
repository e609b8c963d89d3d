"""How far a language model's run is from eager fp32, as it is saved and worded."""

from typing import Any

from runner.formats import interval, number
from runner.result import Result

KL, AGREEMENT = "generate/kl_divergence", "generate/top_token_agreement"
PERPLEXITY, FP32_PERPLEXITY = "generate/perplexity", "generate/fp32_perplexity"
METRICS = (KL, AGREEMENT, PERPLEXITY, FP32_PERPLEXITY)
"""Without a figure, the scope of `KL` says why there is none."""
EAGER_FP32 = {
    "engine": "torch",
    "quantize": None,
    "precision": "fp32",
    "weights_dtype": "fp32",
    "compile": False,
}


def is_reference(config: dict[str, Any], model: dict[str, Any]) -> bool:
    """Whether a run generates in eager fp32, which the others are compared with."""
    is_plain = all(config.get(key) == value for key, value in EAGER_FP32.items())
    return is_plain and config["benchmark"]["kind"] == "generate" and "weight_type" not in model


def describe(result: Result) -> str:
    """Return "has a KL divergence of ...", or why it has none, or "" if it needs none."""
    metrics = result.metrics
    if KL not in metrics:
        return f"has no KL divergence from fp32: {result.scopes[KL]}" if KL in result.scopes else ""
    ends = f" (95% confidence interval {found})" if (found := interval(metrics, KL)) else ""
    return (
        f"has a KL divergence of {number(metrics[KL])} from fp32{ends}, the same top token "
        f"{metrics[AGREEMENT]:.1%} of the time, and a perplexity of {number(metrics[PERPLEXITY], 4)} against "
        f"{number(metrics[FP32_PERPLEXITY], 4)}"
    )


def text_scored(result: Result) -> str:
    """Identify the tokens that a run was scored on. Only figures on the same ones compare."""
    dataset = result.config.get("dataset") or {}
    sample = [dataset, result.config.get("seed")] if dataset.get("kind") == "text" else []
    return repr([result.scopes[KL], sample])
