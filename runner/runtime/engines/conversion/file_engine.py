"""What the engines that run an exported file have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Protocol

import torch
from torch import Tensor

from runner.errors import Unsupported
from runner.inputs.batches import Batch
from runner.inputs.trees import filled, named_tensors
from runner.models.network import Network
from runner.models.onnx import graph
from runner.runtime.devices import Device
from runner.runtime.engines.base import Compilation, Inference, InferenceRequest, NodeTime
from runner.runtime.engines.conversion.export import ExportedFile, has_varying_lengths, record_file
from runner.runtime.engines.conversion.flat_module import output_form
from runner.runtime.engines.conversion.layer_names import LayerNames
from runner.runtime.engines.conversion.onnx_export import named_inputs, to_onnx
from runner.runtime.engines.conversion.stages import Stages, refusing
from runner.runtime.engines.conversion.trace import values_digest
from runner.runtime.engines.own_memory import free_gpu_bytes, require_within_limit
from runner.runtime.product_types import MacsByType
from runner.spec import onnx_file
from runner.spec.run import RunSpec

SETTLING_RUNS = 3
"""On a GPU, an engine's memory is read after this many runs. ONNX Runtime's arena grows in the second."""
NamedTensors = dict[str, Tensor]


class Binding(Protocol):
    """A loaded model with its buffers, for inputs of one shape or of any."""

    def bind(self, inputs: NamedTensors) -> None:
        """Point the engine at these tensors, without a copy. The caller keeps them alive."""

    def run(self) -> list[Tensor]:
        """Run to the end. While the outputs stay in the same memory, return the very same list."""

    def macs_by_type(self, inputs: NamedTensors) -> MacsByType | None:
        """Return the types that the engine's own graph computes in, or None if it does not show them."""

    def node_times(self, names: LayerNames) -> Iterator[list[NodeTime]]:
        """If it was loaded for profiling: yield the nodes' times for each run so far."""


LoadedModel = Callable[[NamedTensors, bool], Binding]
"""Returns a binding for inputs of that shape, or if the flag is set for inputs of any shape."""
FileFunction = Callable[[NamedTensors], list[Tensor]]


@dataclass(frozen=True)
class FileEngine(ABC):
    """An `Engine` that runs an ONNX file, or a file made from one. It cannot train."""

    spec: RunSpec
    device: Device

    title: ClassVar[str]
    method_for_products: ClassVar[str]
    """How it quantizes a network that is mostly matrix products."""

    @property
    def compiles(self) -> bool:
        return False

    @abstractmethod
    def check(self) -> None:
        """Raise Unsupported if the engine cannot run on this device with these settings."""

    @abstractmethod
    def convert(
        self, file: ExportedFile, stages: Stages, method: str | None, calibration: "CalibrationSet"
    ) -> ExportedFile:
        """Return the file that the engine runs, quantized by `method` if there is one."""

    @abstractmethod
    def load(self, file: ExportedFile, stages: Stages, profiled: bool) -> LoadedModel:
        """Load the file under the run's settings, and record those that are in force."""

    @abstractmethod
    def load_plainly(self, file: ExportedFile) -> FileFunction:
        """Load the file as a user would, on the CPU and in fp32, to check it."""

    def inference(self, network: Network, request: InferenceRequest) -> Inference:
        self.check()
        request.section.environment["engine"] = self.spec.engine
        step = FileStep(self, network, request)
        return Inference(
            step,
            partial(step.macs_by_type, request.batches[0]),
            not step.takes_any_batch,
            step.gpu_memory_mb,
            step.file.open_axes,
            None if network.file else partial(self._as_function, step.file),
        )

    def _as_function(self, file: ExportedFile) -> Callable[[Any], list[Tensor]]:
        with refusing(f"{self.title} cannot load its file", "Try another engine."):
            run = self.load_plainly(file)
        return lambda inputs: run({name: each.cpu().contiguous() for name, each in named_tensors(inputs)})

    def scope_suffix(self, inference: bool) -> str:
        library = f"{self.title} GenAI" if self.spec.benchmark.generates else self.title
        return f"; in {library}, {self.spec.quantize}" if self.spec.quantize else f"; in {library}"

    def watch_compiler(self, phase: str) -> Callable[[], Compilation]:
        return lambda: Compilation(False, 0, [])


@dataclass(frozen=True)
class CalibrationSet:
    """The batches that static quantization is calibrated on, by the file's input names."""

    batches: list[NamedTensors]

    @property
    def digest(self) -> str:
        return values_digest(self.batches)

    def arrays(self) -> list[dict[str, Any]]:
        return [{name: tensor.numpy() for name, tensor in batch.items()} for batch in self.batches]


