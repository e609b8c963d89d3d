"""Apply `price_per_hour`: what a million samples or tokens cost at a phase's rate."""

from runner import kinds
from runner.result import Section

COST = "cost_per_million"


def costs(kind: str, metrics: dict[str, float], price_per_hour: float | None) -> Section:
    found = Section()
    for phase in kinds.named(kind).phases if price_per_hour else ():
        priced = kinds.named(phase).priced
        if not (price_per_hour and (rate := next(filter(metrics.get, priced), None))):
            continue
        for end, of_rate in {"": "", "_low": "_high", "_high": "_low"}.items():
            if not of_rate or (metrics.get(f"{rate}_low") and metrics.get(f"{rate}_high")):
                found.metrics[f"{phase}/{COST}{end}"] = 1e6 * price_per_hour / 3600 / metrics[rate + of_rate]
        found.scopes[f"{phase}/{COST}"] = (
            f"a million {priced[rate]} at {rate}, for {price_per_hour:g} an hour"
        )
    return found


def unit(phase: str, metrics: dict[str, float]) -> str:
    """Return what the phase's cost is for a million of."""
    priced = kinds.named(phase).priced
    return next((priced[rate] for rate in priced if metrics.get(rate)), "")
