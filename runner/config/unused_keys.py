"""Warn of keys that are set but that this run does not read, so that no result is taken for their effect.

Keys whose effect depends on the device or on the built network are checked in the worker.
"""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

from omegaconf import OmegaConf

from runner import kinds
from runner.config.locations import CONF
from runner.config.plan import Job
from runner.kinds.common.kind import Unread
from runner.result import RunWarning, flattened
from runner.spec.model import OwnModelSpec
from runner.spec.run import RunSpec

PREPROCESSING = ("model.input_size", "model.mean", "model.std", "model.crop_share")
TRAINING = (
    *("accumulate", "checkpointing", "sharding", "fused_optimizer"),
    *("model.optimizer", "model.protocol.train_iterations", "model.loss", "model.labels"),
)


def warnings(job: Job, model: dict[str, Any]) -> list[RunWarning]:
    """`model` is the result's description of the network that was built, if any was."""
    if kinds.of(job.spec).only_keys:
        return []
    typed = _typed(job.overrides)
    left, found = sorted(typed | _changed_from_defaults(job.spec)), []
    for keys, reason in (*_by_benchmark(job.spec, typed), *_by_model(job.spec, model, typed)):
        if unused := [key for key in left if any(f"{key}.".startswith(f"{each}.") for each in keys)]:
            left = [key for key in left if key not in unused]
            message = f"No effect here: {', '.join(unused)}, because {reason}."
            found.append(RunWarning("no_effect", message, "Remove it, or compare it where it applies."))
    return found


def refusal(spec: RunSpec, overrides: Sequence[str]) -> str | None:
    """Return an error message if the benchmark reads only some keys, and another one is set."""
    kind = kinds.of(spec)
    for key in sorted(_typed(overrides) | _changed_from_defaults(spec)) if kind.only_keys else ():
        if key.lstrip("~").partition(".")[0] not in (*kind.only_keys, "experiment", "suite"):
            return (
                f"{key} cannot be applied to a {kind.name}, which decides that itself. Remove it, or pass it "
                "on as an argument: +benchmark.args.NAME=VALUE, with {NAME} in the command."
            )
    return None


def _typed(overrides: Sequence[str]) -> set[str]:
    return {item.partition("=")[0].lstrip("+") for item in overrides}


def _by_benchmark(spec: RunSpec, typed: set[str]) -> Iterator[Unread]:
    kind = kinds.of(spec)
    if kind.unread:
        yield from kind.unread(spec, spec.benchmark, typed)
    if not spec.trains:
        yield TRAINING, f"benchmark={kind.name} has no optimizer step"
    elif "benchmark.iterations" in typed:
        yield ("model.protocol.train_iterations",), "benchmark.iterations is set"
    if getattr(spec.benchmark, "images", None) != "auto" or spec.dataset.kind != "synthetic":
        reason = "only a test on synthetic data with benchmark.images=auto reads it"
        yield ("model.protocol.test_images",), reason
    sizes = tuple(f"model.protocol.{name}batch_size" for name in ("", "test_", "cpu_"))
    if isinstance(spec.batch_size, int):
        yield sizes, "batch_size is a number"
    elif spec.batch_size == "reference":
        yield ("model.protocol.cpu_batch_size",), "batch_size is reference"
    elif kind.single_requests:
        yield sizes, f"benchmark={kind.name} runs at batch 1 unless you set batch_size"
    if not kind.reads_roofline:
        yield ("roofline.refresh",), f"benchmark={kind.name} has no roofline"
    if not any(kinds.named(phase).priced for phase in kind.phases):
        yield ("price_per_hour",), f"benchmark={kind.name} measures no rate of samples"
    if not spec.quantize:
        yield ("calibration_samples",), "quantize is not set"


def _by_model(spec: RunSpec, model: dict[str, Any], typed: set[str]) -> Iterator[Unread]:
    size, asked = model.get("input_size"), spec.model.input_size
    yield from _by_inputs(spec, model)
    if size and asked and size != list(asked):
        yield ("model.input_size",), f"the model's own code sets its input to {size}"
    if "momentum" not in model.get("optimizer_settings", ("momentum",)):
        yield ("model.optimizer.momentum",), f"{model['optimizer']} has no such setting"
    if "weight_decay" not in model.get("optimizer_settings", ("weight_decay",)):
        yield ("model.optimizer.weight_decay",), f"{model['optimizer']} has no such setting"
    if model.get("own_preprocessing"):
        keys = (*PREPROCESSING[1:], "model.inputs", "model.unit")
        yield keys, "the factory returns a Network, which has its own preprocessing"
    if spec.dataset.kind == "synthetic":
        yield ("model.crop_share", "model.class_names"), "the data is synthetic"
    if spec.dataset.kind in ("list", "lmdb") and model.get("task") == "classification":
        yield ("model.class_names",), f"dataset={spec.dataset.kind} has numbers for labels"
    if getattr(spec.dataset, "mean_file", None) or getattr(spec.dataset, "mean_values", None):
        yield ("model.mean",), "the dataset's mean takes its place"
    if size and all(len(shape) != 3 for shape in (size, *model.get("inputs", {}).values())):
        yield ("channels_last",), "the input is not an image"
    if spec.model.kind == "native" and "model.builder" not in typed:
        yield (
            ("model.name",),
            f"it only renames {spec.model.builder}; for another model, pass model=timm or model=torchvision",
        )


def _by_inputs(spec: RunSpec, model: dict[str, Any]) -> Iterator[Unread]:
    shapes, declared = model.get("inputs", {}), getattr(spec.model, "inputs", None)
    lengths = ("model.sequence_length", "model.audio_seconds")
    if spec.dataset.kind == "custom":
        yield (*PREPROCESSING, *lengths, "model.labels"), "dataset=custom gives its items as they are"
    elif spec.dataset.kind == "text":
        reason = "dataset=text gives texts of their own lengths, up to dataset.max_length"
        yield (*PREPROCESSING, *lengths), reason
    elif declared:
        yield (*PREPROCESSING, *lengths), "model.inputs is set"
    elif shapes and "pixel_values" not in shapes and shapes != {"input": list(spec.model.input_size or ())}:
        yield PREPROCESSING, "the input is not an image"
    if spec.model.kind == "transformers" and model:
        if not any(name.endswith("input_ids") for name in shapes):
            yield lengths[:1], "the model reads no text"
        if not {"input_values", "input_features"} & shapes.keys() or "Whisper" in model["architecture"]:
            yield lengths[1:], "the model takes no sound of a length that can be chosen"


def _changed_from_defaults(spec: RunSpec) -> set[str]:
    """Return the keys that differ from their defaults. A built-in model's own file is not counted."""
    found = flattened(spec.model_dump(mode="json"))
    defaults = _defaults("config.yaml")
    if spec.model.kind in ("custom", "exported", "onnx", "transformers"):
        files = ["_base", "_own", spec.model.kind]
        if not isinstance(spec.model, OwnModelSpec):
            files.remove("_own")
        own = {
            f"model.{key}": value for file in files for key, value in _defaults(f"model/{file}.yaml").items()
        }
        watched = (*PREPROCESSING, "model.sequence_length", "model.audio_seconds", "model.optimizer.momentum")
        defaults = defaults | {key: own[key] for key in watched if key in own}
    return {key for key, value in defaults.items() if found.get(key, value) != value}


@functools.cache
def _defaults(file: str) -> dict[str, Any]:
    content: Any = OmegaConf.to_container(OmegaConf.load(CONF / file))
    return flattened(content)
