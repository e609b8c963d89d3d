"""`benchmark=script`: the user's own script, unmodified."""

import itertools
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from runner.formats import counted, number
from runner.kinds.common.figures import figure, phase_metrics, subrow
from runner.kinds.common.kind import KeyFigure, Kind
from runner.kinds.common.tables import TextTable, text_table
from runner.kinds.common.work import TimedWork
from runner.result import Result, Row
from runner.result.metric import Metric
from runner.result.metrics import MAIN_STEP, REPEATED, rate, time
from runner.spec.run import BOOKKEEPING, RunSpec
from runner.spec.script import TORCH_SETTINGS, ScriptRunSpec, ScriptSpec

PARTS = ("data", "forward", "backward", "optimizer", "evaluation", "saving", "other")
SAMPLE_RATE, STEP_RATE = "script/samples_per_s", "script/steps_per_s"
HOTSPOTS_SHOWN = 10
METRICS = (
    rate(SAMPLE_RATE, "script", "samples/s", use=MAIN_STEP, **REPEATED),
    rate(STEP_RATE, "script", "steps/s", use=MAIN_STEP, in_own_units=(SAMPLE_RATE,), **REPEATED),
    time("script/step_ms", "step", follows=STEP_RATE, **REPEATED),
    time("script/median_step_ms", "median", is_median=True),
    time("script/startup_seconds", "start-up", "s", of_steps=False),
    Metric("script/steps", "steps", ""),
    Metric("script/samples_per_step", "samples in a step", ""),
    Metric("script/skipped_steps", "skipped updates", "", "lower"),
    Metric("script/epoch_steps", "steps in an epoch", ""),
    Metric("script/epoch_share", "share of an epoch that was timed", ""),
    Metric("script/period_steps", "steps between evaluations or checkpoints", ""),
    *(Metric(f"script/{part}_share", f"share of {part}", "") for part in PARTS),
    Metric("script/gpu_idle_share", "share of the time that the GPU was idle", "", "lower"),
)
KEYS = (
    *("benchmark", "gpu", "cudnn", *TORCH_SETTINGS),
    *("ref", "python", "budget_s", "warmup", "repeats", "timeout_s", "price_per_hour"),
)


def _job_name(run: RunSpec, settings: ScriptSpec) -> str:
    words = settings.words
    named = [word for word in words if word.endswith((".py", ".sh"))]
    named += [word for before, word in itertools.pairwise(words) if before == "-m"]
    return f"{PurePath((named or words)[0]).name} script"


def _conflict(run: RunSpec, settings: ScriptSpec) -> str | None:
    if settings.persistent_workers and settings.workers == 0:
        return "benchmark.persistent_workers=true needs workers, and benchmark.workers is 0."
    return None


def _work(metric: Metric, result: Result) -> TimedWork:
    """A step is the same work only at the same batch size. A sample is at any."""
    model = result.model
    shapes = model.get("sample_shapes", [])  # `unranked` judges those that vary.
    scope = {"kind of step": model.get("step"), "shape of a sample": shapes[0] if len(shapes) == 1 else None}
    if metric.name == SAMPLE_RATE:  # A dataset's item may be a whole batch.
        scope["number of inputs in a sample"] = model.get("rows_per_sample")
    else:
        scope["size of a step"] = model.get("step_size")
    return TimedWork({"model": model.get("models"), "number of parameters": model.get("parameters")}, scope)


def _figures(result: Result) -> Iterator[KeyFigure]:
    if STEP_RATE not in result.metrics:
        return
    own = phase_metrics("script", result)
    yield figure("script/step_ms", result, result.scopes["script"])
    if "median_step_ms" in own:  # A sweep drops it if other work took the CPU in the job's first pass.
        yield subrow("script/median_step_ms", result, f"of {counted(own['steps'], 'step')}")
    yield subrow(STEP_RATE, result)._replace(label="  rate")
    if SAMPLE_RATE in result.metrics:
        each = f"{own['samples_per_step']:,.4g} in a step"
        yield subrow(SAMPLE_RATE, result, each)._replace(label="  rate")
    for part in PARTS if "other_share" in own else ():
        share = own[f"{part}_share"]
        yield KeyFigure(
            f"  {part}", f"{share:.1%}", "", f"{number(share * own['step_ms'])} ms a step" if share else ""
        )
    if "gpu_idle_share" in own:
        yield KeyFigure(
            "  GPU idle", f"{own['gpu_idle_share']:.1%}", "", result.scopes["script/gpu_idle_share"]
        )
    yield figure("script/startup_seconds", result, "until the first step had ended; not in the figures above")


def _with_places(rows: list[Row]) -> list[Row]:
    return [row | {"place": f"{row['file']}:{row['line']}"} for row in rows]


def _hotspots(result: Result, rows: list[Row]) -> TextTable:
    columns = {"share": "share", "part": "part", "function": "function", "place": "line", "code": "code"}
    return text_table("Your lines that cost most", _with_places(rows[:HOTSPOTS_SHOWN]), columns)


def _lines(title: str, **columns: str) -> Any:
    def table(result: Result, rows: list[Row]) -> TextTable:
        return text_table(title, _with_places(rows), {"place": "line", "function": "function"} | columns)

    return table


def _finding(result: Result) -> str:
    if "script/step_ms" not in result.metrics:
        return ""
    return " ".join([f"A step takes {number(result.metrics['script/step_ms'])} ms.", *findings(result)])


def findings(result: Result) -> list[str]:
    """Return each finding with its change, in the order of the time that it could win."""
    return [f"{row['finding']} {row['change']}" for row in result.tables.get("findings", [])]


KIND = Kind(
    "script",
    METRICS,
    settings=ScriptSpec,
    run_spec=ScriptRunSpec,
    only_keys=(*KEYS, *BOOKKEEPING),
    job_name=_job_name,
    locks_cpu=True,
    conflict=_conflict,
    work=_work,
    priced={SAMPLE_RATE: "samples", STEP_RATE: "steps"},
    figures=_figures,
    tables={
        "hotspots": _hotspots,
        "host_waits": _lines("Lines that make the host wait for the GPU", per_step="in a step", code="code"),
        "graph_breaks": _lines("Graph breaks", cause="cause"),
        "recompilations": _lines("Recompilations", times="times", cause="cause"),
        "findings": None,
    },
    finding=_finding,
    advice=findings,
)
