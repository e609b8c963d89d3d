"""Settings put in force on a GPU, and read back."""

import pytest
import torch

from runner.runtime import settings
from runner.runtime.devices import select
from tests.support import codes, run_spec

pytestmark = pytest.mark.gpu


def applied(*overrides):
    spec = run_spec("gpu=0", "threads=1", *overrides)
    return settings.apply(spec, select(spec))


@pytest.fixture
def has_tf32():
    if torch.cuda.get_device_capability() < (8, 0):
        pytest.skip("this card has no tf32")


@pytest.mark.parametrize(("precision", "mode"), [("fp32", "ieee"), ("tf32", "tf32"), ("bf16", "ieee")])
def test_tf32_is_set_for_both_products_and_convolutions(has_tf32, precision, mode):
    found = applied(f"precision={precision}")
    assert found.environment["fp32_precision"] == {"matmul": mode, "conv": mode}
    assert found.warnings == []
    assert any("turns TF32 off" in note for note in found.notes) == (precision == "fp32")


def test_cudnn_flags_are_read_back():
    found = applied("cudnn.enabled=false", "cudnn.benchmark=false", "cudnn.deterministic=true")
    version = torch.backends.cudnn.version()
    assert found.environment["cudnn"] == {
        "enabled": False,
        "benchmark": False,
        "deterministic": True,
        "version": version,
    }


def test_flush_denormals_is_reported_as_having_no_effect():
    found = applied("flush_denormals=true")
    assert codes(found) == ["no_effect"] and "flush_denormals" in found.warnings[0].message
    assert found.environment["flush_denormals"] is False


def test_auto_takes_the_gpu_and_cpu_leaves_it():
    assert [str(select(run_spec(f"gpu={gpu}")).torch) for gpu in ("auto", "[0]", "cpu")] == [
        "cuda:0",
        "cuda:0",
        "cpu",
    ]
