"""The complete config of one run."""

import math
import os
import shutil
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PrivateAttr, SerializeAsAny, field_validator

from runner.errors import InputError, Unsupported
from runner.refs.revisions import Revision
from runner.spec.base import AnyPath, Count, Natural, NonNegative, Positive, Spec
from runner.spec.benchmark import BatchUse, BenchmarkSpec
from runner.spec.dataset import DatasetSpec
from runner.spec.model import ModelSpec

NO_GPU = "gpu={gpu} asks for a GPU, but {cause}. To measure the CPU instead, pass gpu=cpu."
NO_DEVICE = "PyTorch finds no CUDA device"

CompileMode = Literal["default", "reduce-overhead", "max-autotune", "max-autotune-no-cudagraphs"]
GRAPH_MODES = ("reduce-overhead", "max-autotune")
"""The modes that capture CUDA graphs."""
Flag = Annotated[bool, Field(strict=True)]
Indices = tuple[Natural, ...]

NO_LEARNING = 1e-12
"""Not 0, which some optimizers refuse."""
BOOKKEEPING = (
    "tracking",
    "roofline",
    "engine_cache",
    "engine_cache_gb",
    "resume",
    "fail_fast",
    "gpu_pool",
    "ranking",
)
"""Keys that do not change what a job measures."""


class Cudnn(Spec):
    """The flags to set in `torch.backends.cudnn`."""

    enabled: bool
    benchmark: bool
    deterministic: bool


class Warmup(Spec):
    """The minimum iterations and seconds of warm-up, and a time limit that cuts it short for slow models."""

    iterations: Count
    seconds: NonNegative
    limit_s: Positive


class Roofline(Spec):
    """Where the device's measured roofline is cached, and whether to measure it again."""

    cache: AnyPath
    refresh: bool


class Tracking(Spec):
    """The MLflow store and experiment that results are logged to."""

    uri: str | None
    experiment: Annotated[str, Field(min_length=1, max_length=250)]

    @field_validator("uri")
    @classmethod
    def _store_or_server(cls, uri: str | None) -> str | None:
        if (
            uri
            and ("://" not in uri or uri.startswith("file:"))
            and not uri.startswith(("databricks", "arn:"))
        ):
            raise ValueError(f"{uri} is not a store's address. Use sqlite:///FILE or http://HOST:PORT")
        return uri


