"""The fork server never touches CUDA: a process that has cannot fork workers that use it."""

import pkgutil

import pytest

import runner.benchmarks
import runner.models
from runner.workers.launcher import Launcher
from runner.workers.messages import CheckSpecs, ListGpus, Measure
from tests.gpu.support import GPU
from tests.support import HANG_S, TINY, child_environ, run_spec

pytestmark = [pytest.mark.simulated_gpu, pytest.mark.cold_start]


def serve(preload, folder, **environ):
    """The server's process id, and the reports of each kind of worker."""
    spec = run_spec(GPU, *TINY, "benchmark=latency", "benchmark.iterations=2")
    with Launcher(preload, bool) as launcher:
        orders = ListGpus(), CheckSpecs([spec]), Measure(spec, folder)
        reports = [launcher.run(order, child_environ(**environ), HANG_S, lambda _: None) for order in orders]
        return launcher._server.process.pid, reports


def test_nothing_that_the_server_can_preload_calls_cuda(card, tmp_path):
    packages = runner.benchmarks, runner.models
    modules = [m.name for p in packages for m in pkgutil.walk_packages(p.__path__, f"{p.__name__}.")]
    server, reports = serve(modules, tmp_path)
    assert [report.ending.status for report in reports] == ["ok"] * 3
    assert server not in card.callers() and reports[-1].pid in card.callers()


def test_a_planted_call_is_caught(card, tmp_path):
    (tmp_path / "curious.py").write_text("import torch; torch.cuda.is_available()")
    search_path = f"{tmp_path}:{child_environ()['PYTHONPATH']}"
    server, reports = serve(["curious"], tmp_path, PYTHONPATH=search_path)
    assert server in card.callers() and reports[-1].ending.status == "failed"
