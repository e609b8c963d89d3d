import pytest
import torch

from runner.execution import settings


@pytest.fixture(autouse=True)
def _process_left_as_found():
    """A run changes settings for the whole process, and a compiled model keeps its CUDA graphs alive."""
    cudnn, threads = torch.backends.cudnn, torch.get_num_threads()
    flags = cudnn.enabled, cudnn.benchmark, cudnn.deterministic
    with settings.tf32_allowed(False):
        yield
    cudnn.enabled, cudnn.benchmark, cudnn.deterministic = flags
    torch.set_num_threads(threads)
    torch.compiler.reset()
