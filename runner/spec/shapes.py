"""The shape sets of `benchmark=operators`."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import BeforeValidator, Field, model_validator

from runner.errors import InputError, suggest
from runner.spec import nesting
from runner.spec.base import Count, Natural, NonNegative, Positive, Spec

MAX_FILE_BYTES = 1_000_000
MAX_CASES = 2000
SUFFIXES = (".yaml", ".yml")


def _as_pair(value: Any) -> Any:
    return (value, value) if isinstance(value, int) else value


def as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | int) else value


Pair = Annotated[tuple[Count, Count], BeforeValidator(_as_pair)]
Padding = Annotated[tuple[Natural, Natural], BeforeValidator(_as_pair)]
Image = tuple[Count, Count, Count]
Precision = Literal["fp32", "tf32", "fp16", "bf16"]
Layout = Literal["nchw", "channels_last"]


class _Shape(Spec):
    """One case of a shape set: an operator, its options, and its input size without the batch axis."""

    name: str
    layers: Annotated[tuple[str, ...], BeforeValidator(as_list)] = ()
    """The layers that share this shape."""


class ConvolutionShape(_Shape):
    operator: Literal["convolution", "deconvolution"]
    input: Image
    outputs: Count
    kernel: Pair
    stride: Pair = (1, 1)
    pad: Padding = (0, 0)
    output_pad: Padding = (0, 0)
    dilation: Pair = (1, 1)
    groups: Count = 1
    bias: bool = True

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.input[0] % self.groups or self.outputs % self.groups:
            raise ValueError(f"{self.name}: groups must divide both the input's channels and outputs")
        sides = zip(self.input[1:], self.pad, self.kernel, self.dilation, strict=True)
        if self.operator == "convolution" and any(side + 2 * p <= d * (k - 1) for side, p, k, d in sides):
            raise ValueError(f"{self.name}: the kernel is larger than the padded input")
        return self


class LinearShape(_Shape):
    operator: Literal["linear"]
    input: Annotated[tuple[Count, ...], BeforeValidator(as_list), Field(min_length=1)]
    outputs: Count
    bias: bool = True


class BatchNormShape(_Shape):
    """Batch normalisation in its inference form, with a given mean, variance, gamma and beta."""

    operator: Literal["batch_norm"]
    input: Annotated[tuple[Count, ...], Field(min_length=1)]
    # Not strict, because YAML reads 1e-5 as text.
    eps: Annotated[float, Field(gt=0)] = 1e-5
    affine: bool = True


class ActivationShape(_Shape):
    operator: Literal["activation"]
    input: Annotated[tuple[Count, ...], Field(min_length=1)]
    function: Literal["relu", "leaky_relu", "relu6", "gelu", "silu", "hardswish", "sigmoid", "tanh", "linear"]
    slope: NonNegative = 0.1


class PoolingShape(_Shape):
    operator: Literal["pooling"]
    input: Image
    function: Literal["max", "average"] = "max"
    kernel: Pair
    stride: Pair
    pad: Padding = (0, 0)
    round_up: bool = False


class LrnShape(_Shape):
    operator: Literal["lrn"]
    input: Image
    size: Count = 5
    alpha: Annotated[float, Field(gt=0)] = 1e-4
    beta: Positive = 0.75
    k: Positive = 1.0
    implementation: Literal["runner", "torch"] = "runner"


Shape = Annotated[
    ConvolutionShape | LinearShape | BatchNormShape | ActivationShape | PoolingShape | LrnShape,
    Field(discriminator="operator"),
]


def with_shape_set(config: dict[str, Any], roots: list[Path]) -> dict[str, Any]:
    """Return the config with its shape set's cases filled in, so that a result records what it timed."""
    benchmark = config.get("benchmark")
    if not isinstance(benchmark, dict) or benchmark.get("kind") != "operators":
        return config
    name = str(benchmark.get("shapes"))
    return config | {"benchmark": benchmark | {"cases": [] if name == "model" else _read(_find(name, roots))}}


def _find(name: str, roots: list[Path]) -> Path:
    if name.lower().endswith(SUFFIXES):
        if not Path(name).expanduser().is_file():
            raise InputError(f"benchmark.shapes: there is no file {name}.")
        return Path(name).expanduser()
    files = [file for root in [*roots, Path("conf")] for file in sorted(root.glob("shapes/*"))]
    files = [file for file in files if file.suffix.lower() in SUFFIXES]
    matches = {file.read_bytes(): file for file in files if file.stem == name}
    if len(matches) > 1:
        raise InputError(f"{' and '.join(map(str, matches.values()))} have the same name. Rename yours.")
    if not matches:
        known = sorted({file.stem for file in files})
        raise InputError(
            f"There is no shape set {name}.{suggest(name, known)} Choose model, a YAML file, or: "
            f"{', '.join(known)}."
        )
    return next(iter(matches.values()))


class _UniqueKeyLoader(yaml.CSafeLoader):
    """Refuses a repeated key, of which PyYAML would keep only the last value."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                where = f"{key.start_mark.name}, line {key.start_mark.line + 1}"
                raise InputError(f"{where}: the key {key.value} is repeated. Merge the two, or remove one.")
            seen.add(key.value)
        return super().construct_mapping(node, deep)


def _read(path: Path) -> list[Any]:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES:,} bytes for a shape set. Split it.")
    nesting.check_file(path)
    with path.open("rb") as file:
        data = yaml.load(file, _UniqueKeyLoader)
    cases, common = (data.get("cases"), data.get("common") or {}) if isinstance(data, dict) else (None, {})
    if (
        not isinstance(cases, list)
        or not cases
        or not all(isinstance(each, dict) for each in [common, *cases])
    ):
        raise InputError(f"{path} needs `cases:`, a list of mappings. See docs/operators.md.")
    if unknown := data.keys() - {"cases", "common"}:
        raise InputError(f"{path} has the key {unknown.pop()}. A shape set has only `cases` and `common`.")
    if len(cases) > MAX_CASES:
        raise InputError(f"{path} has {len(cases):,} cases; the limit is {MAX_CASES:,}. Split it.")
    return [{"name": f"case{number}"} | common | case for number, case in enumerate(cases, 1)]
