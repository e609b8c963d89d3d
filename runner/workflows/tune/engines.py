"""Which other engines, and which forms of quantization, `tune` tries."""

import itertools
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
NO_KL_LIMIT = "Quantization was not tried. To allow it, pass --max-kl."


def conversions(
    spec: RunSpec, on_gpu: bool, fixed: Collection[str], may_quantize: bool
) -> tuple[list[list[Changes]], list[str]]:
    """Return the lists of settings to try, in order, and notes on what is left out."""
    if not kinds.of(spec).reads_engine:
        return [], []
    others, notes = _other_engines(spec, on_gpu, fixed)
    quantized, generates = list[Changes](), spec.benchmark.generates
    as_given: list[Changes] = [] if generates and on_gpu and "precision" not in fixed else [{}]
    floats = [{"engine": name} | move for name in others for move in as_given + own_moves(spec, name, on_gpu)]
    if "quantize" not in fixed and not may_quantize:
        notes.append(NO_KL_LIMIT if generates else INT8_NOT_ALLOWED)
    elif "quantize" not in fixed and (spec.weights_dtype == "fp32" or generates):
        engines = [*others, spec.engine]
        if spec.engine == "torch" and not extras.is_installed("torchao"):
            notes.append(_not_installed("int8 in PyTorch", "torchao"))
        if spec.engine == "torch" and (generates or not extras.is_installed("torchao")):
            engines = others  # For generation, it is among PyTorch's own settings.
        for kind, engine in itertools.product(("int8", "int4") if generates else ("int8",), engines):
            # TensorRT has no plain fp32, and layers that stay out of int8 are fastest in fp16.
            half = {"precision": "fp16"} if engine == "onnxruntime" and on_gpu else {}
            quantized.append({"engine": engine, "quantize": kind} | ({} if "precision" in fixed else half))
    # Decoding gains most from reading fewer bytes, so a short budget goes to that first.
    lists = [quantized, floats] if generates else [floats + quantized]
    return [[move for move in each if (move.keys() - {"engine"}).isdisjoint(fixed)] for each in lists], notes


def own_moves(spec: RunSpec, engine: str, on_gpu: bool) -> list[Changes]:
    """Return the precisions and providers of an engine other than PyTorch."""
    if engine == "openvino":
        return [{"precision": name} for name in ("bf16", "fp16") if cpu_has(name)]
    precisions: list[Changes] = [{"precision": name} for name in ("tf32", "fp16") if on_gpu]
    if spec.benchmark.generates:
        return [{"precision": "fp16"}] if on_gpu else []
    if spec.quantize and engine == spec.engine:
        return precisions
    return precisions + [move | {"provider": "tensorrt"} for move in precisions]


def smaller_weights(on_gpu: bool) -> list[Changes]:
    """Return the ways in which PyTorch can hold a language model's weights in fewer bytes."""
    has_bf16 = on_gpu or cpu_has("bf16")
    half: Changes = {"weights_dtype": "bf16"} if has_bf16 else {}
    types = ["int8", *(["int4"] if has_bf16 else [])]  # In fp32, the int4 kernel is many times slower.
    quantized = [half | {"quantize": kind} for kind in types if extras.is_installed("torchao")]
    return [*([half] if half else []), *quantized]


def _other_engines(spec: RunSpec, on_gpu: bool, fixed: Collection[str]) -> tuple[list[str], list[str]]:
    if "engine" in fixed:
        return [], []
    if keys := pytorch_only_settings(spec):
        return [], [f"Other engines were not tried, because only PyTorch can apply {keys[0]}."]
    on_this_device = ["onnxruntime"] if on_gpu else ["onnxruntime", "openvino"]
    wanted = [name for name in on_this_device if name != spec.engine]
    needed = {name: extras.of_engine(name, spec) for name in wanted}
    missing = {name: extra for name, extra in needed.items() if not extras.is_installed(extra)}
    notes = [
        _not_installed(f"engine={name}", f"{extra}-gpu" if on_gpu else extra)
        for name, extra in missing.items()
    ]
    return [name for name in wanted if name not in missing], notes


def _not_installed(what: str, extra: str) -> str:
    return f"{what} was not tried, because it is not installed: {extras.install_command(extra)}."
