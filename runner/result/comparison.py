"""The verdict on one metric, as the table `comparisons` of `ab` holds it."""

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["faster", "slower", "better", "worse", "same", "inconclusive", "incomparable"]


@dataclass(frozen=True)
class Comparison:
    """The verdict on one metric: the ratio of B's time to A's, and its confidence interval."""

    metric: str
    ratio: float | None
    """B's time over A's. For any metric, it is above 1 if B is worse."""
    low: float | None
    high: float | None
    verdict: Verdict
    a: float | None = None
    b: float | None = None
    """`a` and `b` are each side's value of the metric, in the metric's own unit."""
    case: str = ""
    """The job of a sweep, where several are compared."""
    reason: str = ""
    """Why the verdict is `incomparable`."""
    remark: str = ""
    """What a reader of the ratio must know, such as a reduced batch."""
