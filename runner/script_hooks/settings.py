"""Apply Runner's settings over the script's own. `benchmarks/script/in_force.py` checks that they held."""

import functools
import inspect
import random
import sys
from collections.abc import Callable
from typing import Any

import torch
from torch import nn

from runner.runtime.torch_flags import allow_tf32, enable_cudnn

HALF_TYPES = {"fp16": torch.float16, "bf16": torch.bfloat16}


class Settings:
    """Holds the settings that were given, by config key. Everything else stays as the script has it."""

    def __init__(self, wanted: dict[str, Any]) -> None:
        self.wanted = wanted
        self.compiled_by_script = False

    @property
    def reach_models(self) -> bool:
        wanted = self.wanted
        return (
            wanted.get("precision") in HALF_TYPES or "channels_last" in wanted or bool(wanted.get("compile"))
        )

    def install(self) -> None:
        if "precision" in self.wanted:
            _replace_autocast(HALF_TYPES.get(self.wanted["precision"]))
        if "fused_optimizer" in self.wanted:
            _choose_fused(self.wanted["fused_optimizer"])
        if self.wanted.get("compile") is False and "torch._dynamo" in sys.modules:
            sys.modules["torch._dynamo"].config.disable = True  # It has read TORCH_COMPILE_DISABLE already.
        if "seed" in self.wanted:
            _shift_seeds(self.wanted["seed"])

    def apply_switches(self) -> None:
        """Call this as late as possible, so that the script's own choice comes before it."""
        wanted, cudnn = self.wanted, torch.backends.cudnn
        if "threads" in wanted and torch.get_num_threads() != wanted["threads"]:
            torch.set_num_threads(wanted["threads"])
        if "precision" in wanted:
            allow_tf32(wanted["precision"] == "tf32")
        if "cudnn.enabled" in wanted:
            enable_cudnn(wanted["cudnn.enabled"])
        for name in ("benchmark", "deterministic"):
            if f"cudnn.{name}" in wanted:
                setattr(cudnn, name, wanted[f"cudnn.{name}"])

    def apply_to_model(self, model: Any) -> None:
        if "channels_last" in self.wanted:
            layout = torch.channels_last if self.wanted["channels_last"] else torch.contiguous_format
            with torch.inference_mode(any(each.is_inference() for each in model.parameters())):
                for each in model.parameters():
                    if not nn.parameter.is_lazy(each) and each.ndim == 4:
                        each.data = each.data.to(memory_format=layout)
        if mode := self.wanted.get("compile"):
            parts = model.modules()
            if any(each._compiled_call_impl or "_orig_mod" in each._modules for each in parts):
                self.compiled_by_script = True
            else:
                model.compile(mode=None if mode is True else mode)


def _replace_autocast(half: torch.dtype | None) -> None:
    """Give the script's own autocast this type, or turn it off. Where it is off, it stays so."""
    autocast: Any = torch.autocast
    build = autocast.__init__

    @functools.wraps(build)
    def build_autocast(
        self: Any, device_type: str, dtype: Any = None, enabled: bool = True, cache_enabled: Any = None
    ) -> None:
        if dtype != torch.float32:
            dtype, enabled = half or dtype, enabled and half is not None
        build(self, device_type, dtype, enabled, cache_enabled)

    autocast.__init__ = build_autocast


def _choose_fused(is_fused: bool) -> None:
    def replaced(build: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(build)
        def build_optimizer(*args: Any, **kwargs: Any) -> None:
            build(*args, **kwargs | ({"fused": True, "foreach": None} if is_fused else {"fused": None}))

        return build_optimizer

    kinds: list[Any] = list(filter(inspect.isclass, vars(torch.optim).values()))
    for kind in kinds:
        if "fused" in inspect.signature(kind).parameters:
            kind.__init__ = replaced(kind.__init__)


def _shift_seeds(shift: int) -> None:
    """Seed every generator, and add the same number to any seed that the script gives one."""

    def shifted(set_seed: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(set_seed)
        def set_shifted(seed: Any = None, *args: Any, **kwargs: Any) -> Any:
            return set_seed(
                (seed + shift) % 2**32 if isinstance(seed, int) and shift else seed, *args, **kwargs
            )

        set_shifted(0)
        return set_shifted

    random.seed, torch.manual_seed = shifted(random.seed), shifted(torch.manual_seed)
    try:
        import numpy
    except ImportError:
        return
    numpy.random.seed = shifted(numpy.random.seed)
