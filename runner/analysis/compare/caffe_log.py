"""Parse the output of `caffe time` into a result."""

import hashlib
import math
import re
from collections import Counter
from pathlib import Path

from runner.errors import InputError
from runner.result import SCHEMA, Result, Row, Samples

SOURCE = "caffe time"
MAX_BYTES = 64_000_000
_MS = r"(\d+(?:\.\d*)?(?:e[+-]?\d+)?)\s*ms"
_PREFIX = re.compile(r"^.*?\w+\.(?:cpp|cu|hpp):\d+\]")
_TOTALS = {
    "average forward pass": "layers/forward_ms",
    "average backward pass": "layers/backward_ms",
    "average forward-backward": "layers/forward_backward_ms",
    "total time": "layers/total_ms",
}
BACKWARD_NOTE = (
    "Caffe's backward pass on a deploy file leaves out input gradients, as there is no loss: it is mostly "
    "weight gradients, and not the backward pass of training."
)


def is_caffe(result: Result) -> bool:
    return result.environment.get("source") == SOURCE


def load(path: Path) -> Result:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(
            f"{path} is over the limit of {MAX_BYTES:,} bytes for a log. Keep only the benchmark's part."
        )
    return parse(path.read_text("utf-8-sig", "replace"), path.name)


def parse(text: str, name: str) -> Result:
    lines = [_PREFIX.sub("", line[:1000]).replace("\xa0", " ").strip() for line in text.splitlines()]
    body = "\n".join(lines)
    metrics: dict[str, float] = {}
    for label, metric in _TOTALS.items():
        found = re.findall(rf"(?im)^{label}:\s*{_MS}", body)
        if len(found) > 1:
            raise InputError(f"{name} holds {len(found)} runs of `caffe time`. Put each in its own file.")
        if found and 0 < float(found[0]) < math.inf:
            metrics[metric] = float(found[0])
    if "layers/forward_ms" not in metrics:
        raise InputError(
            f"{name} is neither a result nor a whole `caffe time` log in UTF-8: "
            "it has no 'Average Forward pass' line."
        )
    if shape := re.search(r"Top shape: (\d+) ", body):
        metrics["layers/batch_size"] = int(shape[1])
    batch = int(metrics.get("layers/batch_size", 1))
    metrics["layers/fps"] = 1000 * batch / metrics["layers/forward_ms"]
    seconds = [
        float(ms) / 1000 for ms in re.findall(rf"(?im)^iteration: \d+ forward-backward time:\s*{_MS}", body)
    ]
    rows = _rows(lines)

    environment: dict[str, object] = {"source": SOURCE}
    if gpu := re.search(r"(?m)^GPU \d+: (.+)$", body):
        environment["gpu"] = {"name": gpu[1]}
    if re.search(r"(?m)^Use (CPU|GPU)", body):
        environment["device"] = "cpu" if "Use CPU" in body else "cuda"
    no_loss = bool(re.search(r"(?m)^Initial loss: 0$", body)) or "Initial loss" not in body
    lacks_input_gradients = no_loss and "force_backward: true" not in body
    if lacks_input_gradients:
        environment["backward_pass"] = "without input gradients"
    return Result(
        schema=SCHEMA,
        id=hashlib.sha256(repr((metrics, rows)).encode()).hexdigest()[:32],
        name=name,
        kind="layers",
        status="ok",
        error=None,
        started="",
        finished="",
        command="",
        sweep=None,
        config={},
        environment=environment,
        model={},
        metrics=metrics,
        scopes={
            "layers": "Caffe's pass with a timer on every layer; no box decoding or NMS in the TRAIN phase"
        },
        tables={"layers": rows} if rows else {},
        warnings=[],
        notes=[BACKWARD_NOTE] if lacks_input_gradients else [],
        artifacts=[],
        samples={"layers": [Samples(seconds, [batch] * len(seconds), [], sum(seconds))]} if seconds else {},
        processes=[],
    )


def _rows(lines: list[str]) -> list[Row]:
    rows: list[Row] = []
    calls = Counter[str]()
    for line in lines:
        if not (found := re.fullmatch(rf"(?i)(.*\S)\s+(forward|backward):\s*{_MS}\.?", line)):
            continue
        name, direction, milliseconds = found[1], found[2].lower(), float(found[3])
        if direction == "forward":
            calls[name] += 1
            identity = {"index": len(rows), "name": name, "call": calls[name], "type": ""}
            rows.append(identity | {"forward_ms": milliseconds, "backward_ms": 0.0})
        elif rows and rows[-1]["name"] == name:
            rows[-1]["backward_ms"] = milliseconds
    total = sum(row["forward_ms"] + row["backward_ms"] for row in rows) or 1.0
    return [row | {"share": (row["forward_ms"] + row["backward_ms"]) / total} for row in rows]
