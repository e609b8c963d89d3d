"""The rows of a result's summary that several kinds share."""

from collections.abc import Iterator

from runner.formats import interval, number
from runner.kinds.common.catalogue import declared
from runner.kinds.common.kind import KeyFigure
from runner.result import Result


def scope_of(result: Result, name: str) -> str:
    return result.scopes.get(name) or result.scopes.get(name.partition("/")[0], "")


def figure(name: str, result: Result, detail: str = "") -> KeyFigure:
    """Return a main row, with the metric's declared label and unit, and its confidence interval if any."""
    metric = declared(name)
    value = f"{number(result.metrics[name])} {metric.unit}"
    return KeyFigure(metric.label, value, interval(result.metrics, name), detail)


def subrow(name: str, result: Result, detail: str = "") -> KeyFigure:
    row = figure(name, result, detail)
    return row._replace(label=f"  {row.label}")


def phase_metrics(phase: str, result: Result) -> dict[str, float]:
    return {
        name.removeprefix(f"{phase}/"): v
        for name, v in result.metrics.items()
        if name.startswith(f"{phase}/")
    }


def detector_scopes(phase: str, result: Result) -> Iterator[KeyFigure]:
    for scope in ("network", "with_nms", "end_to_end"):
        if (name := f"{phase}/{scope}_fps") in result.metrics:
            yield subrow(name, result, result.scopes[name])
    if (boxes := result.metrics.get(f"{phase}/nms_boxes_per_image")) is not None:
        yield KeyFigure("  reached NMS", f"{boxes:,.0f} boxes", "", "per image, in the first batch")


def costs(phase: str, result: Result) -> Iterator[KeyFigure]:
    own = phase_metrics(phase, result)
    compiling = f"of which compiling {number(own['compile_seconds'])} s" if "compile_seconds" in own else ""
    yield subrow(f"{phase}/warmup_seconds", result, compiling)
    where = "tensors on the GPU" if "peak_reserved_mb" in own else "the whole process"
    where += ", and the engine's own memory" if "engine/gpu_memory_mb" in result.metrics else ""
    if "instances" in result.environment:
        where += ", in the instance that used most"
    elif "world_size" in own:
        where += ", on the rank that used most"
    yield KeyFigure("  peak memory", f"{own['peak_memory_mb']:,.0f} MB", "", where)
    for name in (f"joules_per_{one}" for one in ("image", "sample", "token")):
        if name in own:
            yield subrow(f"{phase}/{name}", result, "the whole card")


def model_name(result: Result) -> str:
    return result.model.get("name") or "The network"


def reduced_batch_remark(metrics: dict[str, float], metric: str) -> str:
    """Return a remark for a table. It is empty unless the metric's phase ran below its reference batch."""
    phase = metric.partition("/")[0]
    if not (reference := metrics.get(f"{phase}/reference_batch_size")):
        return ""
    return f"batch {metrics[f'{phase}/batch_size']:g}, as {reference:g} did not fit"
