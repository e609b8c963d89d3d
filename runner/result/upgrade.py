"""Bring what an earlier release stored up to date, as it is loaded. No other code knows of earlier releases.

Nothing that was stored is changed or dropped: an upgrade only adds what is missing.
"""

import itertools
import re
import shlex
from typing import Any

Data = dict[str, Any]

# The keys that a stored config may lack, each with the value that describes what such a release did.
# These are history, and stay as they are when a default in `conf/` changes.
_RUN_KEYS: Data = {
    "world_size": "auto",
    "fold_batch_norm": False,
    "freeze": False,
    "resume": False,
    "fail_fast": False,
    "gpu_pool": None,
    "ranking": True,
    "weights_dtype": "fp32",
    "engine": "torch",
    "provider": "auto",
    "quantize": None,
    "calibration_samples": 64,
    "engine_cache": "outputs/engines",
    "engine_cache_gb": None,
    "memory_limit_gb": None,
    "accumulate": 1,
    "checkpointing": False,
    "sharding": None,
    "ref": None,
    "python": None,
    "price_per_hour": None,
}
_MODEL_KEYS: Data = {"class_names": None, "labels": None, "loss": None}
_OWN_MODEL_KEYS: Data = {"inputs": None, "unit": "auto"}
_OPTIMIZER_KEYS: Data = {"name": "sgd", "args": {}}
_BENCHMARK_KEYS: Data = {
    "layers": {"force_backward": False},
    "test": {"instances": 1},
    "generate": {"quality_tokens": 0},
}
_OPTIONS_WITH_PATHS = ("--config-dir", "-cd", "--config-path", "-cp", "--config-name", "-cn", "-o")
_CONTENDED_RANKING = "Other work took the CPU from some jobs"


def config(stored: Data) -> Data:
    """Upgrade a run's config, from its result or from a file that a user copied it to."""
    if not isinstance(model := stored.get("model"), dict):
        return stored
    model = _with(model, _MODEL_KEYS)
    if model.get("kind") in ("custom", "exported", "onnx"):
        model = _with(model, _OWN_MODEL_KEYS)
    if isinstance(model.get("optimizer"), dict):
        model["optimizer"] = _with(model["optimizer"], _OPTIMIZER_KEYS)
    whole = _with(stored, _RUN_KEYS) | {"model": model}
    if isinstance(benchmark := stored.get("benchmark"), dict):
        whole["benchmark"] = _with(benchmark, _BENCHMARK_KEYS.get(str(benchmark.get("kind")), {}))
    return whole


def result(stored: Data) -> Data:
    """Upgrade the contents of a `result.json`. A damaged one may raise any error of a wrong key or type."""
    data: Data = stored | {"config": config(stored["config"])}
    if "kind" in data:
        return data
    kind = _kind(data)
    data |= {"kind": kind, "warnings": [_with_phase(each, data) for each in data["warnings"]]}
    if "parameters" in data["model"]:
        data["model"] = _with(data["model"], {"total_parameters": data["model"]["parameters"]})
    if {"test/top1", "test/map"} & data["metrics"].keys() and "test/images" in data["metrics"]:
        images = data["metrics"]["test/images"]
        whole = data["metrics"].get("test/projected_images", images)
        data["metrics"] = _with(data["metrics"], {"test/scored_images": images, "test/set_images": whole})
    if kind == "ab":
        return _ab(data)
    data["overrides"] = _overrides(data["command"])
    if data["sweep"] and kind != "trial":  # Its name is the overrides that vary.
        typed = (item.lstrip("+") for item in data["overrides"])
        data["swept"] = dict(item.split("=", 1) for item in typed if f" {item} " in f" {data['name']} ")
    return data


def ranking(stored: Data) -> Data:
    """Upgrade one of the rankings in a `summary.json`."""
    jobs = stored["jobs"]
    order = sorted(range(len(jobs)), key=lambda index: -jobs[index]["speed"])
    ranks = {index: rank for rank, index in enumerate(order, 1)}
    is_contended = any(note.startswith(_CONTENDED_RANKING) for note in stored.get("notes", []))
    ranked = [_with(job, {"rank": ranks[index]}) for index, job in enumerate(jobs)]
    return _with(stored, {"is_contended": is_contended}) | {"jobs": ranked}


def _with(stored: Data, added: Data) -> Data:
    return stored | {key: value for key, value in added.items() if key not in stored}


def _kind(data: Data) -> str:
    if own := next((name for name in ("ab", "tune") if name in data["config"]), None):
        return own
    return "trial" if "tune" in data["scopes"] else data["config"].get("benchmark", {}).get("kind", "")


def _overrides(command: str) -> list[str]:
    try:
        words = shlex.split(command)[2:]
    except ValueError:  # Masking a secret could leave a quote open.
        return []
    return [
        word
        for before, word in itertools.pairwise(words)
        if re.match(r"[+~]*(?!hydra\.(?!job\.env_))\w[\w./@]*=", word) and before not in _OPTIONS_WITH_PATHS
    ]


def _with_phase(warning: Data, data: Data) -> Data:
    """A message began with its phase, if it had one."""
    opening = warning["message"].partition(": ")[0]
    return _with(warning, {"phase": opening if opening in data["scopes"] else ""})


def _ab(data: Data) -> Data:
    a, _, b = data["name"].removeprefix("ab: ").partition(" | ")
    sides = {side: config(data["config"][side]) for side in ("a", "b")}
    data["config"] = data["config"] | sides | {"ab": _with(data["config"]["ab"], {"a": a, "b": b})}
    return _with(data, {"caveats": [note for note in data["notes"] if note.startswith("B is also")]})
