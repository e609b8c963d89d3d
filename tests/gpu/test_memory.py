"""`benchmark=memory`, `batch_size=max` and the ways to save memory, on a GPU."""

import pickle

import pytest

from tests.benchmarks.memory_toys import WIDE
from tests.gpu.support import GPU
from tests.support import measured

MEMORY = (GPU, *WIDE, "benchmark=memory", "batch_size=2000")
TRAIN = (GPU, *WIDE, "benchmark=train", "benchmark.iterations=2", "warmup.iterations=1", "warmup.seconds=0")
TRAIN += ("model.optimizer.lr=1e-9",)  # So that the loss does not depend on the number of warm-up steps.


@pytest.mark.gpu
@pytest.mark.parametrize(
    "settings", ["", "precision=fp16 model.optimizer.name=adamw", "model.optimizer.name=adamw batch_size=2"]
)
def test_the_prediction_is_the_measurement_and_the_allocator_holds_both(tmp_path, settings):
    real, fake = (
        measured(tmp_path, *MEMORY, *settings.split(), f"benchmark.predict={on}") for on in ("false", "true")
    )
    metrics = real.metrics
    assert fake.metrics["memory/predicted_peak_mb"] == pytest.approx(metrics["memory/peak_mb"], rel=0.02)
    assert (
        0.98 * metrics["memory/peak_mb"]
        <= metrics["memory/allocator_peak_mb"]
        <= metrics["memory/reserved_mb"]
    )
    assert metrics["memory/outside_allocator_mb"] >= 0 and real.artifacts == ["memory_snapshot.pickle"]
    snapshot = pickle.loads((tmp_path / "memory_snapshot.pickle").read_bytes())
    assert snapshot["segments"] and any(event["action"] == "alloc" for event in snapshot["device_traces"][0])


@pytest.mark.gpu
def test_accumulation_and_checkpointing_train_in_a_cuda_graph_and_in_fp16(tmp_path):
    plain = measured(tmp_path, *TRAIN, "batch_size=8").metrics["train/loss"]
    for more in ("accumulate=2 cuda_graphs=true", "accumulate=2 checkpointing=true precision=fp16"):
        found = measured(tmp_path, *TRAIN, "batch_size=8", *more.split())
        assert (
            found.metrics["train/loss"] == pytest.approx(plain, rel=0.01)
            and found.metrics["train/samples"] == 16
        )


@pytest.mark.simulated_gpu
def test_the_largest_batch_is_within_a_tenth_of_the_limit_and_the_advice_for_a_larger_one_holds(
    card, workers
):
    card.set(memory_mb=100)
    step = *TRAIN, "+model.args.blocks=1"
    result = workers.result(*step, "batch_size=max")
    largest = int(result.metrics["train/batch_size"])
    assert result.status == "ok" and result.metrics["train/batch_size_tries"] <= 6
    too_big = workers.result(*step, f"batch_size={int(1.1 * largest) + 1}")
    assert too_big.status == "oom" and "% activations" in too_big.error
    advised = too_big.error.rpartition("batch_size=")[2].split()[0].rstrip(".")
    assert workers.result(*step, f"batch_size={advised}").status == "ok"


@pytest.mark.simulated_gpu
def test_sharding_trains_on_two_cards_that_each_hold_half(card, workers):
    card.set(cards=2)
    result = workers.result(*TRAIN, "gpu=[0,1]", "sharding=fsdp", "batch_size=4")
    assert result.status == "ok", result.error
    halves = [row["parameters_mb"] for row in result.tables["train_ranks"]]
    assert halves == pytest.approx([2 * result.model["parameters"] / 1e6] * 2, rel=0.01)
