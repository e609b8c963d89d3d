"""Whole runs: in each mode, and out of memory."""

import pytest
import torch

from runner import cli
from tests.gpu.support import GPU, RESNET
from tests.support import TINY, codes, measured, results_in

pytestmark = pytest.mark.gpu

FAULTS = {"no_effect", "nonfinite_output"}


@pytest.mark.parametrize(
    "setting",
    [
        "precision=fp32",
        "precision=fp16 cuda_graphs=true",
        pytest.param("compile=true cuda_graphs=true", marks=pytest.mark.real_gpu("Triton")),
        pytest.param("compile=reduce-overhead", marks=pytest.mark.real_gpu("Triton")),
    ],
)
def test_train_and_test_run_cleanly_in_each_mode(tmp_path, setting):
    found = measured(tmp_path, GPU, *TINY, "+model.args.norm=true", "benchmark.images=1000", *setting.split())
    assert (found.metrics["train/images"], found.metrics["test/images"]) == (5120, 1000)
    assert not FAULTS & set(codes(found))
    assert not any("compiled in the timed steps" in note or "diverged" in note for note in found.notes)


def test_the_fused_optimizer_takes_channels_last_weights(tmp_path):
    small = "model.input_size=[3,32,32]", "batch_size=16", "benchmark=train", "benchmark.iterations=3"
    found = measured(tmp_path, *RESNET, *small, "precision=fp16", "channels_last=true")
    assert found.environment["fused_optimizer"] and not FAULTS & set(codes(found))


def test_peak_memory_is_the_gpus_and_leaves_out_what_came_before(tmp_path):
    before = torch.cuda.memory_allocated() / 1e6
    torch.empty(2**32, dtype=torch.uint8, device="cuda")
    found = measured(tmp_path, *RESNET, "benchmark=latency", "benchmark.iterations=2")
    weights = 4 * found.model["parameters"] / 1e6
    assert weights < found.metrics["latency/peak_memory_mb"] < before + 1000


@pytest.mark.usefixtures("ready_store")
def test_a_sweep_goes_on_after_running_out_of_memory(tmp_path, workers):
    status = cli.main(["-m", GPU, *TINY, "benchmark=train", "batch_size=1000000000,8"])
    assert (status, [result["status"] for result in results_in(tmp_path)]) == (1, ["oom", "ok"])
