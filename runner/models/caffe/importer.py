"""Build a module, or a `Network`, from a prototxt."""

import warnings
from collections.abc import Sequence
from itertools import chain
from os import PathLike
from pathlib import Path

import torch
from torch import Tensor, nn

from runner.errors import InputError
from runner.inputs import Target, Task
from runner.models.caffe import prototxt as reader
from runner.models.caffe.assembly import PhaseGraph, assemble
from runner.models.caffe.caffemodel import load_weights
from runner.models.caffe.initialise import initialise
from runner.models.caffe.input_blobs import find_input_blobs
from runner.models.caffe.module import BenchmarkModule, CaffeModule
from runner.models.caffe.objective import choose_objective, interpret_outputs
from runner.models.caffe.preprocess import preprocessing
from runner.models.caffe.selection import PHASES, select
from runner.models.caffe.subgraph import Subgraph
from runner.models.network import BuildOptions, Forward, Network
from runner.spec.model import CaffeSpec


def load(
    prototxt: str | PathLike[str],
    weights: str | PathLike[str] | None = None,
    *,
    input_size: Sequence[int] | None = None,
    stop_at: str | None = None,
    phase: str | None = None,
) -> nn.Module:
    """Load a Caffe network as a module whose forward returns its output blobs by name.

    It starts in eval mode, which runs the TEST phase; train mode runs TRAIN. `phase` builds only that
    phase's layers and starts in its mode. `input_size` is the image's shape without the batch axis.
    `stop_at` keeps only the layers that lead to that blob.
    """
    if phase is not None and phase.upper() not in PHASES:
        raise InputError(f"phase must be TRAIN or TEST, not {phase!r}.")
    wanted = PHASES if phase is None else (phase.upper(),)
    definition = reader.read(Path(prototxt))
    selected = select(definition, wanted, stop_at)
    built = assemble(selected, input_size)
    for note in definition.unknown_field_notes(chain(*selected.values())):
        warnings.warn(note, stacklevel=2)
    phases = _for_both_phases(built)
    if weights is None:
        preprocess, _ = preprocessing(phases["TEST"].input_blobs[0], Task("other"))
        initialise(built, preprocess)
    wirings = {
        name: x.graph_builder.wiring(x.outputs() if stop_at is None else [stop_at])
        for name, x in phases.items()
    }
    module = CaffeModule(wirings, {name: x.input_blobs for name, x in phases.items()})
    if weights is not None:
        load_weights(module, Path(weights))
    return module.train(wanted == ("TRAIN",))


def build(spec: CaffeSpec, options: BuildOptions) -> Network:
    definition = reader.read(spec.prototxt)
    selected = select(definition, PHASES, spec.stop_at)
    # Benchmarks use the same image size in both phases.
    sizes = [find_input_blobs(layers, spec.input_size)[0].shape[1:] for layers in selected.values()]
    built = assemble(selected, sizes[0] if len(set(sizes)) > 1 else spec.input_size)
    train, test = _for_both_phases(built)["TRAIN"], _for_both_phases(built)["TEST"]
    network = Subgraph(test)
    _check_outputs(network, spec.prototxt)
    interpretation = interpret_outputs(network, train, complete=spec.stop_at is None)
    objective = choose_objective(train, test, interpretation.task, complete=spec.stop_at is None)

    image = test.input_blobs[0]
    preprocess, assumed = preprocessing(image, interpretation.task, spec.mean, spec.scale, spec.bgr)
    if spec.weights is None:
        initialise(built, preprocess)
    module = BenchmarkModule(
        {"TEST": network.wiring(), "TRAIN": objective.subgraph.wiring()},
        {"TEST": test.input_blobs, "TRAIN": objective.subgraph.phase.input_blobs},
    )
    if spec.weights is not None:
        load_weights(module, spec.weights)

    notes = [*definition.unknown_field_notes(chain(*selected.values())), *interpretation.notes, *assumed]
    if len(set(sizes)) > 1:
        notes.append(f"Training runs at the TEST phase's input size, {list(sizes[0])}, not {list(sizes[1])}.")
    if others := [
        blob.name
        for blob in test.input_blobs
        if blob.role == "other" and blob.name in network.wiring().inputs
    ]:
        notes.append(f"Images go to {image.name}; stand-in values go to {', '.join(others)}.")
    if spec.stop_at is not None:
        notes.append(f"Only the layers that lead to {spec.stop_at} are run.")
    if definition.net.force_backward:
        notes.append(
            "The file's force_backward is not applied. For layers, pass benchmark.force_backward=true."
        )
    if frozen := sum(p.numel() for p in module.parameters() if not p.requires_grad):
        notes.append(f"{frozen:,} parameters have lr_mult 0, so they are not trained.")

    def loss(forward: Forward, images: Tensor, target: Target) -> Tensor:
        value = objective.loss(forward(images, target), target)
        if not value.requires_grad and torch.is_grad_enabled():
            raise InputError(
                f"No learnable weight of {spec.prototxt} affects its loss. Use benchmark=test or latency."
            )
        return value

    return Network(
        name=spec.name or definition.net.name or spec.prototxt.stem,
        module=module.train(),
        preprocess=preprocess,
        task=interpretation.task,
        loss=loss,
        loss_name=objective.name,
        trained=spec.weights is not None,
        scores=interpretation.scores,
        detect=interpretation.detect,
        notes=tuple(notes),
    )


def _for_both_phases(built: dict[str, PhaseGraph]) -> dict[str, PhaseGraph]:
    """Return a graph for each phase. If the file has only one usable phase, use it for both."""
    return {name: built.get(name) or next(iter(built.values())) for name in PHASES}


def _check_outputs(network: Subgraph, path: Path) -> None:
    if not network.results:
        raise InputError(f"{path} computes nothing from its input, so there is nothing to time.")
    outputs = network.phase_nodes("DetectionOutput")
    found = {top for node in outputs for top in node.tops}
    readers = [
        node for node in network.phase.graph_builder.nodes if node.tops and found.intersection(node.bottoms)
    ]
    if extra := outputs[1:] + readers:
        raise InputError(
            f'{path}: layer "{extra[0].layer.layer_name}" follows a DetectionOutput layer, which must end '
            "the network. Name the detections' blob in model.stop_at."
        )
