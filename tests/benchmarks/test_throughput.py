import time

import pytest
import torch
from PIL import Image

from runner import models
from runner.benchmarks.harness.input_bound import verdict
from runner.errors import WrongFigure
from runner.inputs.batches import Batch
from runner.result import Samples
from runner.runtime import settings
from runner.runtime.devices import select
from runner.runtime.engines.pytorch.steps import inference
from tests.support import SHARED, TINY, codes, measured, needs_shared, run_spec

FAULTY = (*TINY, "model.target=tests.toys.Faulty")


@pytest.fixture
def colours(tmp_path):
    """Eleven plain images, labelled by their colour but for the last."""
    for index in range(11):
        colour = [0, 0, 0]
        colour[index % 3] = 255
        Image.new("RGB", (24, 20), tuple(colour)).save(tmp_path / f"{index}.png")
    (tmp_path / "val.txt").write_text("".join(f"{i}.png {i % 3 if i < 10 else 0}\n" for i in range(11)))
    dataset = ("dataset=list", f"dataset.path={tmp_path}", f"dataset.list={tmp_path}/val.txt")
    return (*TINY, "model.target=tests.toys.Brightest", *dataset)


def test_standard_counts_every_image_and_no_accuracy_on_synthetic_data(tmp_path):
    found = measured(tmp_path, *TINY, "batch_size=8", "benchmark.images=21")
    metrics = found.metrics
    assert (metrics["train/images"], metrics["test/images"]) == (160, 21)
    assert found.samples["test"].items == [8, 8, 5]
    assert metrics["test/images_per_s"] == pytest.approx(21 / metrics["test/seconds"])
    assert (
        metrics["train/images_per_s_low"] < metrics["train/images_per_s"] < metrics["train/images_per_s_high"]
    )
    assert not [name for name in metrics if "top" in name or "projected" in name]
    assert metrics["train/warmup_iterations"] == 3
    assert metrics["train/peak_memory_mb"] > 50
    assert found.model["parameters"] == 132


def test_achieved_flops_are_the_counted_work_at_the_measured_rate(tmp_path):
    metrics = measured(tmp_path, *TINY, "benchmark.images=16").metrics
    convolution, pooling_and_relu, linear = 2 * 14 * 14 * 4 * 27, 2 * 14 * 14 * 4, 2 * 16
    assert 1e9 * metrics["test/gflop_per_image"] == pytest.approx(convolution + pooling_and_relu + linear)
    assert metrics["test/gflop_per_s"] == pytest.approx(
        metrics["test/gflop_per_image"] * metrics["test/images_per_s"]
    )
    assert 1.9 < metrics["train/gflop_per_image"] / metrics["test/gflop_per_image"] < 2.2


def test_the_budget_cuts_the_protocol_and_the_rest_is_projected(tmp_path):
    found = measured(tmp_path, *TINY, "benchmark=test", "budget_s=1e-9")
    assert (found.metrics["test/images"], found.metrics["test/projected_images"]) == (8, 50_000)
    assert "budget" not in codes(found)


@pytest.mark.parametrize("loader", ["fast", "torch"])
@pytest.mark.slow
def test_accuracy_uses_the_loaded_weights_and_counts_the_partial_batch(tmp_path, colours, loader):
    found = measured(tmp_path, *colours, "batch_size=4", "benchmark.iterations=3", f"dataset.loader={loader}")
    metrics = found.metrics
    assert (metrics["test/images"], metrics["test/top1"], metrics["test/top5"]) == (11, 10 / 11, 1)
    for phase in ("train", "test"):
        parts = metrics[f"{phase}/input_wait_seconds"], metrics[f"{phase}/compute_seconds"]
        assert min(parts) > 0 and sum(parts) == pytest.approx(metrics[f"{phase}/seconds"])
        assert any(note.startswith(f"{phase} is ") and "-bound" in note for note in found.notes)


def test_a_stored_set_is_never_tested_twice_over(tmp_path, colours):
    found = measured(tmp_path, *colours, "benchmark=test", "benchmark.images=500", "batch_size=32")
    assert (found.metrics["test/images"], found.metrics["test/batch_size"]) == (11, 11)
    assert codes(found).count("small_set") == 2


