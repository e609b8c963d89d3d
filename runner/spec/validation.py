"""Check a composed config, and say what is wrong in the user's terms."""

import ctypes
import functools
import importlib.util
import runpy
from collections import defaultdict
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from runner.errors import InputError
from runner.spec.run import RunSpec, no_gpu

Model = TypeVar("Model", bound=BaseModel)


def require_driver(spec: RunSpec) -> None:
    if not (wanted := spec.named_gpus or spec.gpu_pool):
        return
    if version := _rocm_version():
        raise InputError(no_gpu(wanted, rocm_refusal(version)))
    if not has_cuda_driver():
        raise InputError(no_gpu(wanted, "this machine has no NVIDIA driver"))


def rocm_refusal(version: str) -> str:
    return f"this PyTorch is built for ROCm {version}, and Runner supports only NVIDIA GPUs"


@functools.cache
def _rocm_version() -> str | None:
    """Return `torch.version.hip` without importing torch, which takes seconds."""
    package = importlib.util.find_spec("torch")
    assert package and package.origin
    return runpy.run_path(str(Path(package.origin).with_name("version.py"))).get("hip")


def may_use_gpu(spec: RunSpec) -> bool:
    return spec.gpu != "cpu" and has_cuda_driver()


def parse(model: type[Model], data: Any, source: str = "", group: str = "") -> Model:
    """`group` is the key that `data` stands under, if it is a part of the config."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise InputError(source + _explain(error, data, group)) from None


def has_cuda_driver() -> bool:
    """Return whether the NVIDIA driver can be loaded, without importing torch, which takes seconds."""
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    return True


def _explain(error: ValidationError, data: Any, group: str) -> str:
    problems: dict[str, list[str]] = defaultdict(list)
    missing: dict[str, list[str]] = defaultdict(list)
    for detail in error.errors():
        key = ".".join(filter(None, [group, _key(detail["loc"], data)]))
        message = detail["msg"].removeprefix("Value error, ")
        if detail["type"] == "extra_forbidden":
            problems[key].append("there is no such key")
        elif detail["type"] == "missing" and isinstance(name := detail["loc"][-1], str):
            missing[key].append(name)
        elif detail["type"] == "missing":
            problems[key].append("it is too short")
        elif detail["type"] == "value_error":
            problems[key].append(message)
        else:
            value = "null" if detail["input"] is None else detail["input"]
            if isinstance(value, str) and value.replace(".", "", 1).isdigit():
                value = f"'{value}', which is text because of its quotes"
            problems[f"{key}={value}"].append(message.replace("Input should be", "it should be"))
    for key, names in missing.items():
        problems[key].append(f"{', '.join(names)} {'is' if len(names) == 1 else 'are'} missing")
    lines = [
        f"{key + ': ' if key else ''}{' or '.join(dict.fromkeys(found)).replace('or it should be', 'or')}."
        for key, found in problems.items()
    ]
    return " ".join(lines[:5])


def _key(location: tuple[int | str, ...], data: Any) -> str:
    """Return the dotted config key, without the names that pydantic adds for the members of a union."""
    parts = []
    for part in location:
        if (isinstance(data, dict) and part in data) or (isinstance(data, list) and part in range(len(data))):
            parts.append(str(part))
            data = data[part]  # type: ignore[index]
    return ".".join(parts)
