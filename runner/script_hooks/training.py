"""Watch the script's backward passes, its optimizers and its saving of checkpoints."""

import functools
import weakref
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.compiler import is_dynamo_compiling
from torch.optim.optimizer import register_optimizer_step_post_hook, register_optimizer_step_pre_hook

from runner.inputs.trees import tensors
from runner.script_hooks import frames
from runner.script_hooks.outer_calls import OuterCalls
from runner.script_hooks.stamps import is_capturing
from runner.script_hooks.steps import StepFinder


class TrainingCalls:
    """Tells `steps` of each backward pass and each update, including those that GradScaler skips."""

    def __init__(self, calls: OuterCalls, steps: StepFinder) -> None:
        self._calls, self._steps = calls, steps
        self._lines: weakref.WeakKeyDictionary[Any, frames.Frame | None] = weakref.WeakKeyDictionary()
        self._used: weakref.WeakSet[Any] = weakref.WeakSet()
        self._depth = self._updates = 0
        self._is_timed = self._has_nested_updates = self.is_narrow = False
        self._unscaled: Tensor | None = None
        self.backward_passes = self.skipped_updates = 0
        self.scales_loss = False
        self.gpu: torch.device | None = None
        self.keep_loss: Callable[[Tensor], None] | None = None

    def install(self) -> None:
        self._watch_backward()
        self._watch_optimizers()
        self._watch_scaler()
        if self._calls.times:
            self._time_saving()
            self._time_gradient_work()

    def narrow(self) -> None:
        """Leave only the hook that marks an update, unless calls are timed or losses kept."""
        if self._steps.kind != "optimizer" or self._calls.times or self.keep_loss or self.is_narrow:
            return
        self.is_narrow = True
        if torch.autograd.backward is self._backward[1]:
            torch.autograd.backward = self._backward[0]
        if not self._has_nested_updates:
            self._before_hook.remove()

    def _watch_backward(self) -> None:
        original = torch.autograd.backward

        @functools.wraps(original)
        def backward(tensors: Any, *args: Any, **kwargs: Any) -> None:
            if is_dynamo_compiling() or self._calls.is_inside:
                return original(tensors, *args, **kwargs)
            self._calls.run("backward", lambda: original(tensors, *args, **kwargs))
            return self._after_backward(tensors)

        torch.autograd.backward = backward
        self._backward = original, backward

    def _after_backward(self, outputs: Any) -> None:
        self.backward_passes += 1
        if self.keep_loss or self._steps.kind is None:
            loss = next(tensors(outputs), None) if self._unscaled is None else self._unscaled
            if loss is not None and loss.device.type == "cuda":
                self.gpu = loss.device
            if self.keep_loss and loss is not None and loss.numel() == 1:
                self.keep_loss(loss.detach().clone())
        self._unscaled = None
        if not (self.gpu and is_capturing()):
            self._steps.went_backward()

    def _watch_optimizers(self) -> None:
        base: Any = torch.optim.Optimizer
        build = base.__init__

        @functools.wraps(build)
        def build_optimizer(optimizer: Any, *args: Any, **kwargs: Any) -> None:
            build(optimizer, *args, **kwargs)
            self._lines[optimizer] = frames.own_frame(frames.stack())
            self._steps.optimizer_built(optimizer)
            self._before_hook.remove()  # If it has gone, this optimizer may need it again.
            self._before_hook = register_optimizer_step_pre_hook(before_update)

        def before_update(optimizer: Any, args: Any, kwargs: Any) -> Any:
            if is_dynamo_compiling():
                return outside_graph(optimizer, args, kwargs, True)
            return self._before_update(args, kwargs)

        def after_update(optimizer: Any, args: Any, kwargs: Any) -> Any:
            if is_dynamo_compiling():
                return outside_graph(optimizer, args, kwargs, False)
            return self._after_update(optimizer)

        @torch._disable_dynamo
        def outside_graph(optimizer: Any, args: Any, kwargs: Any, is_before: bool) -> Any:
            return self._before_update(args, kwargs) if is_before else self._after_update(optimizer)

        base.__init__ = build_optimizer
        self._before_hook = register_optimizer_step_pre_hook(before_update)
        register_optimizer_step_post_hook(after_update)

    def _before_update(self, args: Any, kwargs: Any) -> Any:
        """One optimizer may call another, or its own base class."""
        times = self._calls.times
        if self._depth and _open_updates() == 1:  # The last update raised an error, which the script caught.
            self._depth = 0
            self._stop_timing()
        self._depth += 1
        self._has_nested_updates |= self._depth > 1
        if self._depth > 1 or not times or self._calls.is_inside or not self._calls.on_main_thread():
            return None
        self._is_timed = True
        times.enter("optimizer")

        def outside_update(closure: Callable[[], Any]) -> Callable[[], Any]:
            def call_closure() -> Any:
                times.enter(None)
                try:
                    return closure()
                finally:
                    times.leave()

            return call_closure

        if callable(kwargs.get("closure")):
            return args, kwargs | {"closure": outside_update(kwargs["closure"])}
        if len(args) > 1 and callable(args[1]):
            return (args[0], outside_update(args[1]), *args[2:]), kwargs
        return None

    def _after_update(self, optimizer: Any) -> None:
        if self._depth:
            self._depth -= 1
            if self._depth:
                return
            self._stop_timing()
        self._updates += 1
        if optimizer is not self._steps.lead:
            self._used.add(optimizer)
        if not (self.gpu and is_capturing()):
            self._steps.updated(optimizer)

    def _stop_timing(self) -> None:
        if self._is_timed and self._calls.times:
            self._is_timed = False
            self._calls.times.leave()

    def _watch_scaler(self) -> None:
        scaler: Any = torch.amp.GradScaler
        scale, step = scaler.scale, scaler.step

        @functools.wraps(scale)
        def scale_loss(owner: Any, outputs: Any) -> Any:
            if not is_dynamo_compiling():
                self.scales_loss |= owner.is_enabled()
                self._unscaled = outputs if self.keep_loss and isinstance(outputs, Tensor) else None
            return scale(owner, outputs)

        @functools.wraps(step)
        def step_unless_overflowed(owner: Any, optimizer: Any, *args: Any, **kwargs: Any) -> Any:
            before = self._updates
            returned = step(owner, optimizer, *args, **kwargs)
            if self._updates == before and not is_dynamo_compiling():
                self.skipped_updates += 1
                self._steps.updated(_innermost(optimizer))
            return returned

        scaler.scale, scaler.step = scale_loss, step_unless_overflowed

    def _time_saving(self) -> None:
        original = torch.save

        @functools.wraps(original)
        def save(*args: Any, **kwargs: Any) -> None:
            self._calls.run("saving", lambda: original(*args, **kwargs))

        torch.save = save

    def _time_gradient_work(self) -> None:
        def timed(original: Callable[..., Any]) -> Callable[..., Any]:
            @functools.wraps(original)
            def work_on_gradients(*args: Any, **kwargs: Any) -> Any:
                if is_dynamo_compiling():
                    return original(*args, **kwargs)
                return self._calls.run("optimizer", lambda: original(*args, **kwargs))

            return work_on_gradients

        places = (torch.optim.Optimizer, "zero_grad"), (nn.Module, "zero_grad"), (nn.utils, "clip_grad_norm_")
        for owner, name in places:
            setattr(owner, name, timed(getattr(owner, name)))

    def describe(self) -> list[dict[str, Any]]:
        return [
            {
                "name": type(each).__name__,
                "line": self._lines.get(each),
                "can_fuse": "fused" in each.defaults,
                "is_fused": all(group.get("fused") for group in each.param_groups),
                "is_lead": each is self._steps.lead,
            }
            for each in self._used
        ]


def _open_updates() -> int:
    return sum(
        each.file.endswith("/optim/optimizer.py") and each.function == "wrapper" for each in frames.stack()
    )


def _innermost(optimizer: Any) -> Any:
    """Lightning and Accelerate wrap the optimizer in an object that has no hooks."""
    is_wrapper = not getattr(type(optimizer).step, "hooked", False)
    return _innermost(optimizer.optimizer) if is_wrapper and hasattr(optimizer, "optimizer") else optimizer
