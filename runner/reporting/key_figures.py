"""The few figures of a result that the terminal shows."""

from collections.abc import Iterator

from runner import kinds
from runner.analysis import price
from runner.formats import interval, number
from runner.kinds.common.catalogue import declared, names, shown
from runner.kinds.common.figures import figure, phase_metrics, scope_of
from runner.kinds.common.kind import KeyFigure
from runner.result import Result, accuracy
from runner.result.metric import Use


def figures(result: Result) -> list[KeyFigure]:
    """Return the rows of the result's kind, and then those on its engine and on the device's ceilings."""
    metrics, own = result.metrics, kinds.named(result.kind).figures
    if own:
        rows = list(own(result))
    else:
        rows = [figure(name, result, scope_of(result, name)) for name in shown(names(Use.HEADLINE), metrics)]
    for name in (name for name in metrics if name.endswith(f"/{price.COST}")):
        rows.append(KeyFigure("cost", number(metrics[name]), interval(metrics, name), result.scopes[name]))
    if "engine/model_mb" in metrics:
        rows += _engine(result)
    if "engine/cosine" in metrics:
        ends = [
            f"{metrics[name]:.4f}" for name in ("engine/cosine_low", "engine/cosine_high") if name in metrics
        ]
        detail = f"{result.scopes['engine/cosine']}; the lowest is {metrics['engine/min_cosine']:.4f}"
        rows.append(KeyFigure("agreement", f"{metrics['engine/cosine']:.4f}", " to ".join(ends), detail))
    if "roofline/gflop_per_s" in metrics:
        ceilings = f"{number(metrics['roofline/gflop_per_s'])} GFLOP/s"
        rows.append(
            KeyFigure("ceilings", ceilings, "", f"memory {number(metrics['roofline/gb_per_s'])} GB/s")
        )
    return rows


def _engine(result: Result) -> Iterator[KeyFigure]:
    own, environment = phase_metrics("engine", result), result.environment
    before = ""
    if "unquantized_model_mb" in own:
        before = f"{number(own['unquantized_model_mb'])} MB before {environment.get('quantize', 'int8')}"
    if "calibration_samples" in own:
        before += f"; calibrated on {own['calibration_samples']:,.0f} samples of {environment['calibration']}"
    yield figure("engine/model_mb", result, before)
    if "output_error" in own:
        yield KeyFigure(
            "  output error", number(own["output_error"]), "", result.scopes["engine/output_error"]
        )
    if "accuracy_drop" in own:
        ends = f"{own['accuracy_drop_low']:.3f} to {own['accuracy_drop_high']:.3f}"
        yield KeyFigure("  accuracy lost", f"{own['accuracy_drop']:.4f}", ends, result.scopes[accuracy.DROP])
    stages = {name: own[key] for name in ("export", "quantize", "setup") if (key := f"{name}_seconds") in own}
    parts = ", ".join(
        f"{declared(f'engine/{name}_seconds').label} {number(s)} s" for name, s in stages.items()
    )
    cached = ""
    if own.get("cache_hits"):
        cached = "; partly from the cache" if own["cache_misses"] else "; from the cache"
    yield KeyFigure("  preparing", f"{number(sum(stages.values()))} s", "", f"not timed: {parts}{cached}")
