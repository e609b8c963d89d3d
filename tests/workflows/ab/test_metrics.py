"""`--metric` on `ab` and `compare`, and `tune`'s limit on p99."""

import json

import numpy as np
import pytest

from runner import cli
from runner.analysis.paired import Blocks
from runner.result import accuracy, store
from runner.workflows.ab.pairs import Pair
from runner.workflows.ab.series import Series
from tests.data.support import encoded, write
from tests.support import TINY, command, make_result

STALLING = (*TINY, "model.target=tests.toys.Stalling", "benchmark=latency", "gpu=cpu", "threads=1")


def ab(folder, *arguments):
    done = command(folder, "ab", *arguments, "--json", "--fail-above=5%")
    return done.returncode, json.loads(done.stdout)


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_stalls_that_leave_the_median_alone_are_mentioned_and_can_fail_the_gate(tmp_path):
    sides = ("", "+model.args.every=10", *STALLING, "+model.args.scale=0.01", "--budget=3")
    status, found = ab(tmp_path, *sides)
    assert (status, [each["verdict"] for each in found["comparisons"]]) == (0, ["same"])
    assert any("B is also slower on latency/p99_ms" in note for note in found["notes"])
    status, found = ab(tmp_path, *sides, "--metric=latency/p99_ms", "--metric=latency/median_ms")
    tail, median = found["comparisons"]
    assert (status, tail["verdict"], median["verdict"]) == (1, "slower", "same")
    assert (tail["a"], tail["b"]) == pytest.approx((0.07, 2), rel=0.01)


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_accuracy_and_memory_are_worse_and_not_slower(tmp_path):
    for number in range(8):
        write(
            tmp_path / f"set/{number % 2}/{number}.png", encoded(np.full((16, 16, 3), number % 2, np.uint8))
        )
    shared = (
        *TINY,
        "model.target=tests.toys.Greedy",
        "model.mean=[0]",
        "model.std=[1]",
        "benchmark=test",
        "gpu=cpu",
    )
    shared += (
        "dataset=folder",
        "dataset.path=set",
        "--budget=3",
        "--metric=test/top1",
        "--metric=test/peak_memory_mb",
    )
    status, found = ab(tmp_path, "", "+model.args.spoilt=true", *shared)
    top1, memory = found["comparisons"]
    assert (status, top1["verdict"], top1["a"], top1["b"], memory["verdict"]) == (1, "worse", 1, 0.5, "worse")


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_tune_keeps_to_a_limit_on_p99(tmp_path):
    fixed = (
        "batch_size=1",
        "compile=false",
        "precision=fp32",
        "channels_last=false",
        "fold_batch_norm=false",
        "engine=torch",
    )
    done = command(tmp_path, "tune", *STALLING, *fixed, "+model.args.every=10", "--max-p99-ms=50")
    assert done.returncode == 1 and "a p99 of 200 ms" in done.stderr


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("p99", "Did you mean 'latency/p99_ms'"),
        ("test/batch_size", "describes a run"),
        ("generate/kl_divergence", "tune --max-kl"),
    ],
)
def test_a_metric_that_cannot_be_judged_is_refused(capsys, name, message):
    with pytest.raises(SystemExit):
        cli.main(["compare", "a", "b", "--metric", name])
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("seed", range(5))
def test_the_ratio_is_that_of_the_two_values_shown(seed):
    generator = np.random.default_rng(seed)
    pairs = [tuple((generator.lognormal(0, 1, 12) * [[1], [4]]).tolist()) for _ in range(4)]
    pairs = [(a, (np.array(b) * generator.lognormal(0, 0.3, 12)).tolist()) for a, b in pairs]
    blocks = [{"latency/median_ms": tuple(Blocks(side, [1] * 12) for side in pair)} for pair in pairs]
    found = Series(list(map(Pair, blocks))).comparison("latency/median_ms", 0.05)
    assert found.b / found.a == pytest.approx(found.ratio)


@pytest.fixture
def compare(tmp_path, capsys):
    def run(a, b, *options):
        for side, (scored, memory) in {"a": a, "b": b}.items():
            top1 = accuracy.top_k(scored, "test/top1")
            metrics = {"test/images_per_s": 9.0, "test/peak_memory_mb": memory, "test/top1": top1.value}
            metrics |= {"test/scored_images": top1.images, "test/set_images": len(scored)}
            store.save(make_result(metrics=metrics, scored={"test": scored}), tmp_path / side)
        status = cli.main(
            ["compare", f"{tmp_path}/a", f"{tmp_path}/b", "--json", "--fail-above=1%", *options]
        )
        return status, json.loads(capsys.readouterr().out)

    return run


def test_compare_mentions_memory_and_accuracy_and_gates_on_them_when_asked(compare):
    sides = ("1" * 100 + "-" * 50, 500), ("1" * 80 + "0" * 20 + "1" * 50, 600)
    status, found = compare(*sides)
    assert status == 125 and sum("B is also worse" in note for note in found["notes"]) == 2
    status, found = compare(*sides, "--metric=test/top1")
    (top1,) = found["comparisons"]
    assert (status, top1["verdict"], top1["b"], top1["remark"]) == (1, "worse", 0.8, "on 100 images")


def test_one_image_of_a_sample_decides_nothing_and_a_missing_metric_fails_the_gate(compare):
    sides = ("1" * 20 + "-", 500), ("1" * 19 + "0-", 500)
    status, found = compare(*sides, "--metric=test/top1", "--metric=latency/p99_ms")
    assert (status, [each["verdict"] for each in found["comparisons"]]) == (
        1,
        ["inconclusive", "incomparable"],
    )
