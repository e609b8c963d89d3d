"""Make a `Network` of a user's module: find out what it takes and gives, and choose a loss for it."""

import contextlib
import copy
import inspect
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from runner.errors import InputError, first_line
from runner.inputs import Preprocess, Task
from runner.inputs.signature import (
    TOKEN_INPUTS,
    Signature,
    Unit,
    is_class_labels,
    is_ids,
    without_column_axis,
)
from runner.inputs.trees import call, map_tensors, sample_shapes, tensors
from runner.models import batch_axis, synthetic_inputs, text_inputs
from runner.models.classifier import cross_entropy, logits, main_output
from runner.models.library import preprocessing
from runner.models.network import BuildOptions, Forward, Network
from runner.models.objective import STAND_IN_LOSS, STAND_IN_NOTE, stand_in_loss
from runner.models.weights import load_state
from runner.spec.model import OwnModelSpec, TensorSpec

PROBE_BATCH = 2
CHANNELS = (1, 3)
USUAL_IMAGE = (3, 224, 224)


class UnfitInputs(InputError):
    """The module fails on inputs of this form."""


def network(
    module: nn.Module, name: str, spec: OwnModelSpec, options: BuildOptions, own: Signature | None = None
) -> Network:
    """`own` is the signature that came with the module. A dataset or `model.inputs` replaces its inputs."""
    if options.generates:
        return _unprobed(module, name, spec)
    signature, source = own or Signature(), "its example inputs" if own else ""
    if example := options.example:
        if options.is_text:
            choose = text_inputs.chooser(module, name, list(spec.inputs or ()))
            signature, example = replace(signature, from_items=choose), choose(example)
        elif add_mask := text_inputs.mask_adder(module):
            signature, example = replace(signature, from_items=add_mask), add_mask(example)
        signature = replace(signature, inputs=synthetic_inputs.repeating(example.inputs, PROBE_BATCH))
        source = "the dataset's items"
    elif spec.inputs:
        signature, source = replace(signature, inputs=synthetic_inputs.described(spec.inputs)), "model.inputs"

    size = signature.nearest_batch(PROBE_BATCH)
    notes: tuple[str, ...] = ()
    if signature.inputs:
        inputs = signature.inputs(size, torch.Generator().manual_seed(0))
        shapes = ", ".join(f"{key} {shape}" for key, shape in sample_shapes(inputs).items())
        source = f"{source} ({shapes})"
        signature = replace(signature, unit=unit_of(module, inputs), takes_image=_is_image(inputs))
    else:
        shape = spec.input_size or USUAL_IMAGE
        inputs, source = torch.rand(size, *shape), f"model.input_size={list(shape)}"
        if len(shape) != len(USUAL_IMAGE):
            signature = replace(signature, unit="samples")
    shape = tuple(next(tensors(inputs)).shape[1:])
    if _is_image(inputs) and shape[0] not in CHANNELS:
        make = signature.inputs or synthetic_inputs.described(TensorSpec(shape=shape))
        signature, shape = replace(signature, inputs=make, has_channels_last=True), (shape[2], *shape[:2])
    if spec.unit != "auto" or options.is_text:
        signature = replace(signature, unit="tokens" if spec.unit == "auto" else spec.unit)
    refusal = f"{name} does not take {source}"
    with batch_axis.SequenceWatcher() as watcher:
        output = _probe_in_type_of_weights(module, inputs, refusal)
    run, can_grow = partial(_probe, module, refusal=refusal), size + 1 in signature.batch_sizes
    batch_axis.check(name, run, inputs, watcher.shapes, can_grow, _is_image(inputs))
    if next(tensors(output), None) is None:
        raise InputError(f"{name}: forward returned no tensor. Return one, or a tuple or dict of them.")
    _refuse_other_batch(name, inputs, output)
    if spec.weights:
        load_state(module, spec.weights)

    preprocess = _preprocess(spec, shape)
    trained = True if spec.weights else None
    classes = _classes(output, size)
    if example and example.target is not None and not is_class_labels(without_column_axis(example.target)):
        classes = 0
    if classes:
        task = Task("classification", classes)
        found = Network(
            name, module, preprocess, task, cross_entropy, "cross-entropy", trained, scores=logits
        )
    elif isinstance(output, Mapping) and isinstance(loss := output.get("loss"), Tensor) and not loss.ndim:
        found = Network(name, module, preprocess, Task("other"), _own_loss, "its own loss", trained)
    else:
        found = Network(name, module, preprocess, Task("other"), stand_in_loss, STAND_IN_LOSS, trained)
        notes += (STAND_IN_NOTE,)
    return replace(found, signature=signature, notes=notes)


