"""The share of a step's multiply-adds that ran in each type."""

from collections import defaultdict

NOTABLE_SHARE = 0.05
"""A type with a smaller share is not named in the precision."""
_NAME = "/arithmetic_share/"
WEIGHT_SHARE = "engine/weight_share/"
"""With a type's name: its share of the weights in a quantized language model's matrix products."""


def metric(phase: str, type_name: str) -> str:
    return f"{phase}{_NAME}{type_name}"


def by_phase(metrics: dict[str, float]) -> dict[str, dict[str, float]]:
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for name, share in metrics.items():
        phase, is_share, type_name = name.partition(_NAME)
        if is_share:
            found[phase][type_name] = share
    return found


def notable(shares: dict[str, float]) -> list[str]:
    """Return the types to name, the largest share first."""
    return sorted((name for name in shares if shares[name] >= NOTABLE_SHARE), key=lambda name: -shares[name])
