"""Write a network as an ONNX file, with PyTorch's exporter."""

from pathlib import Path
from typing import Any

import torch

from runner.inputs.batches import Batch
from runner.inputs.sequences import Axes
from runner.inputs.trees import named_tensors
from runner.models.network import Network
from runner.runtime.engines.conversion.export import ExportedFile, export, require_open
from runner.runtime.engines.conversion.flat_module import FlatModule
from runner.runtime.engines.conversion.stages import Stages, refusing, versions

FILE = "model.onnx"
ONE_FILE_MB = 1500
"""A larger model keeps its weights in a second file, because an ONNX file holds at most 2 GB."""


def to_onnx(network: Network, batch: Batch, stages: Stages) -> ExportedFile:
    return export(network, batch, stages, FILE, _write, versions("torch", "onnx", "onnxscript"))


def named_inputs(network: Network, inputs: Any) -> dict[str, torch.Tensor]:
    """Return a batch's tensors by their names in the ONNX file."""
    named = network.file.named(inputs) if network.file else dict(named_tensors(inputs))
    return {name: tensor.contiguous() for name, tensor in named.items()}


def _write(network: Network, inputs: Any, axes: Axes, path: Path) -> None:
    named, module = named_inputs(network, inputs), FlatModule(network.module, inputs)
    arguments, names = tuple(named.values()), list(named)
    with refusing(f"{network.name} does not export to ONNX", "Use engine=torch."), torch.no_grad():
        if isinstance(network.module, torch.jit.ScriptModule):  # Only the older exporter reads TorchScript.
            torch.onnx.export(
                network.module, arguments, path, input_names=names, dynamic_axes=axes or None, dynamo=False
            )
            return
        shapes = (tuple(map(dict, axes.values())),) if axes else None
        program: Any = torch.onnx.export(
            module, arguments, input_names=names, dynamic_shapes=shapes, dynamo=True
        )
        require_open(program.exported_program, axes)
        for node in program.model.graph.all_nodes():  # The file may be deployed, so keep local paths out.
            node.metadata_props.pop("pkg.torch.onnx.stack_trace", None)
        megabytes = sum(each.nbytes for each in module.state_dict().values() if torch.is_tensor(each)) / 1e6
        program.save(path, external_data=megabytes > ONE_FILE_MB)
