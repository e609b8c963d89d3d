"""Accumulation and FSDP over two ranks, beside plain DistributedDataParallel."""

import re

import pytest

from tests.benchmarks.memory_toys import WIDE
from tests.support import HANG_S, command, results_in

pytestmark = pytest.mark.slow


def test_the_loss_is_the_same_and_gradients_are_exchanged_once_a_step(tmp_path, ready_store):
    model = (
        *WIDE,
        "model.target=tests.benchmarks.memory_toys.counting_exchanges",
        f"+model.args.log={tmp_path}/log",
    )
    step = (
        "gpu=cpu",
        "world_size=2",
        "benchmark=train",
        "benchmark.iterations=3",
        "batch_size=8",
        "budget_s=null",
    )
    step += "warmup.seconds=0", f"warmup.limit_s={HANG_S}", "model.optimizer.lr=0.1", "ranking=false"
    done = command(tmp_path, "-m", *model, *step, "sharding=null,fsdp", "accumulate=1,2")
    assert done.returncode == 0, done.stdout + done.stderr
    whole, *others = results = results_in(tmp_path)
    assert [each["metrics"]["train/loss"] for each in others] == pytest.approx(
        [whole["metrics"]["train/loss"]] * 3, rel=1e-4
    )
    assert {each["metrics"]["train/samples"] for each in results} == {24}
    full = whole["tables"]["train_ranks"][0]
    for rank in results[2]["tables"]["train_ranks"]:
        for column in ("parameters_mb", "gradients_mb", "optimizer_mb"):
            assert rank[column] == pytest.approx(full[column] / 2, rel=0.01)
    events = [
        file.read_text() for file in sorted(tmp_path.glob("log*"), key=lambda file: file.stat().st_mtime_ns)
    ]
    for each, step_events in zip(events, ["FX", "FFX", "FX", "FFX"], strict=True):
        assert step_events * 6 in re.sub("X+", "X", each)


def test_sgd_trains_a_sharded_model_in_fp16(tmp_path, ready_store):
    step = (
        "gpu=cpu",
        "world_size=2",
        "benchmark=train",
        "benchmark.iterations=2",
        "batch_size=4",
        "warmup.seconds=0",
    )
    done = command(tmp_path, *WIDE, "+model.args.blocks=1", *step, "sharding=fsdp", "precision=fp16")
    assert done.returncode == 0, done.stdout + done.stderr
    assert results_in(tmp_path)[0]["metrics"]["train/loss"] > 0