class RunSpec(Spec):
    """Every setting of one run. docs/configuration.md explains the keys."""

    model: ModelSpec
    dataset: DatasetSpec
    benchmark: SerializeAsAny[BenchmarkSpec]
    gpu: Natural | Literal["auto", "cpu"] | Indices
    batch_size: Count | Literal["auto", "reference", "max"]
    precision: Literal["fp32", "tf32", "fp16", "bf16"]
    cudnn: Cudnn
    channels_last: bool
    compile: Flag | CompileMode
    cuda_graphs: bool
    fused_optimizer: Flag | Literal["auto"]
    flush_denormals: bool
    threads: Annotated[Count, Field(le=1024)] | Literal["auto"]
    seed: Annotated[Natural, Field(lt=2**32)]
    budget_s: Positive | None
    warmup: Warmup
    repeats: Annotated[Count, Field(le=10_000)]
    timeout_s: Positive | None
    roofline: Roofline
    tracking: Tracking
    world_size: Annotated[Count, Field(le=4096)] | Literal["auto"]
    fold_batch_norm: bool
    freeze: bool
    resume: Flag | Literal["retry"]
    fail_fast: bool
    gpu_pool: Indices | None
    ranking: bool
    weights_dtype: Literal["fp32", "bf16", "fp16"]
    engine: Literal["torch", "onnxruntime", "openvino"]
    provider: Literal["auto", "cuda", "tensorrt"]
    quantize: Literal["int8", "int4"] | None
    calibration_samples: Annotated[Count, Field(le=4096)]
    engine_cache: AnyPath
    engine_cache_gb: Positive | None
    memory_limit_gb: Positive | None
    accumulate: Annotated[Count, Field(le=2**14)]
    checkpointing: Flag | Annotated[tuple[str, ...], Field(min_length=1)]
    sharding: Literal["fsdp"] | None
    ref: Annotated[str, Field(min_length=1, max_length=1000, pattern=r"^[^\x00]*$")] | None
    python: AnyPath | None
    price_per_hour: Positive | None
    _revision: Revision | None = PrivateAttr(None)

    @field_validator("ref", mode="before")
    @classmethod
    def _not_a_number(cls, value: Any) -> Any:
        if isinstance(value, int | float):
            raise ValueError("write it in quotes, since as a number 1.10 would be 1.1")
        return value

    @field_validator("python", mode="before")
    @classmethod
    def _find_interpreter(cls, value: Any) -> Any:
        """Links are not followed, since a virtual environment's interpreter is a link to its base's."""
        if not isinstance(value, str):
            return value
        path = Path(value).expanduser()
        found = (
            path / "bin/python" if path.is_dir() else path if "/" in value else shutil.which(value) or path
        )
        return os.path.abspath(found)  # noqa: PTH100

    @field_validator("checkpointing", mode="before")
    @classmethod
    def _one_name_is_a_list(cls, value: Any) -> Any:
        """A module of a Sequential has a number for its name."""
        names = [value] if isinstance(value, str) else value
        return list(map(str, names)) if isinstance(names, list) else value

    @field_validator("gpu", "gpu_pool", mode="before")
    @classmethod
    def _distinct(cls, value: Any) -> Any:
        if isinstance(value, list) and not 0 < len(value) == len(set(map(str, value))):
            raise ValueError("list each GPU once, as in [0,1]")
        return value

    @field_validator("gpu")
    @classmethod
    def _unwrap_single_gpu(cls, value: Any) -> Any:
        return value[0] if isinstance(value, tuple) and len(value) == 1 else value

    @property
    def revision(self) -> Revision | None:
        """The commit that `ref` named when the job was planned."""
        return self._revision

    def at(self, revision: Revision) -> Self:
        changed = self.model_copy(update={"ref": revision.ref})
        changed._revision = revision
        return changed

    @property
    def named_gpus(self) -> Indices:
        return () if isinstance(self.gpu, str) else (self.gpu,) if isinstance(self.gpu, int) else self.gpu

    @property
    def instances(self) -> int:
        return getattr(self.benchmark, "instances", 1)

    @property
    def instances_per_gpu(self) -> int:
        return math.ceil(self.instances / max(len(self.named_gpus), 1))

    @property
    def ranks(self) -> int:
        """The number of processes that share the work, across all hosts. Instances are ranks too."""
        if self.instances > 1:
            return self.instances
        return max(len(self.named_gpus), 1) if self.world_size == "auto" else self.world_size

    @property
    def number_types(self) -> dict[str, str]:
        """The keys that choose a type for the arithmetic, with their values."""
        return {"precision": self.precision, "weights_dtype": self.weights_dtype}

    @property
    def tokenizer(self) -> str:
        """The Hub id or folder of the tokenizer for `dataset=text`, or "" if there is none."""
        given = self.dataset.tokenizer if self.dataset.kind == "text" else None
        return given or (self.model.name if self.model.kind == "transformers" else "")

    @property
    def trains(self) -> bool:
        return self.benchmark.trains

    @property
    def needs_export(self) -> bool:
        """Whether the network is exported or quantized before it runs."""
        return self.engine != "torch" or self.quantize is not None

    @property
    def freeze_applies(self) -> bool:
        """Whether `freeze` takes effect, which needs `compile` and a benchmark that runs inference."""
        return self.freeze and bool(self.compile) and self.benchmark.times_inference

    def without_learning(self) -> "RunSpec":
        """Return the run with steps too small to learn. They do the same work, and cannot diverge."""
        own = self.model.optimizer
        args = {key: value for key, value in own.args.items() if key != "lr" or value is None}
        optimizer = own.model_copy(update={"lr": NO_LEARNING, "args": args})
        return self.model_copy(update={"model": self.model.model_copy(update={"optimizer": optimizer})})

    def batch(self, use: BatchUse, on_gpu: bool) -> int:
        """Resolve `batch_size` to a number: the global batch size across all ranks."""
        protocol = self.model.protocol
        if isinstance(self.batch_size, int):
            return self.batch_size
        if self.batch_size in ("auto", "max") and use == "single":
            return 1
        if self.batch_size in ("auto", "max") and not on_gpu:
            return max(self.instances * protocol.cpu_batch_size, self.smallest_batch(use))
        return protocol.batch_size if use == "train" else protocol.test_batch_size

    def smallest_batch(self, use: str) -> int:
        """Return the global batch that gives each rank one item for each part of its step."""
        return self.ranks * (self.accumulate if use == "train" else 1)

    def gpus(self, visible: int, local_ranks: int) -> Indices:
        """Return the GPU index of each rank on a host with `visible` GPUs, or () for a run on the CPU."""
        if self.gpu == "cpu" or (self.gpu == "auto" and not visible):
            return ()
        if self.gpu == "auto" and local_ranks > visible and self.instances == 1:
            raise Unsupported(f"{local_ranks} ranks need a GPU each, and {visible} are visible.")
        if not visible:
            raise InputError(no_gpu(self.named_gpus, NO_DEVICE))
        if (last := max(self.named_gpus, default=0)) >= visible:
            raise InputError(f"gpu={last}: the visible GPUs are 0 to {visible - 1}. Choose one, or gpu=cpu.")
        if self.instances > 1:  # They are dealt to the GPUs in turn.
            return ((self.named_gpus or (0,)) * self.instances)[: self.instances]
        return self.named_gpus or tuple(range(local_ranks))


def no_gpu(indices: Indices, cause: str) -> str:
    return NO_GPU.format(gpu=indices[0] if len(indices) == 1 else list(indices), cause=cause)


def measured_settings(config: dict[str, Any]) -> dict[str, Any]:
    """Return the keys of a config that affect its measurements."""
    return {key: config[key] for key in sorted(config) if key not in BOOKKEEPING}
