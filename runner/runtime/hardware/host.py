"""Describe the host: its CPU, memory, library versions and the git commit under test."""

import contextlib
import math
import os
import platform
import subprocess
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

import psutil

from runner import masking
from runner.config.locations import VERSION_VARIABLE
from runner.runtime.hardware import cgroups

LIBRARIES = (
    "runner",
    "torch",
    "torchvision",
    "timm",
    "numpy",
    "pillow",
    "simplejpeg",
    "hydra-core",
    "mlflow",
)
OPTIONAL_LIBRARIES = (
    "opencv-python",
    "opencv-python-headless",
    "opencv-contrib-python",
    "opencv-contrib-python-headless",
    "pillow-simd",
    "transformers",
    "flash-attn",
    "lmdb",
    "triton",
    "pytorch-triton",
    "onnxruntime",
    "onnxruntime-gpu",
    "onnxruntime-genai",
    "onnxruntime-genai-cuda",
    "onnxscript",
    "openvino",
    "openvino-genai",
    "nncf",
    "tensorrt",
    "tensorrt-cu13-libs",
    "torchao",
    "xformers",
    "mkl",
    *(f"nvidia-{name}{cuda}" for name in ("cublas", "cudnn", "nccl") for cuda in ("", "-cu12", "-cu13")),
)
"""Libraries that change speed, and are recorded only if they are installed."""
VARIABLES = (
    "OMP_",
    "MKL_",
    "ONEDNN_",
    "DNNL_",
    "KMP_",
    "MALLOC_",
    "LD_PRELOAD",
    "GOMP_",
    "OPENBLAS_",
    "OPENCV_",
    "LRU_CACHE_CAPACITY",
    "THP_MEM_ALLOC_ENABLE",
    "CUDA_VISIBLE_DEVICES",
    "CUDA_LAUNCH_BLOCKING",
    "CUDA_MODULE_LOADING",
    "CUDA_DEVICE_",
    "CUDA_MPS_",
    "CUBLAS",
    "CUDNN_",
    "NCCL_",
    "GLOO_",
    "NVIDIA_TF32_OVERRIDE",
    "ATEN_",
    "PYTORCH_",
    "TORCH_ALLOW_TF32",
    "TORCH_BLAS_",
    "TORCH_COMPILE_",
    "TORCH_CUDNN_",
    "TORCH_MKLDNN_",
    "TORCH_NCCL_",
    "TORCHDYNAMO_",
    "TORCHINDUCTOR_",
    "TRITON_",
)
"""Prefixes of the environment variables that change speed. No others are recorded."""
SET_BY_TORCH = (
    "TORCHINDUCTOR_CACHE_DIR",
    "TRITON_CACHE_DIR",
    "TRITON_PTXAS_PATH",
    "PYTORCH_NVML_BASED_CUDA_CHECK",
)
"""Variables with those prefixes that say nothing of speed, and that appear once torch has run."""
_remembered_versions: dict[str, str | None] = {}


def describe() -> dict[str, Any]:
    return {
        "host": platform.node(),
        "os": platform.platform(),
        "cpu": {
            "model": cpu_model(),
            "physical_cores": psutil.cpu_count(logical=False),
            "usable_cpus": len(os.sched_getaffinity(0)),
            "memory_gb": round(psutil.virtual_memory().total / 1e9, 1),
            "load_average": round(os.getloadavg()[0], 2),
        },
        "versions": dict(_remembered_versions) or _versions(),
        "git": git_state(Path.cwd()),
        "variables": speed_variables(os.environ),
    }


def speed_variables(environ: Mapping[str, str]) -> dict[str, str]:
    names = sorted(name for name in environ if name.startswith(VARIABLES) and name not in SET_BY_TORCH)
    return masking.masked_tree({name: environ[name] for name in names})


def remember_versions() -> None:
    """Look the versions up once for this process and those that it forks."""
    _remembered_versions.update(_versions())


def _versions() -> dict[str, str | None]:
    found = {"python": platform.python_version()} | {name: _version(name) for name in LIBRARIES}
    if VERSION_VARIABLE in os.environ:
        found["runner"] = os.environ[VERSION_VARIABLE] or None
    return found | {name: version for name in OPTIONAL_LIBRARIES if (version := _version(name))}


def cpu_model() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())


def cpu_has(precision: str) -> bool:
    flags = {"bf16": {"avx512_bf16", "amx_bf16", "bf16"}, "fp16": {"avx512_fp16", "amx_fp16", "asimdhp"}}
    return not flags[precision].isdisjoint(cpu_flags())


def cpu_flags() -> set[str]:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return {flag for line in lines if line.startswith(("flags", "Features")) for flag in line.split()}


def int8_sums_saturate() -> bool:
    """Whether this is an x86 CPU without VNNI, which adds int8 products in 16 bits, where they overflow.

    Quantizers avoid that with `reduce_range`, which keeps one factor to 7 bits.
    """
    return platform.machine() == "x86_64" and cpu_flags().isdisjoint(("avx512_vnni", "avx_vnni"))


def usable_cores() -> int:
    """Return OMP_NUM_THREADS if set, else the physical cores, capped by CPU affinity and cgroup quota."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdecimal() and int(asked) > 0:
        return int(asked)
    cores = min(len(os.sched_getaffinity(0)), psutil.cpu_count(logical=False) or 1)
    return max(1, math.floor(min(cores, cgroups.cpu_quota())))


def available_memory_bytes() -> int:
    """Return the memory that could be allocated without swapping, within any cgroup's limit."""
    return int(min(psutil.virtual_memory().available, cgroups.free_memory_bytes()))


def thread_share(processes: int) -> int:
    """Return the threads for each of several processes on this host. OMP_NUM_THREADS is per process."""
    return usable_cores() if "OMP_NUM_THREADS" in os.environ else max(usable_cores() // processes, 1)


def git_state(folder: Path) -> dict[str, Any] | None:
    """Return the commit of the repository around `folder`, and whether tracked files differ from it."""
    command = ["git", "--no-optional-locks", "status", "--porcelain=v2", "--branch", "--untracked-files=no"]
    try:
        status = subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=5).stdout
    except (OSError, subprocess.SubprocessError):
        return None
    lines = os.fsdecode(status).splitlines()
    return {"commit": lines[0].split()[-1], "dirty": any(not line.startswith("#") for line in lines)}


def _version(name: str) -> str | None:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None


def oom_kills() -> int:
    """Return how many processes the kernel has killed for lack of memory."""
    with contextlib.suppress(OSError):
        counters = dict(line.split() for line in Path("/proc/vmstat").read_text().splitlines())
        return int(counters.get("oom_kill", 0))
    return 0