@pytest.mark.parametrize(
    ("waits", "loader_rate", "bound"),
    [([5, 0, 0], 300, False), ([0, 0.5, 0.5], 300, True), ([0, 0, 0], 50, True)],
)
def test_the_verdict_weighs_both_waiting_and_the_loader_alone(waits, loader_rate, bound):
    samples = Samples([1 + wait for wait in waits], [100] * 3, waits, 0)
    assert verdict(samples, 100, loader_rate)[0] is bound


def test_a_loss_that_is_not_finite_without_learning_gets_no_figure(tmp_path):
    with pytest.raises(WrongFigure, match="the loss is not finite"):
        measured(tmp_path, *FAULTY, "+model.args.fault=poison", "benchmark=train")


def test_latency_is_at_batch_1_with_ordered_percentiles(tmp_path):
    found = measured(tmp_path, *TINY, "benchmark=latency")
    ordered = [found.metrics[f"latency/{name}_ms"] for name in ("min", "median", "p90", "p95", "p99", "max")]
    assert ordered == sorted(ordered) and found.samples["latency"].items == [1] * 1000
    assert found.metrics["latency/fps"] == pytest.approx(1000 / ordered[1])
    assert (
        found.metrics["latency/fps_low"] <= found.metrics["latency/fps"] <= found.metrics["latency/fps_high"]
    )


def test_a_real_delay_is_on_the_clock(tmp_path, monkeypatch):
    monkeypatch.setattr(torch.nn.Flatten, "forward", lambda self, x: time.sleep(0.01) or x.flatten(1))
    found = measured(tmp_path, *TINY, "benchmark.iterations=3", "benchmark.images=24")
    assert min(found.samples["train"].seconds + found.samples["test"].seconds) >= 0.01


@pytest.mark.slow
def test_compile_time_is_reported_apart_and_the_partial_batch_is_compiled_beforehand(tmp_path):
    found = measured(tmp_path, *TINY, "benchmark=test", "benchmark.images=20", "compile=true")
    assert 0 < found.metrics["test/compile_seconds"] < found.metrics["test/warmup_seconds"]
    assert "graph_breaks" not in codes(found) and not any("timed again" in note for note in found.notes)


@needs_shared
@pytest.mark.parametrize("benchmark", ["test", "latency"])
@pytest.mark.slow
def test_a_detector_has_three_labelled_rates_and_a_warning_when_untrained(tmp_path, benchmark):
    size = "benchmark.images=3" if benchmark == "test" else "benchmark.iterations=3"
    model = ("model=yolov2", "model.input_size=[3,64,64]", "warmup.seconds=0", "warmup.iterations=1")
    found = measured(
        tmp_path, *model, "dataset=voc", f"dataset.path={SHARED}/voc", f"benchmark={benchmark}", size
    )
    names = [f"{benchmark}/{scope}_fps" for scope in ("network", "with_nms", "end_to_end")]
    assert found.metrics[names[0]] > found.metrics[names[1]] and found.metrics[names[2]] > 0
    assert all("batch" in found.scopes[name] for name in names)
    assert f"{benchmark}/nms_boxes_per_image" in found.metrics and "untrained_nms" in codes(found)
    assert ("test/map" in found.metrics) == (benchmark == "test")


@pytest.fixture
def thawed_afterwards():
    yield
    torch._inductor.config.freezing = False


@pytest.mark.slow
def test_freezing_makes_the_weights_constants_of_compiled_inference_only(tmp_path, thawed_afterwards):
    assert "no_effect" in codes(measured(tmp_path, *TINY, "benchmark=latency", "freeze=true"))
    spec = run_spec(*TINY, "gpu=cpu", "benchmark=latency", "compile=true", "freeze=true")
    settings.apply(spec, device := select(spec))
    network, batch = models.build(spec.model), Batch.of_images(torch.randn(1, 3, 16, 16), torch.zeros(1))
    step, module = inference(network, spec, device), network.module
    before = step(batch)
    torch.testing.assert_close(before, module(batch.inputs))
    module[0].weight.data.mul_(-1)
    assert torch.equal(step(batch), before) and not torch.allclose(module(batch.inputs), before)
