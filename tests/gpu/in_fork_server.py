"""The tests' fork servers import this, to change what their workers do."""

from runner.benchmarks.harness import block_timer
from runner.runtime.devices import CudaDevice
from tests.simulated_gpu.settings import is_simulated

block_timer.GPU_BLOCK_S /= 10
if is_simulated():  # It has no NCCL, and gloo takes CUDA tensors too.
    CudaDevice.collective_backend = "gloo"
