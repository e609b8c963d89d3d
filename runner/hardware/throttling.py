"""Whether a card was really slowed. NVML also gives reasons while the card runs at its full clock."""

import itertools
import statistics
from collections.abc import Sequence

REASONS = {
    0x1: "idle",
    0x2: "application clock setting",
    0x4: "power cap",
    0x8: "hardware slowdown",
    0x10: "sync boost",
    0x20: "software thermal slowdown",
    0x40: "hardware thermal slowdown",
    0x80: "power brake",
    0x100: "display clock setting",
    0x200: "board limit",
    0x400: "reliability limit",
}
"""NVML's clock event reasons, by bit."""
SLOWDOWNS = {REASONS[bit] for bit in (0x8, 0x20, 0x40, 0x80)}
"""Thermal and hardware slowdowns. One sample of any is worth a warning."""
LIMITS = {REASONS[bit] for bit in (0x2, 0x4, 0x10, 0x100)}
"""Only under these is the clock compared with the card's maximum, which many cards never reach."""
FALL = 0.05
"""A clock that is this much below its reference has fallen."""
FALLEN_SHARE = 0.10
"""The share of the samples in which it must have fallen."""

Sample = tuple[int | None, Sequence[str]]
"""The SM clock in MHz, and the reasons given for it."""


def reason_names(bits: int) -> tuple[str, ...]:
    """Every bit that is set. One without a name is given in hexadecimal."""
    each = (1 << place for place in range(bits.bit_length()))
    return tuple(REASONS.get(bit, hex(bit)) for bit in each if bits & bit)


def throttling(samples: Sequence[Sample], max_mhz: int | None) -> str | None:
    """What slowed the card during these samples, as a sentence; None if nothing did."""
    slowdowns = sorted({reason for _, reasons in samples for reason in reasons} & SLOWDOWNS)
    found = [f"the GPU reported {' and '.join(slowdowns)}"] if slowdowns else []
    if fall := _fall(samples, max_mhz):
        found.append(fall)
    return f"{'; '.join(found)}." if found else None


def _fall(samples: Sequence[Sample], max_mhz: int | None) -> str | None:
    busy = [(mhz, set(reasons)) for mhz, reasons in samples if mhz and "idle" not in reasons]
    highest_so_far = itertools.accumulate((mhz for mhz, _ in busy), max)
    fallen = []
    for (mhz, reasons), highest in zip(busy, highest_so_far, strict=True):
        reference = max_mhz if max_mhz and reasons & LIMITS else highest
        if mhz < (1 - FALL) * reference:
            fallen.append((mhz, reference, reasons))
    if not fallen or len(fallen) < FALLEN_SHARE * len(busy):
        return None
    clocks, references, given = zip(*fallen, strict=True)
    causes = ", ".join(sorted(set().union(*given))) or "no reason given"
    return (
        f"the GPU's clock was down to {statistics.median(clocks):,.0f} MHz from {max(references):,} "
        f"in {len(fallen) / len(busy):.0%} of the samples ({causes})"
    )
