"""The environment variables that a script starts with."""

import os
import re
from pathlib import Path

from runner.benchmarks.script.interpreter import STARTUP
from runner.script_hooks import protocol
from runner.spec.script import ScriptRunSpec

TRACKERS_OFFLINE = {
    "WANDB_MODE": "offline",
    "NEPTUNE_MODE": "offline",
    "COMET_START_ONLINE": "0",
    "CLEARML_OFFLINE_MODE": "1",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "HF_HUB_DISABLE_TELEMETRY": "1",
}
WITHOUT_NETWORK = {
    "HF_HUB_OFFLINE": "1",
    "HF_DATASETS_OFFLINE": "1",
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0",
    "GLOO_SOCKET_IFNAME": "lo",
    "NCCL_SOCKET_IFNAME": "lo",
}


def activated(spec: ScriptRunSpec) -> ScriptRunSpec:
    """Put the environment of `python=` first on the PATH, and its interpreter in place of the command's."""
    assert spec.python
    os.environ["PATH"] = os.pathsep.join([str(spec.python.parent), *os.get_exec_path()])
    program, *arguments = spec.benchmark.words
    is_python = re.fullmatch(r"python[\d.]*", Path(program).name)
    return spec.with_command((str(spec.python) if is_python else program, *arguments))


def variables(spec: ScriptRunSpec, exchange: Path) -> dict[str, str]:
    """`exchange` is the folder that the worker shares with the hooks."""
    benchmark = spec.benchmark
    found = dict(os.environ) | TRACKERS_OFFLINE | {protocol.VARIABLE: str(exchange)}
    found["PYTHONPATH"] = os.pathsep.join(filter(None, [str(STARTUP), found.get("PYTHONPATH")]))
    for name in ("MLFLOW_TRACKING_URI", "MLFLOW_RUN_ID", "MLFLOW_EXPERIMENT_ID", "MLFLOW_REGISTRY_URI"):
        found.pop(name, None)
    if not benchmark.isolate:  # MLflow's default is a store in the working directory.
        found["MLFLOW_TRACKING_URI"] = f"sqlite:///{exchange / 'mlflow.db'}"
    if benchmark.isolate:  # Each start would otherwise compile anew.
        # The folder is named as PyTorch's own is, which keeps its files from being taken for the user's.
        found["TORCHINDUCTOR_CACHE_DIR"] = str(benchmark.compiler_cache / "torchinductor_cache")
        found["TRITON_CACHE_DIR"] = str(benchmark.compiler_cache / "triton")
    if benchmark.isolate and not benchmark.network:
        found |= WITHOUT_NETWORK
    if spec.compile is False:
        found["TORCH_COMPILE_DISABLE"] = "1"
    if spec.gpu != "auto":
        found["CUDA_VISIBLE_DEVICES"] = _visible_gpus(spec)
    return found


def _visible_gpus(spec: ScriptRunSpec) -> str:
    """`gpu` counts among those that are visible already."""
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is None:
        return ",".join(map(str, spec.named_gpus))
    return ",".join(visible.split(",")[index] for index in spec.named_gpus)
