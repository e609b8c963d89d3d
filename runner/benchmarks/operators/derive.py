"""`benchmark.shapes=model`: the distinct operator shapes in one forward pass."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import torch
from pydantic import TypeAdapter
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from runner.benchmarks.layers.survey import ModuleTracker
from runner.inputs.trees import call, map_tensors
from runner.models.layers.normalization import LRN
from runner.spec.shapes import Shape

ARGUMENTS = {
    "conv2d": ("weight", "bias", "stride", "padding", "dilation", "groups"),
    "conv_transpose2d": ("weight", "bias", "stride", "padding", "output_padding", "groups", "dilation"),
    "linear": ("weight", "bias"),
    "batch_norm": ("running_mean", "running_var", "weight", "bias", "training", "momentum", "eps"),
    "max_pool2d": ("kernel_size", "stride", "padding", "dilation", "ceil_mode"),
    "avg_pool2d": ("kernel_size", "stride", "padding", "ceil_mode"),
    "local_response_norm": ("size", "alpha", "beta", "k"),
    "leaky_relu": ("negative_slope",),
    "hardtanh": ("min_val", "max_val"),
}
"""Each function's arguments after the input, in order."""
PLAIN_ACTIVATIONS = ("relu", "relu6", "gelu", "silu", "hardswish", "sigmoid", "tanh")


class _ShapeRecorder(TorchFunctionMode):
    """Records each torch function call that one of the suite's operators can reproduce."""

    def __init__(self, tracker: ModuleTracker) -> None:
        super().__init__()
        self.tracker = tracker
        self.found: list[tuple[str, dict[str, Any]]] = []
        self.covered: set[nn.Module] = set()

    def __torch_function__(self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None) -> Any:
        name = getattr(func, "__name__", "").removesuffix("_")
        if args and isinstance(args[0], Tensor) and args[0].dim() > 1:
            given = dict(zip(ARGUMENTS.get(name, ()), args[1:], strict=False)) | (kwargs or {})
            if fields := _fields(name, args[0], given):
                self.add(fields, args[0], name)
        return func(*args, **(kwargs or {}))

    def add(self, fields: dict[str, Any], image: Tensor, function: str) -> None:
        # Some layers, such as windowed attention, fold other axes into the batch axis. A linear
        # operator then keeps that axis in its shape, and other operators are left out.
        if len(image) == 1 or fields["operator"] == "linear":
            size = list(image.shape[1:] if len(image) == 1 else image.shape)
            self.covered.update(self.tracker.stack[-1:])
            self.found.append((self.tracker.current_name() or function, fields | {"input": size}))


def derive(module: nn.Module, inputs: Any) -> tuple[list[Shape], list[str]]:
    """Return the operator shapes for one sample, and the types of the layers that no operator covers."""
    tracker = ModuleTracker(module)
    recorder = _ShapeRecorder(tracker)

    def on_lrn(layer: Any, args: Sequence[Tensor]) -> None:
        fields = {name: getattr(layer, name) for name in ("size", "alpha", "beta", "k")}
        recorder.add({"operator": "lrn"} | fields, args[0], "lrn")

    hooks = [m.register_forward_pre_hook(on_lrn) for m in module.modules() if isinstance(m, LRN) and m.across]
    # Keep autograd on: without it, Runner's pooling layers take a shortcut around PyTorch's operator.
    with tracker.tracking(), torch.enable_grad(), recorder:
        call(
            module.eval(),
            map_tensors(lambda each: each.requires_grad_(each.is_floating_point()).clone(), inputs),
        )
    for hook in hooks:
        hook.remove()

    adapter: TypeAdapter[Shape] = TypeAdapter(Shape)
    sharing: dict[Shape, dict[str, None]] = {}
    for layer, fields in recorder.found:
        sharing.setdefault(adapter.validate_python(fields | {"name": ""}), {})[layer] = None
    shapes, names = [], Counter[str]()
    for shape, layers in sharing.items():
        names[first := next(iter(layers))] += 1
        name = first if names[first] == 1 else f"{first} #{names[first]}"
        shapes.append(shape.model_copy(update={"name": name, "layers": tuple(layers)}))
    others = tracker.called - tracker.callers - recorder.covered - {module}
    return shapes, sorted({getattr(m, "layer_type", None) or type(m).__name__ for m in others} - {"Identity"})


def _pair(value: Any) -> Any:
    return value[0] if isinstance(value, Sequence) and len(value) == 1 else value


def _fields(name: str, image: Tensor, given: dict[str, Any]) -> dict[str, Any] | None:
    """Return the fields of the call's shape, or None if no operator reproduces the call exactly."""
    get = given.get
    if name in ("conv2d", "conv_transpose2d") and image.dim() == 4:
        return _convolution(name == "conv_transpose2d", given)
    if name == "linear" and given["weight"].dim() == 2:
        return {"operator": "linear", "outputs": len(given["weight"]), "bias": get("bias") is not None}
    if name == "batch_norm" and not get("training"):
        return {"operator": "batch_norm", "eps": get("eps", 1e-5), "affine": get("weight") is not None}
    if name in ("max_pool2d", "avg_pool2d") and image.dim() == 4 and _pair(get("dilation", 1)) in (1, (1, 1)):
        return {
            "operator": "pooling",
            "function": "max" if name == "max_pool2d" else "average",
            "kernel": _pair(given["kernel_size"]),
            "stride": _pair(get("stride") or given["kernel_size"]),
            "pad": _pair(get("padding", 0)),
            "round_up": get("ceil_mode", False),
        }
    if name == "local_response_norm" and image.dim() == 4:
        return {"operator": "lrn", "implementation": "torch"} | given
    if name == "leaky_relu":
        return {"operator": "activation", "function": name, "slope": abs(get("negative_slope", 0.01))}
    if name == "hardtanh" and (get("min_val"), get("max_val")) == (0, 6):
        return {"operator": "activation", "function": "relu6"}
    if name in PLAIN_ACTIVATIONS and get("approximate", "none") == "none":
        return {"operator": "activation", "function": name}
    return None


def _convolution(transposed: bool, given: dict[str, Any]) -> dict[str, Any] | None:
    weight, groups = given["weight"], given.get("groups", 1)
    pad, dilation = given.get("padding", 0), _pair(given.get("dilation", 1))
    if isinstance(pad, str):
        steps = (dilation, dilation) if isinstance(dilation, int) else dilation
        reach = [
            step * (k - 1) if pad == "same" else 0 for step, k in zip(steps, weight.shape[2:], strict=True)
        ]
        if any(total % 2 for total in reach):
            return None
        pad = [total // 2 for total in reach]
    return {
        "operator": "deconvolution" if transposed else "convolution",
        "outputs": weight.shape[1] * groups if transposed else weight.shape[0],
        "kernel": tuple(weight.shape[2:]),
        "stride": _pair(given.get("stride", 1)),
        "pad": _pair(pad),
        "output_pad": _pair(given.get("output_padding", 0)),
        "dilation": dilation,
        "groups": groups,
        "bias": given.get("bias") is not None,
    }
