from unittest import mock

import pytest

from tests.engines.toys import QUICK
from tests.support import measured


@pytest.fixture(scope="package", autouse=True)
def _exporter_loaded_once():
    """Each conversion is forked from this process, and would otherwise import all this again."""
    import nncf  # noqa: F401
    import torch.onnx._internal.exporter._compat
    from torch.onnx._internal.exporter import _registration

    registry = _registration.ONNXRegistry.from_torchlib()
    torch.export.export(torch.nn.ReLU(), (torch.ones(1),))
    with mock.patch.object(_registration.ONNXRegistry, "from_torchlib", lambda *_, **__: registry):
        yield


@pytest.fixture
def run(tmp_path, shared_engine_cache):
    """Three requests, unless the overrides say otherwise."""

    def run(*overrides):
        amount = ["benchmark=latency", "benchmark.iterations=3"]
        chosen = any(each.startswith("benchmark=") for each in overrides)
        return measured(tmp_path, shared_engine_cache, *QUICK, *([] if chosen else amount), *overrides)

    return run
