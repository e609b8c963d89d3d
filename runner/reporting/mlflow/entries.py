"""Convert a result to MLflow's parameters, tags and metrics."""

import json
import math
import re
import time
from datetime import datetime
from typing import Any

from mlflow.entities import Metric, Param

from runner.analysis import paired_figure, standings
from runner.reporting.charts import history
from runner.reporting.mlflow import descriptions
from runner.result import Result, flattened

MAX_NAME = 250
MAX_VALUE = 5000
SERIES_POINTS = 1000
"""A longer series is downsampled for MLflow; `result.json` keeps every step."""
REVISED_TAGS = ("runner.warnings", "runner.paired", "mlflow.note.content")
"""The tags that a sweep's ranking changes."""


def milliseconds(timestamp: str) -> int:
    return round(datetime.fromisoformat(timestamp).timestamp() * 1000)


def safe_name(name: str) -> str:
    """Make a name valid for MLflow, which rejects a whole batch if one name in it is invalid."""
    return re.sub(r"[^\w./ -]|^[./]|/(?=[./]|$)", "_", name)[:MAX_NAME]


def safe_text(text: str, limit: int = MAX_NAME) -> str:
    """Escape the bytes of a file name or an argument that is not UTF-8, which MLflow cannot store."""
    return text.encode(errors="backslashreplace").decode()[:limit]


def flatten(tree: dict[str, Any]) -> dict[str, str]:
    texts = {
        key: value if isinstance(value, str) else json.dumps(value) for key, value in flattened(tree).items()
    }
    return {safe_name(key): safe_text(text, MAX_VALUE) for key, text in texts.items()}


def params(result: Result) -> list[Param]:
    return [Param(key, value) for key, value in flatten(result.config).items()]


def fixed_params(results: list[Result]) -> dict[str, str]:
    """Return the parameters that have one value in all of a sweep's jobs."""
    return dict(set.intersection(*(set(flatten(result.config).items()) for result in results)))


def tags(result: Result) -> dict[str, str]:
    runner_tags = {
        "id": result.id,
        "status": result.status,
        "command": result.command,
        "error": result.error,
        "warnings": ",".join(dict.fromkeys(warning.code for warning in result.warnings)),
        "paired": {1: "true", 0: "false"}.get(int(result.metrics.get(standings.PAIRED, -1))),
    }
    mlflow_tags = {
        "source.name": "runner",
        "source.git.commit": (result.environment.get("git") or {}).get("commit"),
        "note.content": descriptions.of_result(result),
    }
    return flatten(
        {
            "runner": {key: value for key, value in runner_tags.items() if value},
            "mlflow": {key: value for key, value in mlflow_tags.items() if value},
            "environment": result.environment,
            "model": result.model,
            "scope": result.scopes,
        }
    )


def _final_metrics(result: Result) -> dict[str, float]:
    """Leave out the speeds that paired timing is going to replace, since MLflow cannot take one back."""
    return {
        safe_name(name): float(value)
        for name, value in result.metrics.items()
        if not (result.awaits_pairing and paired_figure.follows_time(name))
    }


def changed_metrics(logged: dict[str, float], result: Result) -> list[Metric]:
    # Of a metric's values, MLflow shows the one with the latest timestamp.
    timestamp = max(round(time.time() * 1000), milliseconds(result.finished) + 1)
    changed = (each for each in _final_metrics(result).items() if logged.get(each[0]) != each[1])
    return [Metric(name, value, timestamp, 0) for name, value in changed]


def outdated(logged: dict[str, float], result: Result) -> list[str]:
    """Return the speeds and ranks that a run has, and that its result no longer gives."""
    revisable = (name for name in logged if name.startswith("sweep/") or paired_figure.follows_time(name))
    return [name for name in revisable if name not in result.metrics]


def metrics(result: Result) -> list[Metric]:
    # A fixed timestamp makes a second upload of the same points a no-op.
    timestamp = milliseconds(result.finished)
    found = [Metric(name, value, timestamp, 0) for name, value in _final_metrics(result).items()]
    for row in history.against_the_start(result.tables):
        found.append(Metric("bisect/ratio_by_commit", row["ratio"], timestamp, row["position"]))
    for phase, processes in result.samples.items():
        if "/" in phase:
            continue
        series = {
            "iteration_ms": [value for samples in processes for value in samples.seconds],
            "iteration_wait_ms": [value for samples in processes for value in samples.wait_seconds],
        }
        for name, values in series.items():
            steps = range(0, len(values), math.ceil(len(values) / SERIES_POINTS) or 1)
            found += [
                Metric(safe_name(f"{phase}/{name}"), 1000 * values[step], timestamp, step) for step in steps
            ]
    return found
