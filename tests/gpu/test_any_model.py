"""Named inputs, transformers, generation, exported files and custom datasets on a GPU."""

import math

import pytest

from tests.gpu.support import GPU
from tests.models.own_models import INPUTS, TWO_INPUTS, Oracle, dataset
from tests.models.test_exported import open_text_model
from tests.models.tiny_transformers import SHORT, tiny
from tests.support import codes, command, measured, results_in

pytestmark = pytest.mark.gpu

FEW = ("benchmark.iterations=2", "benchmark.images=6", "batch_size=4")
REQUEST = (
    "benchmark=generate",
    "benchmark.prompt_tokens=6",
    "benchmark.new_tokens=4",
    "benchmark.iterations=2",
)


@pytest.mark.parametrize(
    ("kind", "setting"),
    [
        ("bert", "cuda_graphs=true"),
        ("bert", "precision=fp16"),
        ("llama", "weights_dtype=bf16"),
        ("t5", "precision=bf16"),
        ("whisper", "precision=fp32"),
        ("vit", "cuda_graphs=true"),
    ],
)
def test_a_transformers_model_trains_and_tests(tmp_path, kind, setting):
    found = measured(tmp_path, GPU, *tiny(tmp_path, kind), setting, *FEW)
    assert 0 < found.metrics["train/loss"] < 2 * math.log(50) and found.metrics["test/samples_per_s"] > 0
    assert found.environment["device"] == "cuda:0" and not found.metrics.get("train/skipped_steps")
    assert found.model["optimizer_settings"].get("capturable", False) == ("graphs" in setting)


@pytest.mark.parametrize("cache", ["dynamic", "static"])
def test_generation_times_each_token_on_the_device(tmp_path, fixed_ceilings, cache):
    found = measured(tmp_path, GPU, *tiny(tmp_path, "llama", 0), *REQUEST, f"benchmark.cache={cache}")
    first, later, whole = (found.samples[f"generate{name}"].seconds[0] for name in ("/ttft", "/tpot", ""))
    assert 0 < first + 3 * later <= whole and found.metrics["generate/kv_cache_mb"] * 1e6 == pytest.approx(
        9 * 128
    )


@pytest.mark.real_gpu("Triton")
def test_compiled_decoding_replays_cuda_graphs(tmp_path, fixed_ceilings):
    found = measured(tmp_path, GPU, *tiny(tmp_path, "llama", 0), *REQUEST, "compile=reduce-overhead")
    assert "no_effect" not in codes(found) and not any("timed again" in note for note in found.notes)


@pytest.mark.usefixtures("ready_store")
def test_a_worker_can_use_the_gpu_after_the_fork_server_has_imported_transformers(tmp_path):
    overrides = tiny(tmp_path, "bert")
    done = command(
        tmp_path, GPU, *overrides, "benchmark=latency", "benchmark.iterations=2", HF_HUB_OFFLINE="1"
    )
    assert done.returncode == 0, done.stderr
    assert results_in(tmp_path)[0]["environment"]["device"] == "cuda:0"


@pytest.mark.parametrize("graphs", [False, True])
def test_a_custom_dataset_is_scored_on_the_device(tmp_path, graphs):
    model = (*TWO_INPUTS, f"model.target={Oracle.__module__}.Oracle", f"cuda_graphs={graphs}")
    assert (
        measured(tmp_path, GPU, *model, *dataset("dict"), "benchmark.iterations=3").metrics["test/top1"]
        == 0.8
    )


def test_described_inputs_and_labels_are_made_on_the_device(tmp_path):
    own = ("model.labels={shape:[3]}", "model.loss=torch.nn.MSELoss", "weights_dtype=fp16")
    assert measured(tmp_path, GPU, *TWO_INPUTS, INPUTS, *own, *FEW).metrics["train/loss"] > 0


def test_a_program_that_was_exported_on_the_cpu_runs_on_the_gpu(tmp_path):
    found = measured(tmp_path, GPU, *open_text_model(tmp_path), *SHORT, *FEW)
    assert found.metrics["train/loss"] > 0 and found.metrics["train/peak_memory_mb"] > 0