def _refuse_other_batch(name: str, inputs: Any, output: Any) -> None:
    """The first input may hold the parts of all samples end to end, as an EmbeddingBag's does."""
    first, *others = (each.shape[:1] for each in tensors(inputs))
    given = {each.shape[:1] for each in tensors(output) if each.ndim > 1}
    if first > (1,) and first not in given and (shared := given & set(others)):
        raise InputError(
            f"{name}'s batch is not clear: its first input has {first[0]:,} rows, but its output and another "
            f"input have {min(shared)[0]:,}. Pass the inputs by name, the first with a row for each sample."
        )


def _own_loss(forward: Forward, inputs: Any, target: Any) -> Tensor:
    return call(forward, inputs)["loss"]


def _unprobed(module: nn.Module, name: str, spec: OwnModelSpec) -> Network:
    if spec.weights:
        load_state(module, spec.weights)
    trained = True if spec.weights else None
    return Network(name, module, _preprocess(spec, (1,)), Task("other"), stand_in_loss, "none", trained)


def unit_of(module: nn.Module, inputs: Any) -> Unit:
    """Return tokens for text, images for one image, and otherwise samples."""
    parts = list(tensors(inputs))
    if len(parts) == 1 and _is_image(parts[0]):
        return "images"
    named = inputs if type(inputs) is dict else {}
    with contextlib.suppress(TypeError, ValueError):  # Python cannot read the signature of compiled code.
        named = named or call(inspect.signature(module.forward).bind_partial, inputs).arguments
    return "tokens" if any(is_ids(named.get(name)) for name in TOKEN_INPUTS) else "samples"


def _is_image(inputs: Any) -> bool:
    return (
        isinstance(inputs, Tensor)
        and inputs.is_floating_point()
        and inputs.ndim == 4
        and (inputs.shape[1] in CHANNELS or inputs.shape[3] in CHANNELS)
    )


def _preprocess(spec: OwnModelSpec, size: tuple[int, ...]) -> Preprocess:
    image = size if len(size) == 3 else (size[0] if size else 1, 1, 1)
    return replace(preprocessing(image, spec.crop_share, spec.mean, spec.std, "bilinear"), size=size)


def _probe_in_type_of_weights(module: nn.Module, inputs: Any, refusal: str) -> Any:
    """Probe the module. If its weights are not fp32 and it refuses fp32 input, have it convert its input."""
    dtype = next((each.dtype for each in module.parameters() if each.is_floating_point()), torch.float32)
    try:
        return _probe(module, inputs, refusal)
    except (RuntimeError, ValueError, InputError):
        if dtype == torch.float32:
            raise

    def convert(_: nn.Module, *arguments: Any) -> Any:
        return map_tensors(lambda each: each.to(dtype) if each.dtype == torch.float32 else each, arguments)

    module.register_forward_pre_hook(convert, with_kwargs=True)
    return _probe(module, inputs, refusal)


def _probe(module: nn.Module, inputs: Any, refusal: str) -> Any:
    """Run one forward pass in eval mode, to see the output's structure and to initialise any lazy layers."""
    device = next(module.parameters(), torch.empty(0)).device
    try:
        with torch.no_grad(), torch.compiler.set_stance("force_eager"):
            return call(module.eval(), map_tensors(lambda each: each.to(device), copy.deepcopy(inputs)))
    except (RuntimeError, TypeError, IndexError, AssertionError) as error:
        signs = (
            "shape",
            "size",
            "channels",
            "dimension",
            "argument",
            "dtype",
            "scalar type",
            "index out",
            "guard",
        )
        if not any(word in str(error).lower() for word in signs):
            raise
        # TorchScript puts the cause last, after its own traceback.
        cause = str(error).strip().splitlines()[-1] if "TorchScript" in str(error) else first_line(error)
        raise UnfitInputs(
            f"{refusal}: {cause}. Describe its inputs in model.input_size or model.inputs."
        ) from error


def _classes(output: Any, batch_size: int) -> int:
    """Return the number of classes if the scores are (batch, classes), ignoring axes of length 1; else 0."""
    scores = main_output(output)
    if scores.dim() < 2 or not scores.is_floating_point() or scores.shape[1] < 2:
        return 0
    return scores.shape[1] if scores.numel() == batch_size * scores.shape[1] else 0
