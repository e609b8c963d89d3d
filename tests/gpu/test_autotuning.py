"""cuDNN's autotuning, and memory from the driver, stay off the clock or are warned of."""

import itertools
from functools import partial

import pytest
import torch

from runner.benchmarks.harness import gpu_warmup
from runner.benchmarks.harness.block_timer import block_timers
from runner.benchmarks.harness.context import Context
from runner.result import Section
from runner.runtime.convolution_shapes import ConvolutionWatcher
from tests.gpu.support import in_force, toy
from tests.models.builders import images, network, target
from tests.support import HANG_S, TINY, codes, measured

pytestmark = pytest.mark.gpu

TRAIN = ("benchmark=train", "batch_size=2")
_KERNELS = itertools.count(1)


@pytest.fixture(autouse=True)
def _short_blocks(monkeypatch):
    monkeypatch.setattr("runner.benchmarks.harness.block_timer.GPU_BLOCK_S", 0.02)


def shifting(**arguments):
    """cuDNN's choice for a shape lasts as long as the process, so each model has a kernel size of its own."""
    return toy("Shifting", kernel=next(_KERNELS), **arguments)


def driver_allocations():
    return torch.cuda.memory_stats()["num_device_alloc"]


@pytest.mark.parametrize(
    "benchmark",
    [TRAIN, ("benchmark=test", "benchmark.images=20", "batch_size=2"), ("benchmark=latency",)],
    ids=lambda overrides: overrides[0],
)
def test_shapes_that_never_stop_changing_are_warned_of(tmp_path, benchmark):
    found = measured(tmp_path, *shifting(shapes=10_000), *benchmark, "budget_s=0.2")
    (warning,) = (each for each in found.warnings if each.code == "autotuned")
    assert "cudnn.benchmark=false" in warning.remedy


def test_a_few_shapes_are_all_met_before_the_clock_starts(tmp_path):
    found = measured(tmp_path, *shifting(shapes=12), *TRAIN)
    assert "autotuned" not in codes(found) and found.metrics["train/driver_allocations"] == 0
    assert found.metrics["train/warmup_iterations"] >= 12 + gpu_warmup.STABLE_STEPS


def test_a_shape_that_first_comes_on_the_clock_has_the_steps_timed_again(tmp_path):
    found = measured(tmp_path, *shifting(shapes=2, period=16), *TRAIN)
    assert "autotuned" not in codes(found) and any(
        "timed again, as cuDNN autotuned" in n for n in found.notes
    )


def test_without_autotuning_new_shapes_are_no_fault(tmp_path):
    found = measured(tmp_path, *shifting(shapes=10_000), *TRAIN, "cudnn.benchmark=false")
    assert "autotuned" not in codes(found)


def test_a_model_that_empties_the_cache_itself_is_not_taken_for_cudnn(tmp_path):
    found = measured(tmp_path, *toy("Planted", fault="empty_cache"), *TRAIN)
    assert "autotuned" not in codes(found) and found.metrics["train/driver_allocations"] >= 20


@pytest.mark.parametrize("feature", ["cond", "compiled_part", "refuses_modes"])
def test_a_model_that_is_hard_to_watch_is_still_timed(tmp_path, feature):
    found = measured(tmp_path, *toy("Planted", fault=feature), "benchmark=latency", "benchmark.iterations=3")
    assert found.metrics["latency/iterations"] == 3 and "autotuned" not in codes(found)


def test_mask_r_cnn_s_shapes_are_seen_to_depend_on_the_data_and_a_classifier_s_are_not():
    detector = "model=torchvision_detector", "model.name=maskrcnn_resnet50_fpn", "model.input_size=[3,64,64]"
    for overrides, expected in [((*detector, "+model.args.box_batch_size_per_image=4"), True), (TINY, False)]:
        net, shapes = network(*overrides), ConvolutionWatcher()
        with torch.no_grad():
            assert shapes.count_new_shapes(
                partial(net.loss, net.module.cuda(), images(net, 1).cuda(), target(net, 1, "cuda"))
            )
        assert shapes.may_depend_on_data == expected


@pytest.mark.parametrize(("limit_s", "warned"), [(HANG_S, False), (1e-9, True)])
def test_shapes_that_depend_on_the_data_need_time_to_be_seen_to_settle(tmp_path, limit_s, warned):
    found = measured(tmp_path, *toy("Selecting"), *TRAIN, f"warmup.limit_s={limit_s:.9f}")
    assert ("autotuned" in codes(found)) == warned


@pytest.mark.usefixtures("fixed_ceilings")
@pytest.mark.parametrize(
    "overrides",
    [("benchmark=standard", "benchmark.images=7"), ("benchmark=latency",), ("benchmark=layers",)],
    ids=lambda overrides: overrides[0],
)
def test_a_timed_phase_takes_no_memory_from_the_driver(tmp_path, overrides):
    side = 16 + next(_KERNELS)
    model = *toy("Hungry", train=20, test=20), f"model.input_size=[3,{side},{side}]", "batch_size=4"
    found = measured(tmp_path, *model, *overrides, "warmup.iterations=1", "benchmark.iterations=3")
    counts = [value for name, value in found.metrics.items() if name.endswith("/driver_allocations")]
    assert counts and not any(counts)


@pytest.mark.parametrize("trial", [False, True])
@pytest.mark.parametrize("graphs", [False, True])
def test_no_block_of_ab_or_tune_takes_memory_from_the_driver(tmp_path, graphs, trial):
    side = 16 + next(_KERNELS)
    model = *toy("Hungry", train=20, test=30), f"model.input_size=[3,{side},{side}]", "batch_size=4"
    with block_timers(
        Context(*in_force(*model, f"cuda_graphs={graphs}"), tmp_path), Section(), trial
    ) as cases:
        before = driver_allocations()
        assert all(case.block() > 0 for case in cases.values())
        assert driver_allocations() == before


def test_a_block_that_took_memory_from_the_driver_is_timed_again(tmp_path, monkeypatch):
    with block_timers(Context(*in_force(*TINY, *TRAIN), tmp_path), section := Section()) as cases:
        (case,), kept = cases.values(), []

        def block(at_least_s):
            kept.append(None if kept else torch.empty(10**9, dtype=torch.uint8, device="cuda"))
            return len(kept)

        monkeypatch.setattr(case, "_block", block)
        assert case.block() == 2
    assert "driver_allocations" not in codes(section)


@pytest.mark.parametrize("trial", [False, True])
def test_blocks_that_always_do_are_warned_of(tmp_path, trial):
    context = Context(*in_force(*toy("Planted", fault="empty_cache"), *TRAIN), tmp_path)
    with block_timers(context, section := Section(), trial) as cases:
        assert ("driver_allocations" in codes(section)) == trial  # A trial's worker is never asked again.
        cases["train"].block()
    assert "driver_allocations" in codes(section) and "autotuned" not in codes(section)
