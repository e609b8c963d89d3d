"""Give a verdict on two runs' accuracies, from the images that both of them reached."""

import math
from dataclasses import replace

from runner.analysis import common_images
from runner.analysis.compare.verdicts import Estimate, make_comparison
from runner.result import Result, accuracy
from runner.result.comparison import Comparison

FLOOR = 1e-4
"""An accuracy of 0 counts as this, so that there is a ratio."""


def compare(metric: str, a: Result, b: Result, alpha: float, case: str = "") -> Comparison:
    if lacking := [side for side, result in (("A", a), ("B", b)) if metric not in result.metrics]:
        return Comparison(
            metric, None, None, None, "incomparable", case=case, reason=f"missing from {lacking[0]}"
        )
    if not (common := common_images.accuracies([a, b], metric)):
        values = a.metrics[metric], b.metrics[metric]
        return Comparison(
            metric, None, None, None, "incomparable", *values, case, "they reached different images"
        )
    first, second = common
    error = 0.0  # On the whole set there is nothing left to estimate.
    if first.cut and metric in accuracy.TOP_RANKS:
        # Only the images on which the two disagree carry information. Add one, so that none is not certainty.
        hits = [max(each.value * each.images, 1) for each in common]
        error = math.sqrt((common_images.disagreements(a, b, metric) + 1) / math.prod(hits))
    elif first.cut:  # The result does not keep what pairing an mAP would need.
        widths = [
            math.log(max(high, FLOOR) / max(low, FLOOR))
            for low, high in (e.interval or (0, 1) for e in common)
        ]
        error = Estimate.from_half_width(0, math.hypot(*widths) / 2).standard_error
    change = Estimate(math.log(max(first.value, FLOOR) / max(second.value, FLOOR)), error)
    found = make_comparison(metric, change, alpha, first.value, second.value, case)
    remarks = [f"on {first.amount}"] if first.cut else []
    if min(first.value, second.value) == 0:
        remarks.append(f"0 counts as {FLOOR:g}")
    return replace(found, remark="; ".join(remarks))
