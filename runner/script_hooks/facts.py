"""Read what the script's process is running with."""

import platform
import sys
from typing import Any

import torch

from runner.refs import evidence, imports
from runner.runtime.torch_flags import fp32_precision

LIBRARIES = ("torch", "torchvision", "timm", "numpy", "transformers", "lightning", "pytorch_lightning")
_CHECKOUT = imports.current()


def of_process(gpu: torch.device | None) -> dict[str, Any]:
    imported = {name: sys.modules[name] for name in LIBRARIES if name in sys.modules}
    versions = {name: str(getattr(module, "__version__", "")) for name, module in imported.items()}
    found = {
        "versions": {"python": platform.python_version()} | versions,
        "device": str(gpu or "cpu"),
        "threads": torch.get_num_threads(),
        "world_size": torch.distributed.get_world_size() if is_distributed() else 1,
        "detects_anomalies": torch.is_anomaly_enabled(),
        "executable": sys.executable,
        "checkout": evidence.gather(_CHECKOUT) if _CHECKOUT else None,
    }
    if is_distributed():
        found["backend"] = str(torch.distributed.get_backend())
    return found | (_of_gpu(gpu) if gpu else {})


def is_distributed() -> bool:
    return torch.distributed.is_available() and torch.distributed.is_initialized()


def _of_gpu(gpu: torch.device) -> dict[str, Any]:
    properties, cudnn = torch.cuda.get_device_properties(gpu), torch.backends.cudnn
    return {
        "gpu": {
            "name": properties.name,
            "uuid": str(properties.uuid),
            "capability": f"{properties.major}.{properties.minor}",
            "multiprocessors": properties.multi_processor_count,
            "memory_gb": round(properties.total_memory / 1e9, 1),
            "cuda": torch.version.cuda,
            "cudnn": cudnn.version(),
        },
        "cudnn": {name: getattr(cudnn, name) for name in ("enabled", "benchmark", "deterministic")},
        "fp32_precision": fp32_precision(),
    }
