"""The keys of a result's `environment`, declared once: what ran, on what, and with which settings."""

from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from runner.result import Result, flattened


class Key(NamedTuple):
    """An entry of `environment`, by its dotted name. It also stands for the entries below it."""

    name: str
    is_incidental: bool = False
    """Whether it is bookkeeping, or a reading of the idle machine. It is never listed as a difference."""
    is_setting: bool = False
    """Whether it is named wherever a run's settings are, unless it has its `usual` value."""
    usual: object = False
    text: str = ""
    """How a setting is shown, with `{}` for its value. By default it is shown as an override."""


def _plain(*names: str) -> list[Key]:
    return [Key(name) for name in names]


_IDLE_GPU = ("uuid", "temperature_c", "power_w", "sm_clock_mhz", "memory_clock_mhz", "throttle_reasons")

# An entry comes before the one that it is below. Settings are shown in this order.
KEYS = (
    # The machine.
    Key("cpu.load_average", is_incidental=True),
    *(Key(f"gpu.{name}", is_incidental=True) for name in _IDLE_GPU),
    Key("roofline", is_incidental=True),
    *_plain("host", "os", "cpu", "gpu", "device", "threads", "world_size", "backend", "memory_limit_gb"),
    Key("instances"),
    Key("instance_cpus", is_incidental=True),
    *_plain("*_throttle_reasons", "versions", "variables", "env_set"),
    # The code.
    *_plain("git", "model_code", "dataset_code"),
    Key("python_path_used", is_incidental=True),
    Key("checkout", is_incidental=True),
    Key("ref", is_incidental=True, is_setting=True, text="ref={}"),
    Key("python", is_incidental=True, is_setting=True, text="python={}"),
    # The engine, and the types that it computes in.
    *_plain("engine", "provider", "provider_options", "engine_batch_size", "precision", "fp32_precision"),
    *_plain("quantize", "quantization", "calibration", "reduce_range"),
    *_plain("paged_attention", "engine_max_length"),
    Key("engine_files", is_incidental=True),
    Key("engine_inputs", is_incidental=True),
    # The other settings that were in force.
    Key("precision_unobserved", is_setting=True, text="precision not observed"),
    Key("tf32_unused", is_setting=True, text="TF32 off"),
    *(Key(name, is_setting=True) for name in ("channels_last", "compile", "freeze", "cuda_graphs")),
    *(Key(name, is_setting=True) for name in ("fold_batch_norm", "fused_optimizer", "flush_denormals")),
    Key("compiled_by_model", is_setting=True, text="compiled by the model's own code"),
    Key("accumulate", is_setting=True),
    Key("checkpointing", is_setting=True, text="checkpointing ({})"),
    Key("sharding", is_setting=True),
    Key("cudnn.enabled", is_setting=True, usual=True, text="cuDNN off"),
    Key("cudnn.benchmark", is_setting=True, usual=True),
    Key("cudnn.deterministic", is_setting=True),
    Key("cudnn"),
    Key("loader.workers", is_setting=True, usual=None, text="loader workers: {}"),
    Key("loader.pin_memory", is_setting=True, text="pinned memory"),
    Key("loader.persistent_workers", is_setting=True, text="persistent workers"),
    Key("isolated", is_setting=True, usual=True, text="not isolated"),
    Key("changed_by_model", is_setting=True, text="the model set {}"),
    # A log of `caffe time`.
    *_plain("source", "backward_pass"),
)


def find(name: str) -> Key | None:
    """Return the declaration of a dotted name, or None if this release does not know it."""
    return next((key for key in KEYS if fnmatchcase(f"{name}.", f"{key.name}.*")), None)


def machine(environment: dict[str, Any], model_kind: str | None = None) -> dict[str, Any]:
    """Return what must match, besides the settings, for runs to stand for one another. None is unknown.

    Each key is worded for a message.
    """
    entries, versions = flattened(environment), environment.get("versions") or {}
    engine = entries.get("engine") or ("torchao" if "quantize" in entries else None)
    ran = {name: versions[name] for name in versions if name.partition("-")[0] in (engine, model_kind)}
    if (variables := environment.get("variables")) is not None:
        variables = {name: value for name, value in variables.items() if name != "CUDA_VISIBLE_DEVICES"}
    return {
        "the GPU": entries.get("gpu.name"),
        "the CPU": entries.get("cpu.model"),
        "the device": entries["device"].partition(":")[0] if "device" in entries else None,
        "the number of threads": entries.get("threads"),
        "the version of torch": versions.get("torch"),
        "the version of a library that ran": ran or None,
        "the environment variables that change speed": variables,
    }


def conditions(result: Result, with_code: bool = True) -> dict[str, Any]:
    """Return a result's `machine`, and unless commits are being followed, the code that it ran."""
    found = machine(result.environment, (result.config.get("model") or {}).get("kind"))
    if with_code:
        entries = flattened(result.environment)
        found |= {
            "the commit": entries.get("git.commit"),
            "the model's code": entries.get("model_code.hash"),
            "the number of parameters": result.model.get("parameters"),
            "the dataset's code": entries.get("dataset_code"),
        }
    return found
