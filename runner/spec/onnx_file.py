"""Read an ONNX file without its external weights, and find the files that hold those. It needs no torch."""

from collections.abc import Iterator
from pathlib import Path

import onnx
from google.protobuf.message import DecodeError
from onnx import GraphProto, ModelProto, NodeProto, TensorProto

from runner.errors import InputError


def read(path: Path) -> ModelProto:
    try:
        model = onnx.load(path, "protobuf", load_external_data=False)
    except DecodeError:
        model = ModelProto()
    if not model.graph.output:
        raise InputError(f"{path} is not a whole ONNX file. Export it again, with torch.onnx.export.")
    return model


def nodes(graph: GraphProto) -> Iterator[NodeProto]:
    """Yield every node, including those in the branches of an If and the body of a Loop."""
    return (node for each in _with_subgraphs(graph) for node in each.node)


def _with_subgraphs(graph: GraphProto) -> Iterator[GraphProto]:
    yield graph
    for attribute in (each for node in graph.node for each in node.attribute if each.HasField("g")):
        yield from _with_subgraphs(attribute.g)


def constants(model: ModelProto) -> list[tuple[str, TensorProto]]:
    """Return each stored tensor, with the name by which nodes refer to it."""
    stored = [(each.name, each) for graph in _with_subgraphs(model.graph) for each in graph.initializer]
    attributes = ((node, each) for node in nodes(model.graph) for each in node.attribute)
    return stored + [(node.output[0], each.t) for node, each in attributes if each.HasField("t")]


def files(path: Path, model: ModelProto) -> tuple[Path, ...]:
    """Return the file itself, and then those that hold its external weights."""
    entries = (entry for _, tensor in constants(model) for entry in tensor.external_data)
    external = sorted({path.parent / entry.value for entry in entries if entry.key == "location"})
    for file in external:
        if not file.is_file():
            raise InputError(f"{path} keeps its weights in {file}, which is missing. Put it there.")
    return path, *external
