"""The metrics and figures of a phase that is measured as a rate: `train` and `test`."""

from collections.abc import Iterator
from typing import Any

from runner.formats import number
from runner.kinds.common.figures import (
    costs,
    detector_scopes,
    figure,
    phase_metrics,
    reduced_batch_remark,
    subrow,
)
from runner.kinds.common.kind import KeyFigure
from runner.result import Result, accuracy
from runner.result.metric import Metric, Use
from runner.result.metrics import MAIN_STEP, REPEATED, batch_unit, rate


def metrics(phase: str) -> list[Metric]:
    """Declare a phase's rate in each unit. Every model has samples/s, beside any images/s or tokens/s."""
    options: dict[str, Any] = {"use": MAIN_STEP | Use.BATCH_PLOT, "mention_above": 0.1, **REPEATED}
    own = [rate(f"{phase}/{unit}_per_s", phase, f"{unit}/s", **options) for unit in ("images", "tokens")]
    others = tuple(each.name for each in own)
    return [
        *own,
        rate(f"{phase}/samples_per_s", phase, "samples/s", in_own_units=others, **options),
        rate(f"{phase}/gflop_per_s", "achieved", "GFLOP/s"),
    ]


def priced(phase: str) -> dict[str, str]:
    return {f"{phase}/{unit}_per_s": unit for unit in ("tokens", "images", "samples")}


def figures(phase: str, result: Result) -> Iterator[KeyFigure]:
    own = phase_metrics(phase, result)
    unit = batch_unit(result.metrics, phase)
    if f"{unit}_per_s" not in own:
        return
    yield figure(f"{phase}/{'tokens' if 'tokens_per_s' in own else unit}_per_s", result, result.scopes[phase])
    if "tokens_per_s" in own:
        yield figure(f"{phase}/samples_per_s", result)._replace(label="  rate")
    if own.get("padding_share"):
        padding = f"{own['padding_share']:.1%}"
        yield KeyFigure("  padding", padding, "", "of the positions that were computed; no rate counts it")
    batch = reduced_batch_remark(result.metrics, phase) or f"batch {own['batch_size']:.0f}"
    done = f"{own[unit]:,.0f} {unit} at {batch}, {number(own['step_ms'])} ms a step"
    seconds = subrow(f"{phase}/seconds", result, done)
    is_paired = result.first_pass and result.first_pass.metrics.get(f"{phase}/seconds") != own["seconds"]
    yield seconds._replace(label="  at that rate") if is_paired else seconds
    if "projected_seconds" in own:
        whole = f"scaled up to {own[f'projected_{unit}']:,.0f} {unit}; not measured"
        yield subrow(f"{phase}/projected_seconds", result, whole)
    if "input_wait_seconds" in own:
        split = f"{own['input_wait_share']:.1%} of the time; compute took {number(own['compute_seconds'])} s"
        yield subrow(f"{phase}/input_wait_seconds", result, split)
    if "top1" in own:
        yield _accuracy("test/top1", result, f"top-5 {own['top5']:.4f}")
    if "map" in own:
        yield _accuracy("test/map", result, f"11-point; by area {own['map_area']:.4f}")
    if "coco_ap" in own:
        parts = f"COCO's, at IoU 0.5 to 0.95; AP50 {own['coco_ap50']:.4f}, AP75 {own['coco_ap75']:.4f}"
        yield _accuracy("test/coco_ap", result, parts)
    yield from detector_scopes(phase, result)
    if "scaling_efficiency" in own:
        yield from _scaling(phase, result)
    if "gflop_per_s" in own:
        each = (
            f"{number(own[f'gflop_per_{unit[:-1]}'])} GFLOP {'an image' if unit == 'images' else 'a sample'}"
        )
        yield subrow(f"{phase}/gflop_per_s", result, each)
    yield from costs(phase, result)


def _accuracy(name: str, result: Result, detail: str) -> KeyFigure:
    found = accuracy.of(result, name)
    ends = "{:.3f} to {:.3f}".format(*found.interval) if found.interval else ""
    detail += f"; on only {found.amount}" if found.cut else ""
    return subrow(name, result, detail)._replace(value=f"{found.value:.4f}", interval=ends)


def _scaling(phase: str, result: Result) -> Iterator[KeyFigure]:
    own, name = phase_metrics(phase, result), f"{phase}/scaling_efficiency"
    ends = [f"{result.metrics[key]:.0%}" for key in (f"{name}_low", f"{name}_high") if key in result.metrics]
    yield subrow(name, result, result.scopes[name])._replace(
        value=f"{result.metrics[name]:.0%}", interval=" to ".join(ends)
    )
    if "communication_ms" in own:
        share = f"per step, {own['communication_share']:.1%} of the step time"
        yield subrow(f"{phase}/communication_ms", result, share)
    yield KeyFigure(
        "  rank spread",
        f"{own['rank_spread']:.1%}",
        "",
        "1 - fastest / slowest, of the ranks' step times",
    )
