"""The `model` config group."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, WrapValidator, field_validator, model_validator

from runner.spec.base import Count, File, NonNegative, Positive, Spec, Tokens

IN_MEMORY_BUILDER = "runner.models.in_memory.build"
IN_MEMORY_FILE = "RUNNER_MODULE_FILE"
"""The variable that tells a worker where `runner.run(module=...)` has saved the module."""

DataType = Literal[
    "float32", "float64", "float16", "bfloat16", "int64", "int32", "int16", "int8", "uint8", "bool"
]
INTEGER_RANGES = {"bool": (0, 2), "uint8": (0, 256)} | {
    f"int{bits}": (-(2 ** (bits - 1)), 2 ** (bits - 1)) for bits in (8, 16, 32, 64)
}
TaskName = Literal[
    "auto",
    "feature-extraction",
    "fill-mask",
    "text-classification",
    "token-classification",
    "question-answering",
    "text-generation",
    "text2text-generation",
    "image-classification",
    "semantic-segmentation",
    "object-detection",
    "automatic-speech-recognition",
    "audio-classification",
]
SET_BY_THE_RUN = {
    "attn_implementation": "Use model.attention",
    **dict.fromkeys(("dtype", "torch_dtype"), "Use weights_dtype"),
    "use_cache": "Only benchmark=generate has a KV cache",
    "return_dict": "Remove it",
}
"""The settings of a transformers config that Runner would overwrite, each with its remedy."""


class Protocol(Spec):
    """A model's reference workload: its batch sizes, training iterations and number of test images."""

    batch_size: Count
    test_batch_size: Count
    cpu_batch_size: Count
    train_iterations: Count
    test_images: Count


class Optimizer(Spec):
    """The optimizer that training uses. It is given those of the settings that it takes."""

    lr: Positive
    momentum: NonNegative
    weight_decay: NonNegative
    caffe_biases: bool
    """Whether biases get twice the learning rate and no weight decay, as is usual in Caffe."""
    name: str
    """A class in `torch.optim`, in any letter case, or a dotted path."""
    args: dict[str, Any]


class TensorSpec(Spec):
    """One input or target of a sample, and the range of its synthetic values."""

    shape: tuple[Count, ...]
    """Without the batch axis."""
    dtype: DataType = "float32"
    low: float = 0
    high: float | None = None
    """Values are below this. By default floats are below 1, and integers below 2."""

    @property
    def is_float(self) -> bool:
        return "float" in self.dtype

    @property
    def limit(self) -> float:
        return self.high if self.high is not None else 1 if self.is_float else 2

    @model_validator(mode="after")
    def _range_has_values(self) -> Self:
        if self.low >= self.limit:
            raise ValueError(f"low ({self.low:g}) must be below high ({self.limit:g})")
        if self.is_float:
            return self
        if self.low % 1 or self.limit % 1:
            raise ValueError(f"low and high must be whole numbers for {self.dtype}")
        least, beyond = INTEGER_RANGES[self.dtype]
        if self.low < least or self.limit > beyond:
            raise ValueError(f"{self.dtype} holds only {least} to {beyond - 1}")
        return self


NamedInputs = Annotated[dict[str, TensorSpec], Field(min_length=1)]


def _list_or_file(value: Any, validate: Callable[[Any], Any]) -> Any:
    """Give one error, where pydantic would give one for each of the two forms."""
    try:
        return validate(value)
    except ValidationError:
        raise ValueError("it should be a list of names, or a file that exists") from None


class _Model(Spec):
    builder: str
    """The dotted name of a function that takes this spec and `BuildOptions`, and returns a `Network`."""
    weights: File | None
    input_size: tuple[Count, Count, Count] | None
    protocol: Protocol
    optimizer: Optimizer
    class_names: Annotated[tuple[str, ...] | File | None, WrapValidator(_list_or_file)]
    """The classes in the order of the model's labels, or a file with one on each line."""
    labels: TensorSpec | None
    loss: str | None
    """The dotted name of a function of the output and the target."""

    @property
    def runs_users_code(self) -> bool:
        """Whether the module is the user's own, so that nothing is known of how it behaves."""
        return isinstance(self, CustomSpec | ExportedSpec)


