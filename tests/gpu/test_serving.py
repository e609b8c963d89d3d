"""Texts and serving on a GPU."""

import pytest

from tests.models.tiny_transformers import as_lines, random_texts, with_tokenizer
from tests.support import codes, measured

pytestmark = pytest.mark.gpu
BAG = "model=custom", "model.target=tests.engines.toys.Bag", "gpu=0", "warmup.seconds=0"
TEXTS = random_texts(12, 3, 6)
LENGTHS = len({len(ids) for _, ids in TEXTS})


@pytest.mark.parametrize("benchmark", ["test", "train"])
def test_every_length_is_captured_before_the_clock_starts(tmp_path, benchmark):
    tokenizer = with_tokenizer(tmp_path, "bert")[1][-2:]
    steps = ["benchmark.iterations=12"] if benchmark == "train" else []
    chosen = f"benchmark={benchmark}", "batch_size=1", "cuda_graphs=true", *steps
    found = measured(tmp_path, *BAG, *tokenizer, as_lines(tmp_path, TEXTS), *chosen)
    assert found.metrics[f"{benchmark}/shapes_warmed_up"] == LENGTHS
    assert found.metrics[f"{benchmark}/tokens"] == sum(len(ids) for _, ids in TEXTS)
    assert not any("CUDA graph was captured" in note for note in found.notes)


def test_batches_of_texts_are_served_from_cuda_graphs(tmp_path):
    tokenizer = with_tokenizer(tmp_path, "bert")[1][-2:]
    serving = (
        "benchmark=serve",
        "benchmark.rate=30",
        "benchmark.max_batch=2",
        "benchmark.max_wait_ms=50",
        "budget_s=1",
    )
    found = measured(
        tmp_path, *BAG, *tokenizer, as_lines(tmp_path, TEXTS), *serving, "cuda_graphs=true", "precision=tf32"
    )
    assert found.metrics["serve/shapes_warmed_up"] == 2 * LENGTHS and found.metrics["serve/mean_batch"] > 1
    assert found.metrics["engine/output_error"] < 0.01 and "output_mismatch" not in codes(found)
    assert not any("timed again" in note for note in found.notes)


def test_two_instances_share_one_gpu(workers):
    serving = "benchmark=serve", "benchmark.instances=2", "threads=1", "budget_s=0.3"
    found = workers.result(*BAG, "model.inputs={input_ids:{shape:[8],dtype:int64,high:50}}", *serving)
    assert found.status == "ok", found.error
    assert found.environment["device"] == "cuda:0" and found.environment["instances"] == 2
    assert "serve/joules_per_sample" not in found.metrics and found.metrics["serve/max_requests_per_s"] > 0
