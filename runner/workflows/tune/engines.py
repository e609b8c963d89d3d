"""Which other engines, and which forms of int8, `tune` tries."""

from collections.abc import Collection

from runner import kinds
from runner.config.conflicts import pytorch_only_settings
from runner.runtime.hardware.host import cpu_has
from runner.spec import extras
from runner.spec.run import RunSpec
from runner.workflows.tune.trial import Changes

INT8_NOT_ALLOWED = (
    "int8 was not tried. To allow it, pass a dataset, "
    "with --max-accuracy-drop if it has labels, and else --max-output-error."
)


def conversions(
    spec: RunSpec, on_gpu: bool, fixed: Collection[str], int8: bool
) -> tuple[list[Changes], list[str]]:
    """Return the settings to try, those without int8 first, and notes on what is left out."""
    if not kinds.of(spec).reads_engine:
        return [], []
    others, notes = _other_engines(spec, on_gpu, fixed)
    found = [
        {"engine": engine} | move for engine in others for move in [{}, *own_moves(engine, on_gpu, False)]
    ]
    if "quantize" not in fixed and not int8:
        notes.append(INT8_NOT_ALLOWED)
    elif "quantize" not in fixed and spec.weights_dtype == "fp32":
        for engine in [*others, spec.engine]:
            if engine == "torch" and not extras.is_installed("torchao"):
                notes.append(_not_installed("int8 in PyTorch", "torchao"))
                continue
            # TensorRT has no plain fp32, and layers that stay out of int8 are fastest in fp16.
            half = {"precision": "fp16"} if engine == "onnxruntime" and on_gpu else {}
            found.append({"engine": engine, "quantize": "int8"} | ({} if "precision" in fixed else half))
    return [move for move in found if (move.keys() - {"engine"}).isdisjoint(fixed)], notes


def own_moves(engine: str, on_gpu: bool, quantized: bool) -> list[Changes]:
    """Return the precisions and providers of an engine other than PyTorch."""
    if engine == "openvino":
        return [{"precision": name} for name in ("bf16", "fp16") if cpu_has(name)]
    precisions: list[Changes] = [{"precision": name} for name in ("tf32", "fp16") if on_gpu]
    return precisions + [move | {"provider": "tensorrt"} for move in precisions if not quantized]


def _other_engines(spec: RunSpec, on_gpu: bool, fixed: Collection[str]) -> tuple[list[str], list[str]]:
    if "engine" in fixed:
        return [], []
    if keys := pytorch_only_settings(spec):
        return [], [f"Other engines were not tried, because only PyTorch can apply {keys[0]}."]
    on_this_device = ["onnxruntime"] if on_gpu else ["onnxruntime", "openvino"]
    wanted = [name for name in on_this_device if name != spec.engine]
    missing = [name for name in wanted if not extras.is_installed(name)]
    notes = [_not_installed(f"engine={name}", f"{name}-gpu" if on_gpu else name) for name in missing]
    return [name for name in wanted if name not in missing], notes


def _not_installed(what: str, extra: str) -> str:
    return f"{what} was not tried, because it is not installed: {extras.install_command(extra)}."
