"""Layer rows, timed with events, against the profiler's kernel times."""

import pytest
import torch
import torchvision

from tests.gpu.support import DEVICE, RESNET, activity
from tests.support import codes, measured

pytestmark = [pytest.mark.gpu, pytest.mark.real_gpu("CUPTI"), pytest.mark.usefixtures("fixed_ceilings")]

LAYERS = (*RESNET, "benchmark=layers", "benchmark.iterations=6")
BUSY_BATCH = 256


def test_on_a_busy_gpu_the_rows_are_their_kernels_time(tmp_path):
    found = measured(tmp_path, *LAYERS, f"batch_size={BUSY_BATCH}")
    assert not {"launch_bound", "no_kernel_times", "rows_disagree"} & set(codes(found))
    for way in ("forward", "backward"):
        kernel_ms = found.metrics[f"layers/{way}_kernel_ms"]
        assert kernel_ms == pytest.approx(found.metrics[f"layers/{way}_ms"], rel=0.1)
        # The first row starts on an idle GPU, so its events also time the launch.
        long = [row for row in found.tables["layers"][1:] if row[f"{way}_median_ms"] > 0.01 * kernel_ms]
        assert len(long) >= 10
        assert {row["index"]: row[f"{way}_kernel_ms"] for row in long} == pytest.approx(
            {row["index"]: row[f"{way}_median_ms"] for row in long}, rel=0.2, abs=0.1
        )

    module = torchvision.models.resnet18().to(DEVICE).eval()
    images = torch.randn(BUSY_BATCH, 3, 224, 224, device=DEVICE)
    module(images)
    unprobed = activity(lambda: module(images)).kernel_ms
    assert found.metrics["layers/forward_kernel_ms"] == pytest.approx(unprobed, rel=0.15)


def test_on_an_idle_gpu_the_rows_tell_kernels_from_waiting(tmp_path):
    found = measured(tmp_path, *LAYERS, "batch_size=1", "model.input_size=[3,32,32]", "cuda_graphs=true")
    assert "launch_bound" in codes(found)
    rows, metrics = found.tables["layers"], found.metrics
    convolutions = [row for row in rows if row["type"] == "Conv2d"]
    assert len(convolutions) == 20
    assert all(row["forward_kernel_ms"] > 0 and row["backward_kernel_ms"] > 0 for row in convolutions)
    (flatten,) = (row for row in rows if row["type"] == "flatten")
    assert flatten["forward_kernel_ms"] == 0 < flatten["forward_wait_ms"]
    assert metrics["layers/optimized_ms"] < metrics["layers/forward_backward_ms"]
