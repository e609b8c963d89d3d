"""Decide whether a GPU was really throttled. NVML also reports throttle reasons at the full clock speed."""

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
"""Reasons under which the clock is compared with the GPU's maximum, which many GPUs never reach.

Under any other reason, it is compared with the highest clock sampled so far.
"""
MIN_CLOCK_DROP = 0.05
"""A clock counts as dropped when it is more than this fraction below its reference."""
MIN_DROPPED_SHARE = 0.10
"""Throttling is reported when the clock has dropped in at least this share of the non-idle samples."""

ClockSample = tuple[int | None, Sequence[str]]
"""The SM clock in MHz, and the reasons given for it."""


def reason_names(bits: int) -> tuple[str, ...]:
    """Return the name of each bit that is set. A bit without a name is given in hexadecimal."""
    each = (1 << place for place in range(bits.bit_length()))
    return tuple(REASONS.get(bit, hex(bit)) for bit in each if bits & bit)


def throttling(samples: Sequence[ClockSample], max_mhz: int | None) -> str | None:
    """Return a sentence that says what slowed the GPU during these samples, or None if nothing did."""
    slowdowns = sorted({reason for _, reasons in samples for reason in reasons} & SLOWDOWNS)
    found = [f"the GPU reported {' and '.join(slowdowns)}"] if slowdowns else []
    if drop := _clock_drop(samples, max_mhz):
        found.append(drop)
    return f"{'; '.join(found)}." if found else None


def _clock_drop(samples: Sequence[ClockSample], max_mhz: int | None) -> str | None:
    busy = [(mhz, set(reasons)) for mhz, reasons in samples if mhz and "idle" not in reasons]
    highest_so_far = itertools.accumulate((mhz for mhz, _ in busy), max)
    dropped = []
    for (mhz, reasons), highest in zip(busy, highest_so_far, strict=True):
        reference = max_mhz if max_mhz and reasons & LIMITS else highest
        if mhz < (1 - MIN_CLOCK_DROP) * reference:
            dropped.append((mhz, reference, reasons))
    if not dropped or len(dropped) < MIN_DROPPED_SHARE * len(busy):
        return None
    clocks, references, given = zip(*dropped, strict=True)
    causes = ", ".join(sorted(set().union(*given))) or "no reason given"
    return (
        f"the GPU's clock was down to {statistics.median(clocks):,.0f} MHz from {max(references):,} "
        f"in {len(dropped) / len(busy):.0%} of the samples ({causes})"
    )
