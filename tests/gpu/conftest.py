import pytest
import torch

from runner.runtime import torch_flags
from tests.gpu.support import SharedLauncher, Workers, exclusive_mode
from tests.simulated_gpu.settings import is_simulated


@pytest.fixture(autouse=True)
def _process_left_as_found():
    """A run changes settings for the whole process, and a compiled model keeps its CUDA graphs alive."""
    cudnn, threads = torch.backends.cudnn, torch.get_num_threads()
    flags = cudnn.enabled, cudnn.benchmark, cudnn.deterministic
    with torch_flags.tf32_allowed(False):
        yield
    cudnn.enabled, cudnn.benchmark, cudnn.deterministic = flags
    torch.set_num_threads(threads)
    torch.compiler.reset()


@pytest.fixture(scope="session")
def _fork_servers(_simulated_card):
    launchers = SharedLauncher(), SharedLauncher()
    yield launchers
    for launcher in launchers:
        launcher._stop()


@pytest.fixture
def other_processes_allowed():
    """This process has the card, so on an exclusive one no worker could start."""
    if not is_simulated() and exclusive_mode():
        pytest.skip("the card takes one process at a time")


@pytest.fixture
def workers(_fork_servers, other_processes_allowed, tmp_path, monkeypatch):
    """Fresh workers for a test and the commands that it calls, from fork servers that all tests share."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("runner.workflows.executor.Launcher", lambda *_: _fork_servers[0])
    monkeypatch.setattr("runner.workflows.tune.run.Launcher", lambda *_: _fork_servers[1])
    return Workers(_fork_servers)
