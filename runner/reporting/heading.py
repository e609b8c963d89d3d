"""The line above a result, which says what ran, where, and with which settings."""

from typing import Any

from runner.formats import cell, counted
from runner.reporting import settings
from runner.result import Result


def input_text(model: dict[str, Any]) -> str:
    """Describe one sample's input, from a result's `model`."""
    if "lengths" in model:
        return f"lengths of {model['lengths']}"
    if "sequence_length" in model and model.get("unit", "tokens") == "tokens":
        return f"sequence length {model['sequence_length']:,}"
    if "inputs" in model:
        return ", ".join(f"{name} {cell('', shape) or 'scalar'}" for name, shape in model["inputs"].items())
    return cell("", model["input_size"])


def heading(result: Result) -> str:
    return " | ".join(heading_parts(result))


def heading_parts(result: Result) -> list[str]:
    environment, model = result.environment, result.model
    gpu, parts = environment.get("gpu"), []
    if "parameters" in model:
        trainable = model["parameters"]
        total = model["total_parameters"]
        frozen = f" ({trainable:,} trainable)" if total != trainable else ""
        parts.append(f"{model['name']}, {counted(total, 'parameter')}{frozen}")
        parts += [input_text(model)] if "input_size" in model and "new_tokens" not in model else []
    elif "name" in model:
        parts.append(model["name"])
    if gpu:
        ecc = {True: ", ECC on", False: ", ECC off", None: ""}[gpu.get("ecc")]
        parts.append(f"{gpu['name']} ({environment.get('device', 'cuda')}{ecc})")
    elif "threads" in environment:
        parts.append(f"CPU: {environment['cpu']['model']}, {counted(environment['threads'], 'thread')}")
    if "world_size" in environment:
        parts.append(f"{environment['world_size']} ranks like this, over {environment['backend']}")
    if "instances" in environment:
        parts.append(f"{environment['instances']} instances like this")
    in_force = settings.describe(result)
    if len(result.processes) > 1:
        in_force.append(f"mean of {len(result.processes)} processes")
    if in_force:
        start = "starting from " if result.kind == "tune" else ""  # They are not the winner's.
        parts.append(start + ", ".join(in_force))
    return parts or [result.name]