class NativeSpec(_Model):
    """A model that Runner defines itself, such as CaffeNet, SSD or YOLOv2."""

    kind: Literal["native"]
    name: str
    input_size: tuple[Count, Count, Count]
    classes: Count


class _PublishedModel(_Model):
    """A model that a library finds by its name, with or without its published weights."""

    name: str
    pretrained: bool
    args: dict[str, Any]

    @model_validator(mode="after")
    def _one_source_of_weights(self) -> Self:
        if self.pretrained and self.weights:
            raise ValueError("model.pretrained=true and model.weights both name weights; keep one")
        return self


class LibrarySpec(_PublishedModel):
    """A model from torchvision or timm."""

    kind: Literal["torchvision", "timm"]


class OwnModelSpec(_Model):
    """A model of the user's, who says what it takes: images, or named inputs."""

    name: str | None
    input_size: Annotated[tuple[Count, ...], Field(min_length=1)]  # type: ignore[assignment]
    mean: Annotated[tuple[float, ...], Field(min_length=1)]
    std: Annotated[tuple[Positive, ...], Field(min_length=1)]
    crop_share: Annotated[Positive, Field(le=1)]
    inputs: NamedInputs | None
    unit: Literal["auto", "samples", "images", "tokens"]


class CustomSpec(OwnModelSpec):
    """`model=custom`: the user's own module, created by the function or class that `target` names."""

    kind: Literal["custom"]
    target: str
    args: dict[str, Any]


class ModelFileSpec(OwnModelSpec):
    """A model that is one file, with its graph and its weights."""

    kind: Literal["exported", "onnx"]
    path: File
    input_size: Annotated[tuple[Count, ...], Field(min_length=1)] | None  # type: ignore[assignment]
    sequence_length: Tokens | None

    @model_validator(mode="after")
    def _weights_are_in_the_file(self) -> Self:
        if self.weights:
            raise ValueError(f"model={self.kind} uses the weights in model.path; remove model.weights")
        return self


class ExportedSpec(ModelFileSpec):
    """`model=exported`: a file from `torch.export.save` or `torch.jit.save`."""

    kind: Literal["exported"]


class OnnxSpec(ModelFileSpec):
    """`model=onnx`: an ONNX file."""

    kind: Literal["onnx"]


class TransformersSpec(_PublishedModel):
    """`model=transformers`: a model from the Hugging Face Hub, or from a folder."""

    kind: Literal["transformers"]
    task: TaskName
    sequence_length: Tokens
    attention: Literal["auto", "eager", "sdpa", "flex_attention", "flash_attention_2", "flash_attention_3"]
    audio_seconds: Annotated[Positive, Field(le=86_400)]
    inputs: NamedInputs | None

    @field_validator("args")
    @classmethod
    def _none_that_the_run_sets(cls, args: dict[str, Any]) -> dict[str, Any]:
        for key in args:
            if remedy := SET_BY_THE_RUN.get(key.lstrip("_")):
                raise ValueError(f"the run sets {key} itself. {remedy}")
        return args

    @field_validator("name")
    @classmethod
    def _absolute_if_a_folder(cls, name: str) -> str:
        if (path := Path(name).expanduser()).is_dir():
            return str(path.absolute())
        if name.startswith(("/", ".", "~")) or path.is_file():
            raise ValueError(f"{name} is not a folder. Give a Hub id, or the folder that holds config.json")
        return name


class CaffeSpec(_Model):
    """`model=caffe`: a network imported from a prototxt."""

    kind: Literal["caffe"]
    name: str | None
    prototxt: File
    stop_at: str | None
    mean: Annotated[tuple[float, ...], Field(min_length=1)] | None
    scale: Positive | None
    bgr: bool


ModelSpec = Annotated[
    NativeSpec | LibrarySpec | CustomSpec | ExportedSpec | OnnxSpec | TransformersSpec | CaffeSpec,
    Field(discriminator="kind"),
]
