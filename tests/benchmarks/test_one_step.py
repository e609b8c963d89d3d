"""A benchmark, `ab` and `tune` time the same step, which comes from the engine."""

import pytest
import torch

from runner.benchmarks.harness import scoring
from runner.benchmarks.harness.block_timer import block_timers
from runner.benchmarks.harness.context import Context
from runner.errors import Unsupported
from runner.result import Section
from runner.runtime import engines
from runner.runtime.devices import CpuDevice
from runner.runtime.engines.base import Compilation, Inference
from tests.data.support import tree, voc_tree
from tests.support import TINY, measured, run_spec

DETECTOR = ("model=vgg16_refinedet", "model.input_size=[3,64,64]", "warmup.seconds=0", "warmup.iterations=1")


def timers(folder, *overrides, trial=False):
    return block_timers(Context(run_spec("gpu=cpu", *overrides), CpuDevice(), folder), Section(), trial)


@pytest.mark.parametrize("trial", [False, True])
@pytest.mark.slow
def test_a_block_of_test_scores_its_batches_as_the_benchmark_does(tmp_path, monkeypatch, trial):
    tree(tmp_path / "photos")
    scored, add = [], scoring.TopK.add
    monkeypatch.setattr(scoring.TopK, "add", lambda *given: scored.append(add(*given)))
    data = "dataset=folder", f"dataset.path={tmp_path}/photos"
    with timers(tmp_path, *TINY, *data, "benchmark=test", trial=trial) as found:
        (timer,) = found.values()
        scored.clear()
        timer.block()
        assert len(scored) >= timer.steps


@pytest.mark.slow
def test_blocks_of_a_detector_keep_only_the_last_block_s_detections(tmp_path):
    voc_tree(tmp_path / "voc")
    data = "dataset=voc", f"dataset.path={tmp_path}/voc"
    with timers(tmp_path, *DETECTOR, *data, "benchmark=test", "batch_size=1") as found:
        (timer,) = found.values()
        timer.steps, timer.lead_in = 1, False
        for _ in range(3):
            timer.block()
        assert len(timer.timed.scorer._found) == 1


class CountingEngine:
    """An engine that never calls the module, and cannot train."""

    compiles = False

    def __init__(self):
        self.steps = 0

    def inference(self, network, request):
        def step(batch):
            self.steps += 1
            return torch.ones(batch.size, 4)

        return Inference(step)

    def scope_suffix(self, inference):
        return "; counted"

    def watch_compiler(self, phase):
        return lambda: Compilation(False, 0, [])


@pytest.fixture
def engine(monkeypatch):
    engine = CountingEngine()
    monkeypatch.setattr(engines, "select", lambda spec, device: engine)
    return engine


@pytest.mark.parametrize(
    ("kind", "amount"), [("test", "benchmark.images=40"), ("latency", "benchmark.iterations=20")]
)
@pytest.mark.slow
def test_another_engine_supplies_the_step_to_the_benchmark_and_to_ab(tmp_path, engine, kind, amount):
    settings = *TINY, f"benchmark={kind}", amount, "batch_size=2"
    found = measured(tmp_path, *settings)
    output_check = 1
    assert engine.steps == 20 + found.metrics[f"{kind}/warmup_iterations"] + output_check
    assert found.scopes[kind].endswith("; counted")
    with timers(tmp_path, *settings) as by_metric:
        (timer,), before = by_metric.values(), engine.steps
        timer.block()
        assert engine.steps - before >= timer.steps


def test_an_engine_may_refuse_to_train(tmp_path, engine):
    with pytest.raises(Unsupported, match="cannot train"):
        measured(tmp_path, *TINY, "benchmark=train")
