"""The line above a result, which says what ran, where, and with which settings."""

from typing import Any

from runner.formats import cell, counted
from runner.result import Result

ENGINES = {"onnxruntime": "ONNX Runtime", "openvino": "OpenVINO"}
PROVIDERS = {"CUDAExecutionProvider": "CUDA", "TensorrtExecutionProvider": "TensorRT"}


def input_text(model: dict[str, Any]) -> str:
    """Describe one sample's input, from a result's `model`."""
    if "sequence_length" in model and model.get("unit", "tokens") == "tokens":
        return f"sequence length {model['sequence_length']:,}"
    if "inputs" in model:
        return ", ".join(f"{name} {cell('', shape) or 'scalar'}" for name, shape in model["inputs"].items())
    return cell("", model["input_size"])


def engine_and_precision(environment: dict[str, Any]) -> list[str | None]:
    """Name the engine unless it is PyTorch, then the types that it computes in."""
    engine, precision = ENGINES.get(environment.get("engine", "")), environment.get("precision")
    if provider := PROVIDERS.get(environment.get("provider", "")):
        engine = f"{engine} with {provider}"
    if method := environment.get("quantization"):
        precision = f"{method} int8" + (f" and {precision}" if precision != "fp32" else "")
    return [engine, precision]


def memory_savings(environment: dict[str, Any]) -> list[str]:
    forms = {"accumulate": "accumulate={}", "checkpointing": "checkpointing ({})", "sharding": "sharding={}"}
    return [form.format(environment[key]) for key, form in forms.items() if key in environment]


def heading(result: Result) -> str:
    environment, model = result.environment, result.model
    gpu, parts = environment.get("gpu"), []
    if "parameters" in model:
        trainable = model["parameters"]
        total = model["total_parameters"]
        frozen = f" ({trainable:,} trainable)" if total != trainable else ""
        parts.append(f"{model['name']}, {total:,} parameters{frozen}")
        parts += [input_text(model)] if "inputs" in model and "new_tokens" not in model else []
    elif "name" in model:
        parts.append(model["name"])
    if gpu:
        ecc = {True: ", ECC on", False: ", ECC off", None: ""}[gpu.get("ecc")]
        parts.append(f"{gpu['name']} ({environment.get('device', 'cuda')}{ecc})")
    elif "threads" in environment:
        parts.append(f"CPU: {environment['cpu']['model']}, {counted(environment['threads'], 'thread')}")
    if "world_size" in environment:
        parts.append(f"{environment['world_size']} ranks like this, over {environment['backend']}")
    settings = engine_and_precision(environment)
    settings += [f"{model['weight_type']} weights"] if "weight_type" in model else []
    settings += [f"{model['attention']} attention"] if "attention" in model else []
    settings += [
        name
        for name in (
            "channels_last",
            "compile",
            "freeze",
            "cuda_graphs",
            "fold_batch_norm",
            "flush_denormals",
        )
        if environment.get(name)
    ]
    settings += ["compiled by the model's own code"] if environment.get("compiled_by_model") else []
    settings += memory_savings(environment)
    if "cudnn" in environment and not environment["cudnn"]["enabled"]:
        settings.append("cuDNN off")
    if "changed_by_model" in environment:
        settings.append(f"the model set {environment['changed_by_model']}")
    if len(result.processes) > 1:
        settings.append(f"mean of {len(result.processes)} processes")
    start = "starting from " if result.kind == "tune" and any(settings) else ""  # Not the winner's.
    parts += [start + ", ".join(filter(None, settings)), "TF32 off" if environment.get("tf32_unused") else ""]
    return " | ".join(filter(None, parts)) or result.name
