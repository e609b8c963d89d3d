"""Say why a script gave no figure, with the end of its output."""

import re
import signal
from pathlib import Path

import torch

from runner.errors import ScriptFailed
from runner.spec.script import ScriptRunSpec

LINES_SHOWN, BYTES_READ, LONGEST_LINE = 15, 100_000, 300
NO_NETWORK = re.compile(
    "Network is unreachable|name resolution|Name or service not known|Connection refused|[Oo]ffline ?[Mm]ode"
    "|HF_HUB_OFFLINE|couldn't connect|Error downloading"
)
NO_STEPS = (
    "The script ended without a step. A step is an update by an optimizer from torch.optim, a backward pass, "
    "or a call to an nn.Module with weights, and it takes two to tell the time of one."
)
NOT_LOADED = (
    "The script ended without importing torch, or its Python ignores PYTHONPATH, which has Runner's hooks. "
    "Remove any -I, -E or -S, and where the command sets PYTHONPATH, add to it."
)
_CONTROL = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def end_of_output(log: Path, start: int) -> str:
    with log.open("rb") as file:
        file.seek(max(start, log.stat().st_size - BYTES_READ))
        text = _CONTROL.sub("", file.read().decode(errors="replace"))
    lines = [line.rstrip().rpartition("\r")[2][:LONGEST_LINE] for line in text.split("\n")]
    return "\n".join([line for line in lines if line.strip()][-LINES_SHOWN:])


def with_output(message: str, output: str) -> ScriptFailed:
    shown = "".join(f"\n  | {line}" for line in output.splitlines())
    return ScriptFailed(
        f"{message} Its output ends with:{shown}" if output else f"{message} It printed nothing."
    )


def of_exit(code: int, output: str, spec: ScriptRunSpec) -> Exception:
    if line := next((each for each in output.splitlines() if "CUDA out of memory" in each), None):
        return torch.OutOfMemoryError(line[line.index("CUDA out of memory") :])
    if line := next((each for each in output.splitlines() if "busy or unavailable" in each), None):
        return RuntimeError(line)
    how = f"exit status {code}" if code > 0 else f"the signal {signal.strsignal(-code)}"
    settings = ", ".join(f"{key}={str(value).lower()}" for key, value in spec.settings.items())
    sentences = [f"The script failed with {how}{f', under {settings}' if settings else ''}."]
    if spec.benchmark.isolate and not spec.benchmark.network and NO_NETWORK.search(output):
        sentences.append("It has no network here. Download its data first, or pass benchmark.network=true.")
    if spec.benchmark.isolate and re.search("Read-only file system|Invalid cross-device link", output):
        sentences.append("Isolation cannot redirect that write: see docs/scripts.md.")
    return with_output(" ".join(sentences), output)
