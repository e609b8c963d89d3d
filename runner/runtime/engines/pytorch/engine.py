"""PyTorch as an engine: eager or compiled, with autocast and CUDA graphs."""

from collections.abc import Callable
from dataclasses import dataclass

from runner.inputs.batches import Batch
from runner.models.network import Network
from runner.runtime.devices import Device
from runner.runtime.engines.base import Compilation, Inference, InferenceRequest
from runner.runtime.engines.generation import Generation
from runner.runtime.engines.pytorch import compilation, steps
from runner.runtime.engines.pytorch.cuda_graphs import GraphedStep
from runner.runtime.engines.pytorch.replica import Replica
from runner.runtime.settings import HALF_TYPES
from runner.spec.run import RunSpec


@dataclass(frozen=True)
class PyTorchEngine:
    """Runs the network's own module. Besides the methods of an `Engine`, it can train."""

    spec: RunSpec
    device: Device

    @property
    def compiles(self) -> bool:
        return bool(self.spec.compile)

    def inference(self, network: Network, request: InferenceRequest) -> Inference:
        if not self.spec.quantize:
            return Inference(steps.inference(network, self.spec, self.device, request.many_shapes))
        from runner.runtime.engines.pytorch import int8  # It needs an optional extra.

        return int8.inference(network, request, self.spec, self.device)

    def training(
        self, network: Network, batch: Batch, distributed: bool, many_shapes: bool = False
    ) -> steps.Training:
        if distributed and self.spec.sharding:
            from runner.runtime.engines.pytorch.sharding import Shard  # FSDP takes a second to import.

            return steps.Training(network, self.spec, self.device, Shard(network, self.device), many_shapes)
        replica = Replica(network, batch, self.device) if distributed else None
        return steps.Training(network, self.spec, self.device, replica, many_shapes)

    def generation(self, network: Network, request: InferenceRequest) -> Generation:
        from runner.runtime.engines.pytorch.generation import PyTorchGeneration  # It needs an optional extra.

        if self.spec.quantize:
            from runner.runtime.engines.pytorch import weight_only

            weight_only.for_generation(network, request, self.spec, self.device)
        return PyTorchGeneration(network.module, self.spec, self.device)

    def scope_suffix(self, inference: bool) -> str:
        weights = self.spec.weights_dtype
        if self.spec.quantize:
            return f"; in {self.spec.quantize}, by torchao"
        if self.spec.precision not in HALF_TYPES:
            return "" if weights == "fp32" else f"; {weights} weights and inputs, without autocast"
        if weights == self.spec.precision:
            return f"; autocast, with {weights} weights"
        if inference and self.spec.freeze_applies:
            return "; autocast, with frozen weights"
        return f"; autocast, with {weights} weights cast at every call"

    def watch_compiler(self, phase: str) -> Callable[[], Compilation]:
        before, captures = compilation.Counts.now(), GraphedStep.captures

        def since() -> Compilation:
            counts = compilation.Counts.now().since(before)
            warnings = compilation.warnings_of(phase, counts) if self.compiles else []
            return Compilation(
                bool(counts.graphs),
                counts.cache_hits,
                warnings,
                bool(counts.given_up),
                bool(counts.breaks),
                GraphedStep.captures > captures,
            )

        return since