class FileStep:
    """The inference step of a `FileEngine`. It binds a batch only if it is not the one that it ran last."""

    def __init__(
        self, engine: FileEngine, network: Network, request: InferenceRequest, profiled: bool = False
    ) -> None:
        self._engine, self._network, self._profiled = engine, network, profiled
        self._stages = Stages(engine.spec, request, can_fork=not engine.device.is_gpu)
        self._models: dict[int | None, LoadedModel] = {}
        self._by_size: dict[int, tuple[Binding, Any]] = {}
        self._for_any_shape: tuple[Binding, Any] | None = None
        # On a GPU, a change of shape has every convolution planned again, so each batch size keeps a binding.
        self._wants_any_shape = has_varying_lengths(request) or (
            request.many_shapes and not engine.device.is_gpu
        )
        self._batch: Batch | None = None
        self._outputs: list[Tensor] | None = None
        self._form_of_any: Any = None
        self.gpu_memory_mb = 0.0
        for batch in request.batches:
            self._prepared(batch)

    @property
    def takes_any_batch(self) -> bool:
        return None in self._models

    def __call__(self, batch: Batch) -> Any:
        if batch is not self._batch:
            self._binding, self._form = self._prepared(batch)
            self._inputs = named_inputs(self._network, batch.inputs)
            self._binding.bind(self._inputs)
            self._batch = batch
        outputs = self._binding.run()
        if outputs is not self._outputs:
            self._outputs, self._tree = outputs, filled(self._form, outputs)
        return self._tree

    def macs_by_type(self, batch: Batch) -> MacsByType | None:
        return self._prepared(batch)[0].macs_by_type(named_inputs(self._network, batch.inputs))

    def node_times(self) -> list[list[NodeTime]]:
        is_wrapped = not (self._network.file or isinstance(self._network.module, torch.jit.ScriptModule))
        return list(self._binding.node_times(LayerNames(self._source.path, is_wrapped)))

    def _prepared(self, batch: Batch) -> tuple[Binding, Any]:
        return self._for_any_shape or self._by_size.get(batch.size) or self._prepare(batch)

    def _prepare(self, batch: Batch) -> tuple[Binding, Any]:
        """Set the engine up for a batch size. Return its binding, and the form of the network's output."""
        engine, name = self._engine, self._network.name
        file = None
        if not self.takes_any_batch:
            file = self._convert(batch)
            if not self._models:
                self.file = file
            self._form_of_any = output_form(self._network, batch, file.batch_size)
        inputs = named_inputs(self._network, batch.inputs)
        free_before = free_gpu_bytes(engine.device)
        with (
            self._stages.timed("setup"),
            refusing(f"{engine.title} cannot run {name}", "Try another engine."),
        ):
            if file:
                self._models[file.batch_size] = engine.load(file, self._stages, self._profiled)
            any_shape = self._wants_any_shape and (self.takes_any_batch or bool(self._network.file))
            binding = self._models[None if self.takes_any_batch else batch.size](inputs, any_shape)
            binding.bind(inputs)
            for _ in range(SETTLING_RUNS if engine.device.is_gpu else 1):
                binding.run()  # The first run allocates, autotunes, and may build TensorRT's engine.
            self._stages.record_engines_files()
        # A smaller last batch has a session of its own only to keep planning off the clock.
        self.gpu_memory_mb = max(self.gpu_memory_mb, (free_before - free_gpu_bytes(engine.device)) / 1e6)
        require_within_limit(engine.title, self.gpu_memory_mb, engine.spec)
        self._by_size[batch.size] = binding, self._form_of_any
        self._for_any_shape = self._by_size[batch.size] if any_shape else None
        return self._by_size[batch.size]

    def _convert(self, batch: Batch) -> ExportedFile:
        engine, network, stages = self._engine, self._network, self._stages
        source = self._source = to_onnx(network, batch, stages)
        method, batches = None, []
        if engine.spec.quantize:
            if network.file and graph.is_quantized(onnx_file.read(source.path)):
                raise Unsupported(f"{source.path} is quantized already. Remove quantize=int8.")
            if network.file and (types := network.details.get("weight_type")):
                raise Unsupported(
                    f"quantize=int8 needs fp32 weights, and those of {source.path} are {types}."
                )
            with stages.timed("quantize"):
                method = source.quantization_method(network.name, engine.method_for_products)
                if method == "static":
                    size = source.batch_size or network.signature.smallest_batch()
                    batches = [named_inputs(network, each) for each in stages.request.calibration(size)]
        with refusing(
            f"{engine.title} cannot {'quantize' if method else 'read'} {network.name}", "Try another engine."
        ):
            final = engine.convert(source, stages, method, CalibrationSet(batches))
        record_file(stages, source.megabytes, final, method)
        return final
