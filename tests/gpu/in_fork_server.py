"""The tests' fork servers import this, to change what their workers do."""

from runner.benchmarks import standing
from runner.execution import group
from tests.simulated_gpu.settings import is_simulated

standing.GPU_BLOCK_S /= 10
if is_simulated():  # It has no NCCL, and gloo takes CUDA tensors too.
    group.backend = lambda device: "gloo"
