"""The config of a run of the user's own script."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from runner.spec.base import AnyPath, Count, Natural, Positive, Spec
from runner.spec.benchmark import BenchmarkSpec
from runner.spec.dataset import Workers
from runner.spec.run import CompileMode, Flag, RunSpec

TORCH_SETTINGS = ("precision", "channels_last", "compile", "fused_optimizer", "threads", "seed")
LOADER_SETTINGS = ("workers", "pin_memory", "persistent_workers")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class ScriptSpec(BenchmarkSpec):
    """`benchmark=script`. docs/scripts.md explains the keys."""

    command: Annotated[tuple[str, ...], Field(min_length=1)]
    args: dict[str, Flag | int | float | str]
    step: Literal["auto", "optimizer", "backward", "forward"]
    samples_per_step: Positive | None
    min_steps: Natural
    profile: bool
    isolate: bool
    network: bool
    compiler_cache: AnyPath
    workers: Workers | None
    pin_memory: Flag | None
    persistent_workers: Flag | None

    @model_validator(mode="after")
    def _every_argument_is_used(self) -> Self:
        used = {name for word in self.command for name in _PLACEHOLDER.findall(word)}
        if unused := sorted(self.args.keys() - used):
            raise ValueError(f"the command has no {{{unused[0]}}}, so args.{unused[0]} would change nothing")
        if not self.words:
            raise ValueError("the command is empty")
        return self

    @property
    def words(self) -> list[str]:
        """The command with its arguments filled in. A word that an empty argument leaves empty is dropped."""
        texts = {name: str(v).lower() if isinstance(v, bool) else str(v) for name, v in self.args.items()}
        filled = [
            _PLACEHOLDER.sub(lambda found: texts.get(found[1], found[0]), word) for word in self.command
        ]
        return [word for word, written in zip(filled, self.command, strict=True) if word or not written]

    @property
    def least_steps(self) -> int:
        return self.min_steps


class ScriptCudnn(Spec):
    """The flags to set in `torch.backends.cudnn`, of which any may be left to the script."""

    enabled: bool | None
    benchmark: bool | None
    deterministic: bool | None


class ScriptRunSpec(RunSpec):
    """A run in which a setting of None stays as the script has it. Its model and dataset are not used."""

    benchmark: ScriptSpec
    precision: Literal["fp32", "tf32", "fp16", "bf16"] | None  # type: ignore[assignment]
    cudnn: ScriptCudnn  # type: ignore[assignment]
    channels_last: bool | None  # type: ignore[assignment]
    compile: Flag | CompileMode | None  # type: ignore[assignment]
    fused_optimizer: Flag | None  # type: ignore[assignment]
    threads: Annotated[Count, Field(le=1024)] | None  # type: ignore[assignment]
    seed: Annotated[Natural, Field(lt=2**32)] | None  # type: ignore[assignment]

    @property
    def ranks(self) -> int:
        """A script starts its other ranks itself."""
        return 1

    @property
    def settings(self) -> dict[str, Any]:
        """The settings to apply to the script, by config key."""
        given = {key: getattr(self, key) for key in TORCH_SETTINGS}
        given |= {f"cudnn.{key}": value for key, value in self.cudnn}
        given |= {f"benchmark.{key}": getattr(self.benchmark, key) for key in LOADER_SETTINGS}
        return {key: value for key, value in given.items() if value is not None}

    def with_step(self, step: str) -> Self:
        return self.model_copy(update={"benchmark": self.benchmark.model_copy(update={"step": step})})

    def with_command(self, words: tuple[str, ...]) -> Self:
        """The words have their arguments filled in already."""
        benchmark = self.benchmark.model_copy(update={"command": words, "args": {}})
        return self.model_copy(update={"benchmark": benchmark})
