"""The part of a phase that a benchmark runs."""

from runner.models.caffe.assembly import PhaseGraph
from runner.models.caffe.input_blobs import TARGET_BOTTOM
from runner.models.graph import Node, Wiring


class Subgraph:
    """A phase without its DetectionOutput layer and, unless `keep_losses`, its loss and Accuracy layers."""

    def __init__(self, phase: PhaseGraph, keep_losses: bool = False) -> None:
        self.phase, graph_builder = phase, phase.graph_builder
        self.producers = {top: node for node in graph_builder.nodes for top in node.tops}
        ends = {"DetectionOutput", *(() if keep_losses else TARGET_BOTTOM)}
        labels = {
            graph_builder.inputs[input_blob.name]
            for input_blob in phase.input_blobs
            if input_blob.role == "label"
        }
        dropped: set[int] = set()
        self.nodes: list[Node] = []
        for node in graph_builder.nodes:
            if node.layer.layer_type in ends or dropped.intersection(node.bottoms):
                dropped.update(node.tops)
            elif labels.issuperset(node.bottoms) and not keep_losses:
                labels.update(node.tops)
            else:
                self.nodes.append(node)
        # Layers that only process labels were skipped above. Restore any whose output a kept layer reads.
        read = {blob for node in self.nodes for blob in node.bottoms}
        for node in reversed(graph_builder.nodes):
            if labels.intersection(node.tops) & read:
                self.nodes.insert(0, node)
                read.update(node.bottoms)
        self.results = [top for node in self.nodes for top in node.tops if top not in read]
        """The blobs that no kept layer reads."""
        self._outputs: dict[int, str] = {}
        for blob in self.results:
            self.expose(blob)

    def expose(self, blob: int) -> str:
        """Make a blob an output and return its key: its name, or `name#number` if a later blob reuses it."""
        name = self.phase.graph_builder.names[blob]
        return self._outputs.setdefault(
            blob, name if self.phase.graph_builder.numbers[name] == blob else f"{name}#{blob}"
        )

    def wiring(self) -> Wiring:
        used = {*self._outputs, *(blob for node in self.nodes for blob in node.bottoms)}
        inputs = {name: blob for name, blob in self.phase.graph_builder.inputs.items() if blob in used}
        return Wiring(inputs, self.nodes, {key: blob for blob, key in self._outputs.items()})

    def shape(self, blob: int) -> tuple[int, ...]:
        return tuple(self.phase.graph_builder.blobs[blob].shape)

    def phase_nodes(self, *types: str) -> list[Node]:
        """Return the phase's layers of these types, including those that the subgraph leaves out."""
        return [node for node in self.phase.graph_builder.nodes if node.layer.layer_type in types]

    def before(self, blob: int, *types: str) -> int:
        """Follow a blob back through any layers of these types, and return the blob that enters them."""
        while blob in self.producers and self.producers[blob].layer.layer_type in types:
            blob = self.producers[blob].bottoms[0]
        return blob

    def before_softmax(self, blob: int) -> int | None:
        """Return the logits from which a blob of probabilities comes, or None if no Softmax produced it."""
        probabilities = self.before(blob, "Flatten", "Reshape")
        logits = self.before(probabilities, "Softmax")
        return None if logits == probabilities else logits
