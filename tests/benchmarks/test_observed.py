"""Labels and counts come from what is stored and what ran."""

import pytest
import torch
from torch import nn

from runner.reporting.heading import heading
from runner.result import arithmetic
from runner.runtime.product_types import ProductCounter
from tests.benchmarks.odd_models import own
from tests.models.tiny_transformers import tiny
from tests.support import codes, make_result, measured

REQUESTS = ("benchmark=latency", "benchmark.iterations=3")
MEMORY = ("benchmark=memory", "benchmark.backward=false", "batch_size=1")


def title(found):
    return heading(make_result(environment=found.environment, model=found.model, metrics=found.metrics))


@pytest.mark.usefixtures("fixed_ceilings")
@pytest.mark.parametrize(
    "benchmark",
    [
        REQUESTS,
        MEMORY,
        ("benchmark=test", "benchmark.images=8"),
        ("benchmark=layers", "benchmark.iterations=2"),
    ],
)
def test_the_heading_has_the_types_that_ran_and_not_the_one_asked_for(tmp_path, benchmark):
    found = measured(tmp_path, *own("MostlyUncast", [8]), *benchmark, "precision=bf16")
    assert list(arithmetic.by_phase(found.metrics).values()) == [{"fp32": 0.75, "bf16": 0.25}]
    assert found.environment["precision"] == "fp32+bf16" and "75% fp32 and 25% bf16" in title(found)
    assert "little_autocast" in codes(found)


@pytest.mark.usefixtures("fixed_ceilings")
@pytest.mark.parametrize(
    "benchmark", [("benchmark=train", "benchmark.iterations=1"), ("benchmark=generate",)]
)
def test_a_mixture_of_experts_under_autocast_is_mostly_fp32(tmp_path, benchmark):
    sizes = ("benchmark.iterations=1", "benchmark.prompt_tokens=4", "benchmark.new_tokens=2")
    model = tiny(tmp_path, "mixtral", intermediate_size=256)
    found = measured(
        tmp_path, *model, *benchmark, *(sizes if "generate" in benchmark[0] else ()), "precision=bf16"
    )
    assert (
        found.environment["precision"].startswith("fp32")
        and "generate/prefill_compute_share" not in found.metrics
    )


@pytest.mark.parametrize("benchmark", [REQUESTS, (*MEMORY, "benchmark.predict=true")])
def test_frozen_bf16_weights_with_an_fp32_adapter_are_bf16(tmp_path, benchmark):
    found = measured(tmp_path, *own("Adapted", [256]), *benchmark)
    assert found.environment["precision"] == "bf16" and "bf16, bf16 weights" in title(found)


def test_pytorchs_own_quantized_layers_count_as_int8():
    layers = nn.Sequential(nn.Linear(8, 4), nn.Linear(4, 2))
    module = torch.ao.quantization.quantize_dynamic(layers, {"0"})
    with ProductCounter() as counter:
        module(torch.rand(3, 8))
    assert counter.macs_by_type == {"int8": 3 * 8 * 4, "fp32": 3 * 4 * 2}


@pytest.mark.parametrize("predict", [False, True])
def test_the_memory_of_training_has_the_types_of_training(tmp_path, predict):
    step = "benchmark=memory", f"benchmark.predict={predict}", "batch_size=2", "precision=bf16"
    found = measured(tmp_path, *own("UncastInTraining", [8]), *step)
    assert arithmetic.by_phase(found.metrics) == {"memory": {"fp32": 0.75, "bf16": 0.25}}


@pytest.mark.parametrize("model", [own("Graph", [100]), own("without_products", [8])])
def test_without_products_that_can_be_counted_there_are_no_shares(tmp_path, model):
    found = measured(tmp_path, *model, *REQUESTS, "precision=bf16")
    assert not arithmetic.by_phase(found.metrics) and "precision not observed" in title(found)


def test_cudnn_off_turns_its_attention_off(tmp_path):
    measured(tmp_path, *own("linear", [4]), *REQUESTS, "cudnn.enabled=false")
    was_on = torch.backends.cuda.cudnn_sdp_enabled()
    measured(tmp_path, *own("linear", [4]), *REQUESTS)
    assert not was_on and torch.backends.cuda.cudnn_sdp_enabled()


def test_a_vector_is_no_image_unless_the_user_says_so(tmp_path):
    test = *own("linear", [4]), "benchmark=test", "benchmark.images=8"
    assert "test/images_per_s" not in measured(tmp_path, *test).metrics
    assert "test/images_per_s" in measured(tmp_path, *test, "model.unit=images").metrics


@pytest.mark.parametrize(
    ("layout", "prefix", "size"),
    [
        ("coo", "", 20_000),
        ("coo", "predicted_", 20_000),
        ("attribute", "predicted_", 20_000),
        ("csr", "", 12_000 + 808),
    ],
)
def test_a_sparse_buffer_takes_the_memory_of_its_indices_and_values(tmp_path, layout, prefix, size):
    found = measured(
        tmp_path, *own("Graph", [100], layout=layout), *MEMORY, f"benchmark.predict={bool(prefix)}"
    )
    assert found.metrics[f"memory/{prefix}parameters_mb"] == size / 1e6


@pytest.mark.parametrize("seed", [0, 1])
def test_flops_are_the_mean_over_the_layers_that_chance_skips(tmp_path, seed):
    found = measured(
        tmp_path, *own("Skipping", [64]), "benchmark=train", "benchmark.iterations=1", f"seed={seed}"
    )
    assert 1e9 * found.metrics["train/gflop_per_sample"] == pytest.approx(0.9 * 8 * 3 * 2 * 64 * 64, rel=0.04)


def test_flops_leave_out_what_only_the_first_call_does(tmp_path):
    found = measured(
        tmp_path, *own("FillsACache", [8]), "benchmark=test", "batch_size=8", "benchmark.images=8"
    )
    assert 1e9 * found.metrics["test/gflop_per_sample"] == pytest.approx(2 * 8 * 4)


@pytest.mark.parametrize("phase", ["test", "train"])
def test_work_that_is_done_once_for_a_batch_is_shared_by_all_its_samples(tmp_path, phase):
    """DeBERTa projects its 48 relative positions twice in each layer."""
    amount = "benchmark.images=16" if phase == "test" else "benchmark.iterations=1"
    two, sixteen = (
        measured(tmp_path, *tiny(tmp_path, "deberta-v2"), f"benchmark={phase}", amount, f"batch_size={size}")
        for size in (2, 16)
    )
    once = 2 * 2 * 2 * 48 * 16 * 16 * (3 if phase == "train" else 1)
    fewer = two.metrics[f"{phase}/gflop_per_sample"] - sixteen.metrics[f"{phase}/gflop_per_sample"]
    assert 1e9 * fewer == pytest.approx(once / 2 - once / 16, rel=0.1)


def test_flops_are_those_of_the_path_that_the_batch_takes(tmp_path):
    found = measured(tmp_path, *own("Padded", [16]), "benchmark=test", "batch_size=8", "benchmark.images=8")
    assert 1e9 * found.metrics["test/gflop_per_sample"] == pytest.approx(2 * (16 * 16 + 16 * 4))
