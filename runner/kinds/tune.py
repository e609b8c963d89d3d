"""`tune`: a search for the fastest settings."""

from pathlib import PurePath

from runner.formats import interval
from runner.kinds.common.kind import Kind
from runner.kinds.common.tables import TextTable, text_table
from runner.result import Result, Row
from runner.result.metric import Metric
from runner.result.warning_codes import NOT_FIT_TO_DEPLOY
from runner.spec.benchmark import BenchmarkSpec

METRICS = (
    Metric("tune/confirmed_speedup", "confirmed speed-up", "", "higher"),
    Metric("tune/trials", "trials", ""),
)
TRIAL_COLUMNS = {
    "setting": "setting",
    "speedup": "speed-up",
    "interval": "95% interval",
    "step_ms": "step ms",
    "requests_per_s": "requests/s",
    "p99_ms": "p99 ms",
    "peak_memory_mb": "peak MB",
    "output_error": "output error",
    "cosine": "cosine",
    "kl_divergence": "KL divergence",
    "top_token_agreement": "same top token",
    "accuracy_drop": "accuracy lost",
    "model_mb": "file MB",
    "verdict": "verdict",
}
MODEL_SUFFIXES = (".onnx", ".xml", ".pt2", ".pt")


def _trials(result: Result, rows: list[Row]) -> TextTable:
    rows = [row | {"interval": interval(row, "speedup") or None} for row in rows]
    rows = [row | {"cosine": row.get("cosine") and f"{row['cosine']:.4f}"} for row in rows]
    rows = [
        row | {"top_token_agreement": (top := row.get("top_token_agreement")) and f"{top:.1%}"}
        for row in rows
    ]
    if any(row.get("kl_divergence") for row in rows):  # It says more, and the table is wide enough.
        rows = [row | {"output_error": None, "model_mb": None} for row in rows]
    return text_table("Trials", rows, TRIAL_COLUMNS)


def _finding(result: Result) -> str:
    """Return the notes of a search, starting with the last, which is its outcome, and the file to deploy."""
    sentences = result.notes[::-1] or [
        f"It tried {len(result.tables['trials'])} settings, and recommends none."
    ]
    if "name" in result.model:
        sentences.insert(0, f"The model is {result.model['name']}.")
    if lines := result.tables.get("script_lines"):
        added = "; ".join(f"{row['where']}: {row['code']}" for row in lines)
        sentences.append(f"To keep it, add to the script, {added}")
    if result.config.get("benchmark", {}).get("kind") == "script":
        return " ".join(sentences)
    models = [name for name in result.artifacts if PurePath(name).suffix in MODEL_SUFFIXES]
    if models and (folder := PurePath(models[0]).parent).name == "tuned":
        models = [f"the folder {folder}"]
    settings = [name for name in result.artifacts if PurePath(name).suffix == ".yaml"]
    if models and any(warning.code in NOT_FIT_TO_DEPLOY for warning in result.warnings):
        sentences.append(f"The model, {models[0]} among the run's files, is not fit to deploy.")
    elif models:
        sentences.append(f"To deploy: {models[0]}, among the run's files.")
    elif settings:
        sentences.append(
            f"To deploy: the model itself, with the settings in {settings[0]}, among the run's files."
        )
    return " ".join(sentences)


def _script_lines(result: Result, rows: list[Row]) -> TextTable:
    return text_table("To keep the winner, add to your script", rows, {"where": "where", "code": "code"})


KIND: Kind[BenchmarkSpec] = Kind(
    "tune", METRICS, tables={"trials": _trials, "script_lines": _script_lines}, finding=_finding
)
