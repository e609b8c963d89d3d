"""Watch the script's calls to its models, and apply the settings that belong to a model."""

import contextlib
import inspect
import itertools
import weakref
from collections.abc import Callable
from dataclasses import is_dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.compiler import is_dynamo_compiling
from torch.utils._pytree import tree_map

from runner.inputs.trees import map_tensors, tensors
from runner.script_hooks import frames
from runner.script_hooks.outer_calls import OuterCalls
from runner.script_hooks.settings import HALF_TYPES, Settings
from runner.script_hooks.steps import StepFinder

OUTPUT_VALUES = 256
SHAPES_KEPT = 64


class Models:
    """A model is a module with weights that the script calls itself.

    The hook replaces `__call__` on the class. One on the module would be pickled and copied with it.
    """

    def __init__(self, calls: OuterCalls, steps: StepFinder, settings: Settings) -> None:
        self._calls, self._steps, self._settings = calls, steps, settings
        self._original = nn.Module.__call__
        self._seen: dict[int, tuple[Callable[[], Any], dict[str, Any]]] = {}
        self._half = HALF_TYPES.get(settings.wanted.get("precision", ""))
        self._described: dict[int, dict[str, Any]] = {}
        self._is_warm = False
        self.keep_output: Callable[[Tensor], None] | None = None

    def install(self) -> None:
        nn.Module.__call__ = self._watched(self._original)  # type: ignore[method-assign]

    def narrow(self) -> None:
        """Take the hook off every layer, unless a setting must reach the models that are yet to come."""
        was_warm, self._is_warm = self._is_warm, True
        if was_warm or self._calls.times or self._settings.reach_models:
            return
        nn.Module.__call__ = self._original  # type: ignore[method-assign]
        self._calls.are_watched = self._steps.kind == "forward"
        if self._calls.are_watched:
            for kind in {type(model) for model, _ in self._models()}:
                kind.__call__ = self._watched(kind.__call__)

    def _watched(self, original: Callable[..., Any]) -> Callable[..., Any]:
        calls = self._calls

        def call_module(module: nn.Module, /, *args: Any, **kwargs: Any) -> Any:
            if is_dynamo_compiling() or calls.is_inside or not calls.on_main_thread():
                return original(module, *args, **kwargs)
            return self._call(original, module, args, kwargs)

        return call_module

    def _call(self, original: Callable[..., Any], module: nn.Module, args: Any, kwargs: Any) -> Any:
        known = self._seen.get(id(module))
        entry = known[1] if known and known[0]() is module else self._meet(module, args, kwargs)
        size = entry["weights"]
        if size and not self._is_warm:
            self._note_call(entry, args, kwargs)

        def forward() -> Any:
            if not (self._half and size):
                return original(module, *args, **kwargs)
            with torch.autocast(entry["device"].partition(":")[0], self._half):
                output = original(module, *args, **kwargs)
            return _as_float(output, self._half) if entry["returns_fp32"] else output

        output = self._calls.run(
            "forward",
            forward,
            model=size and id(module),
            grad=torch.is_grad_enabled(),
            training=module.training,
        )
        if size:
            if self.keep_output and (module is self._steps.lead and self._steps.kind == "forward"):
                for each in itertools.islice(filter(torch.is_floating_point, tensors(output)), 1):
                    self.keep_output(each.detach().flatten()[:OUTPUT_VALUES].clone())
            self._steps.went_forward(module, size)
        return output

    def _meet(self, module: nn.Module, args: Any, kwargs: Any) -> dict[str, Any]:
        weights = _weights(module)
        first = next(itertools.chain(weights, tensors((args, kwargs))), None)
        entry = {
            "name": _name(_unwrapped(_owner(module))),
            "weights": sum(map(_count, weights)) if not _is_loss_or_transform(module) else 0,
            "device": str(first.device) if first is not None else "cpu",
            "returns_fp32": all(each.dtype != self._half for each in weights),
            "calls": 0,
            "shapes": [],
        }
        self._seen[id(module)] = weakref.ref(module), entry
        if entry["weights"]:
            self._settings.apply_switches()
            self._settings.apply_to_model(module)
        return entry

    def _note_call(self, entry: dict[str, Any], args: Any, kwargs: Any) -> None:
        if self._steps.kind and (torch.is_grad_enabled() or self._steps.kind == "forward"):
            entry["calls"] += 1
            entry.setdefault("line", frames.own_frame(frames.stack()))
            first = next(tensors((args, kwargs)), None)
            if first is not None and not first.is_nested and len(entry["shapes"]) < SHAPES_KEPT:
                entry["shapes"].append(list(first.shape))

    def _models(self) -> list[tuple[Any, dict[str, Any]]]:
        alive = ((reference(), entry) for reference, entry in self._seen.values() if entry["weights"])
        return [(model, entry) for model, entry in alive if model is not None]

    def gpu(self) -> torch.device | None:
        devices = (torch.device(entry["device"]) for _, entry in self._models())
        return next((each for each in devices if each.type == "cuda"), None)

    def describe(self) -> list[dict[str, Any]]:
        """A model that has been freed is described as it last was."""
        for model, entry in self._models():
            parameters = list(model.parameters())
            kernels = [each for each in parameters if _count(each) > 1 and each.ndim == 4]
            # A kernel of 1x1, or with one input channel, is the same in both layouts.
            telling = [each for each in kernels if each.shape[1] > 1 and each.shape[2:].numel() > 1]
            more = {
                "parameters": sum(_count(each) for each in parameters if each.requires_grad),
                "total_parameters": sum(map(_count, parameters)),
                "has_convolutions": bool(kernels),
                "channels_last": any(not each.is_contiguous() for each in telling),
                "is_lead": model is self._steps.lead,
            }
            entry |= more
            self._described[id(entry)] = entry
        return list(self._described.values())


