"""`ab`, in real processes."""

import json

import pytest

from runner import cli
from runner.benchmarks.harness.block_timer import block_timers
from runner.benchmarks.harness.context import Context
from runner.errors import WrongFigure
from runner.result import Section
from runner.runtime.devices import CpuDevice
from tests.released.cases import missing_from
from tests.servers import local_uri, runs_at
from tests.support import TINY, command, results_in, run_spec

pytestmark = pytest.mark.slow

SLEEPY = (*TINY, "model.target=tests.toys.Sleepy", "threads=1", "warmup.iterations=1")


@pytest.mark.usefixtures("ready_store")
def test_sides_take_turns_in_fresh_processes_and_the_verdict_is_logged(tmp_path):
    sides = [f"+model.args.seconds={seconds}" for seconds in (0.01, 0.1)]
    done = command(
        tmp_path,
        "ab",
        *sides,
        *SLEEPY,
        f"+model.args.diary={tmp_path}/diary",
        "--budget",
        "4",
        "--json",
        "--fail-above",
        "5%",
    )
    found = json.loads(done.stdout)
    assert done.returncode == 1 and not found["gate"]["passed"]
    assert [(each["metric"], each["verdict"]) for each in found["comparisons"]] == [
        ("train/images_per_s", "slower"),
        ("test/images_per_s", "slower"),
    ]
    assert [each["ratio"] for each in found["comparisons"]] == pytest.approx([10, 10], rel=0.01)
    assert [row["key"] for row in found["differences"]] == ["config.model.args.seconds"]

    calls = [line.split() for line in (tmp_path / "diary").read_text().splitlines()]
    assert all(float(earlier[2]) <= float(later[1]) for earlier, later in zip(calls, calls[1:], strict=False))  # noqa: RUF007
    assert missing_from(results_in(tmp_path)[0], "ab") == []
    (run,) = runs_at(local_uri(tmp_path))
    assert len({pid for pid, *_ in calls}) == 2 * run.data.metrics["ab/pairs"] >= 6
    assert run.data.metrics["ab/ratio"] == found["comparisons"][0]["ratio"]
    assert (
        command(tmp_path, "report").returncode == 0
        and "slower" in (tmp_path / "outputs/report.html").read_text()
    )


def test_steps_that_only_look_fast_are_pointed_out(tmp_path):
    spec, section = (
        run_spec(
            *TINY,
            "model.target=tests.toys.Faulty",
            "+model.args.fault=overflow",
            "precision=fp16",
            "benchmark=train",
        ),
        Section(),
    )
    with pytest.raises(WrongFigure), block_timers(Context(spec, CpuDevice(), tmp_path), section) as cases:
        cases["train"].block()


@pytest.mark.usefixtures("ready_store")
def test_two_versions_of_the_code_that_do_not_fit_together_alternate_whole(tmp_path):
    for version, seconds in (("old", 0.1), ("new", 0.01)):
        (tmp_path / version).mkdir()
        (tmp_path / version / "mine.py").write_text(
            "from tests.toys import Sleepy, alone\n"
            f"def net(): alone('{tmp_path}/lock'); return Sleepy({seconds})"
        )
    sides = [f"+hydra.job.env_set.PYTHONPATH={tmp_path / version}" for version in ("old", "new")]
    done = command(
        tmp_path,
        "ab",
        *sides,
        *TINY,
        "model.target=mine.net",
        "benchmark=train",
        "threads=1",
        "budget_s=4",
        "--json",
    )
    found = json.loads(done.stdout)
    assert found["comparisons"][0]["verdict"] == "faster" and "do not fit in memory" in str(found["notes"])


@pytest.mark.usefixtures("ready_store")
def test_a_side_that_fails_is_named_and_recorded(tmp_path):
    faulty = (*TINY, "model.target=tests.toys.Faulty", "benchmark=train")
    done = command(tmp_path, "ab", "", "+model.args.fault=raise", *faulty)
    assert done.returncode == 1 and "B: RuntimeError: planted failure" in done.stderr
    assert [result["status"] for result in results_in(tmp_path)] == ["failed"]


@pytest.mark.parametrize(
    ("sides", "message"),
    [
        (["", "batch_size=0"], "B: batch_size=0"),
        (["benchmark=train", "benchmark=latency"], "share no timing"),
        (["experiment=caffe_reference", ""], "not a sweep"),
        (["model.name='a", ""], "A: No closing quotation"),
    ],
)
def test_bad_sides_are_refused_before_any_work(tmp_path, monkeypatch, capsys, sides, message):
    monkeypatch.chdir(tmp_path)
    assert cli.main(["ab", *sides]) == 2
    assert message in capsys.readouterr().err
