"""Choose ONNX Runtime's execution provider for a run, and check that the session really uses it."""

import contextlib
import importlib
import os
from collections import Counter
from pathlib import Path
from typing import Any

import onnxruntime

from runner.errors import Unsupported
from runner.formats import counted
from runner.result import RunWarning, Section
from runner.runtime.devices import Device
from runner.spec.run import RunSpec

CPU, CUDA, TENSORRT = "CPUExecutionProvider", "CUDAExecutionProvider", "TensorrtExecutionProvider"
INSTALL = "Uninstall onnxruntime and run pip install '.[onnxruntime-gpu]', or pass gpu=cpu."
NEEDS_TENSORRT = (
    "It needs TensorRT 10's libnvinfer.so.10. Run pip install '.[tensorrt]', or pass provider=cuda."
)
NODES_NAMED = 8


def choose(spec: RunSpec, device: Device) -> str:
    """Return the provider, or raise Unsupported if it cannot run with these settings."""
    if not device.is_gpu:
        if spec.provider != "auto":
            raise Unsupported(f"provider={spec.provider} needs a GPU, and this run is on the CPU. Remove it.")
        if spec.precision in ("fp16", "bf16"):
            raise Unsupported(
                f"ONNX Runtime does not compute in {spec.precision} on a CPU. Pass precision=fp32."
            )
        return CPU
    needs = "quantize=int8" if spec.quantize else "precision=bf16" if spec.precision == "bf16" else None
    if needs and spec.provider == "cuda":
        raise Unsupported(f"ONNX Runtime's CUDA provider cannot apply {needs}. Pass provider=tensorrt.")
    provider = TENSORRT if needs or spec.provider == "tensorrt" else CUDA
    if provider not in onnxruntime.get_available_providers():
        raise Unsupported(
            f"This build of ONNX Runtime has no {provider}, so it cannot use the GPU. {INSTALL}"
        )
    if provider == TENSORRT and spec.precision == "fp32" and device.has_tf32:
        raise Unsupported(
            "TensorRT uses TF32 where it likes, so the run would not be in fp32. "
            "Pass precision=tf32 or precision=fp16, or set NVIDIA_TF32_OVERRIDE=0."
        )
    return provider


def load_tensorrt() -> None:
    """Importing TensorRT's wheel loads its libraries, which are on no search path."""
    with contextlib.suppress(ImportError):
        importlib.import_module("tensorrt_libs")


def with_options(
    provider: str, spec: RunSpec, device: Device, cache: Path | None, tensor_cores: bool
) -> list[Any]:
    """Return a session's providers. `cache` is the folder for TensorRT's engines.

    Without `use_tf32`, the CUDA provider's convolutions do not use `tensor_cores` in any type.
    """
    if provider == CPU:
        return [CPU]
    cuda = {
        "device_id": device.torch.index,
        "use_tf32": int(tensor_cores),
        "cudnn_conv_algo_search": "EXHAUSTIVE" if spec.cudnn.benchmark else "HEURISTIC",
    }
    tensorrt = {
        "device_id": device.torch.index,
        "trt_engine_cache_enable": True,
        "trt_engine_cache_path": os.fspath(cache or ""),
    }
    if spec.memory_limit_gb and (card := device.card_memory()):
        room = max(int(1e9 * spec.memory_limit_gb) - card.reserved_bytes, 1)
        cuda["gpu_mem_limit"] = tensorrt["trt_max_workspace_size"] = room
    wanted = {"fp16": spec.precision == "fp16", "bf16": spec.precision == "bf16", "int8": spec.quantize}
    tensorrt |= {f"trt_{name}_enable": True for name, on in wanted.items() if on}
    return [(TENSORRT, tensorrt), (CUDA, cuda)] if provider == TENSORRT else [(CUDA, cuda)]


def read_back(session: Any, provider: str) -> Section:
    """Return what the session uses. Raise Unsupported if it has gone on without the provider."""
    threads = session.get_session_options().intra_op_num_threads
    section = Section(environment={"provider": session.get_providers()[0], "threads": threads})
    if provider not in session.get_providers():
        remedy = "The worker's log names the library that is missing. Install that, or pass gpu=cpu."
        raise Unsupported(
            f"ONNX Runtime could not load its {provider}, and would go on without it. "
            + (NEEDS_TENSORRT if provider == TENSORRT else remedy)
        )
    if provider == CPU:
        return section
    parts = session.get_provider_graph_assignment_info()
    if not any(part.ep_name == provider for part in parts):
        raise Unsupported(f"ONNX Runtime gave its {provider} none of the model's nodes. Try another engine.")
    section.environment["provider_options"] = {
        key: value
        for key, value in session.get_provider_options()[CUDA].items()
        if key in ("use_tf32", "cudnn_conv_algo_search")
    }
    on_cpu = [node for part in parts if part.ep_name == CPU for node in part.get_nodes()]
    section.metrics["engine/cpu_nodes"] = len(on_cpu)
    if on_cpu:
        section.tables["nodes_on_cpu"] = [{"name": node.name, "operator": node.op_type} for node in on_cpu]
        counts = Counter(node.op_type for node in on_cpu).most_common(NODES_NAMED)
        message = f"ONNX Runtime left {counted(len(on_cpu), 'node')} on the CPU: "
        message += f"{', '.join(f'{count} {operator}' for operator, count in counts)}."
        remedy = "That is usual for arithmetic on shapes. Any other node adds copies between CPU and GPU."
        section.warnings.append(RunWarning("nodes_on_cpu", message, remedy))
    if provider == TENSORRT and (left := sum(len(p.get_nodes()) for p in parts if p.ep_name == CUDA)):
        nodes = counted(left, "node")
        section.notes.append(
            f"TensorRT left {nodes} to the CUDA provider, which runs them in the file's own types."
        )
    return section