def _weights(module: nn.Module) -> list[Tensor]:
    """A quantized or frozen model has its weights elsewhere than in its parameters."""
    if parameters := list[Tensor](module.parameters()):
        return parameters
    with contextlib.suppress(Exception):  # A module may refuse, in any way that it likes.
        if found := list(tensors(list(module.state_dict().values()))):
            return found
    return [torch.empty(1)] if isinstance(module, torch.jit.ScriptModule) else []


def _is_loss_or_transform(module: nn.Module) -> bool:
    """These have buffers, such as a weight for each class, that make them no models."""
    homes = ("torch.nn.modules.loss", "torchmetrics.", "torchvision.transforms.", "torchaudio.transforms.")
    return type(module).__module__.startswith(homes)


def _count(weight: Tensor) -> int:
    return 1 if nn.parameter.is_lazy(weight) else weight.numel()


def _owner(module: nn.Module) -> nn.Module:
    """If the script calls `model.forward` or another method, only the model's parts are seen."""
    owner, frame = module, inspect.currentframe()
    while frame:
        code = frame.f_code
        caller = frame.f_locals.get(code.co_varnames[0]) if code.co_argcount else None
        if isinstance(caller, nn.Module) and any(each is owner for each in caller.modules()):
            owner = caller
        frame = frame.f_back
    return owner


def _name(model: nn.Module) -> str:
    return model.original_name if isinstance(model, torch.jit.RecursiveScriptModule) else type(model).__name__


def _unwrapped(module: Any) -> nn.Module:
    """Return the model inside torch.compile's wrapper, or one for data parallelism."""
    for name in ("_orig_mod", "module"):
        if name in module._modules and len(module._modules) == 1:
            return _unwrapped(module._modules[name])
    return module


def _as_float(output: Any, half: torch.dtype) -> Any:
    """The rest of the script was written for fp32."""

    def as_float(part: Any) -> Any:
        if isinstance(part, Tensor):
            return part.float() if part.dtype == half else part
        return map_tensors(as_float, part) if is_dataclass(part) and not isinstance(part, type) else part

    return tree_map(as_float, output)
