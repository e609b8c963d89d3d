"""Helpers for defining the native models: CaffeNet, SSD, FSSD, RefineDet and YOLOv2."""

from collections.abc import Iterable, Sequence

from torch import nn

from runner.errors import InputError
from runner.inputs import Preprocess
from runner.models.caffe.caffemodel import load_weights
from runner.models.caffe.preprocess import IMAGENET_BGR_MEAN
from runner.models.graph import Graph
from runner.models.graph_builder import GraphBuilder
from runner.models.layers.pooling import Pooling
from runner.models.layers.weighted import Convolution, fill_uniform
from runner.spec.model import NativeSpec


def bgr_mean_preprocess(size: tuple[int, int, int], resize_to: tuple[int, int]) -> Preprocess:
    return Preprocess(size, "warp", resize_to, IMAGENET_BGR_MEAN, (1.0, 1.0, 1.0), bgr=True)


def require_multiple(spec: NativeSpec, stride: int) -> None:
    if any(side % stride for side in spec.input_size[1:]):
        raise InputError(
            f"{spec.name} joins feature maps of different scales, so the height and width in "
            f"model.input_size must be multiples of {stride}, not {list(spec.input_size[1:])}."
        )


class LayerStack:
    """Builds a native model layer by layer. By default each layer reads the previous layer's output."""

    def __init__(self, spec: NativeSpec) -> None:
        if spec.input_size[0] != 3:
            raise InputError(f"{spec.name} takes colour images; set model.input_size=[3,H,W]")
        self.spec = spec
        self.graph_builder = GraphBuilder()
        self.graph_builder.declare("data", (1, *spec.input_size))
        self.last = "data"

    def shape(self, blob: str | None = None) -> tuple[int, ...]:
        return self.graph_builder.shape(blob or self.last)

    def add(self, name: str, layer: nn.Module, bottoms: Sequence[str] = (), top: str | None = None) -> str:
        """Add a layer and return the name of its output blob."""
        bottoms = bottoms or [self.last]
        try:
            self.graph_builder.add(
                name, type(layer).__name__.removeprefix("Leaky"), layer, bottoms, [top or name]
            )
        except (RuntimeError, ValueError) as error:
            shapes = " and ".join("x".join(map(str, self.shape(bottom)[1:])) for bottom in bottoms)
            raise InputError(
                f"model.input_size={list(self.spec.input_size)} is too small for {self.spec.name}: "
                f"layer {name} cannot take {shapes}. Use a larger size."
            ) from error
        self.last = top or name
        return self.last

    def in_place(self, name: str, layer: nn.Module) -> str:
        return self.add(name, layer, top=self.last)

    def conv(
        self,
        name: str,
        outputs: int,
        kernel: int,
        stride: int = 1,
        pad: int = 0,
        *,
        dilation: int = 1,
        groups: int = 1,
        bias: bool = True,
        bottom: str | None = None,
        gain: float = 1.0,
    ) -> str:
        """Add a convolution with random weights. A gain of 1 matches Caffe's Xavier filler."""
        layer = Convolution(self.shape(bottom)[1], outputs, kernel, stride, pad, dilation, groups, bias)
        fill_uniform(layer, gain)
        return self.add(name, layer, [bottom or self.last])

    def relu(self, name: str | None = None) -> str:
        return self.in_place(name or f"{self.last}_relu", nn.ReLU())

    def max_pool(self, name: str, kernel: int, stride: int, pad: int = 0) -> str:
        return self.add(name, Pooling(False, (kernel, kernel), (stride, stride), (pad, pad)))

    def finish(self, outputs: Iterable[str]) -> Graph:
        """Return the finished module, with the spec's weights loaded."""
        graph = Graph({"deploy": self.graph_builder.wiring(outputs)})
        if self.spec.weights:
            load_weights(graph, self.spec.weights)
        return graph
