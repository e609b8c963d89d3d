"""`kill -9` loses no finished repeat, round, pair or trial, and `resume` measures none of them again."""

import os
import signal

import pytest

from runner.result import store
from runner.workflows.resuming.journal import FILE, Heading, Journal
from tests.servers import local_uri, runs_at, wait_until
from tests.support import TINY, command, results_in, started

slow = pytest.mark.slow
pytestmark = pytest.mark.usefixtures("ready_store")


def model(hangs_at):
    return (
        *TINY,
        "model.target=tests.toys.counted",
        f"+model.args.hangs_at={hangs_at}",
        "gpu=cpu",
        "benchmark=latency",
    )


def built(folder):
    return len(list(folder.glob("built-*")))


def killed(folder, at, *arguments, **options):
    with started(folder, *arguments, **options) as (process, printed):
        wait_until(lambda: built(folder) >= at or process.poll() is not None)
        assert built(folder) == at, printed()
        os.kill(process.pid, signal.SIGKILL)
        process.wait()


def assert_one_true_run_for_each_result(folder, others=0):
    runs = runs_at(local_uri(folder))
    assert {run.info.status for run in runs} == {"FINISHED"} and len(runs) == len(results_in(folder)) + others
    assert not list(folder.rglob("unfinished*"))


@slow
def test_a_sweep_goes_on_from_its_finished_repeats(tmp_path):
    sweep = "-m", *model(7), "benchmark.iterations=5", "seed=1,2,3", "repeats=3", "ranking=false"
    killed(tmp_path, 7, *sweep)
    before = results_in(tmp_path)
    assert [(each["status"], len(each["processes"])) for each in before] == [("interrupted", 2)] * 3
    assert command(tmp_path, "sync").returncode == 0
    assert command(tmp_path, *sweep, "resume=true").returncode == 0 and built(tmp_path) == 7 + 3
    for old, new in zip(before, results_in(tmp_path), strict=True):
        assert new["status"] == "ok" and new["samples"]["latency"][:2] == old["samples"]["latency"]
        assert len(new["processes"]) == 3
    assert_one_true_run_for_each_result(tmp_path, others=1)


@slow
def test_a_single_run_keeps_its_finished_repeats(tmp_path):
    killed(tmp_path, 3, *model(3), "benchmark.iterations=5", "repeats=3")
    (result,) = results_in(tmp_path)
    assert result["status"] == "interrupted" and result["metrics"]["latency/median_ms"] == pytest.approx(
        2, 0.01
    )


@slow
def test_ab_goes_on_from_its_finished_pairs_unless_something_has_changed(tmp_path):
    ab = "ab", "seed=1", "seed=2", *model(5), "--budget=0.1"
    killed(tmp_path, 5, *ab)
    (before,) = results_in(tmp_path)
    assert (before["status"], before["metrics"]["ab/pairs"]) == ("interrupted", 2)
    folder = next(tmp_path.rglob(FILE)).parent
    changed = command(tmp_path, *ab, "resume=true", f"hydra.run.dir={folder}", OMP_NUM_THREADS="7")
    assert changed.returncode == 2 and "variables that change speed changed" in changed.stderr
    assert command(tmp_path, *ab, "resume=true").returncode == 0 and built(tmp_path) == 5 + 2
    (after,) = results_in(tmp_path)
    blocks = before["tables"]["blocks"]
    assert after["metrics"]["ab/pairs"] == 3 and after["tables"]["blocks"][: len(blocks)] == blocks
    assert_one_true_run_for_each_result(tmp_path)


@slow
@pytest.mark.parametrize("at", [3, 7], ids=["in the search", "while confirming"])
def test_tune_goes_on_from_its_finished_trials_and_pairs(tmp_path, at):
    fixed = "engine=torch", "batch_size=2", "compile=false", "precision=fp32", "+model.args.tunable=true"
    tune = "tune", *model(at), *fixed, "--budget=3000"
    options = {"module": "tests.short_confirmation", "OMP_NUM_THREADS": "2"}
    killed(tmp_path, at, *tune, **options)
    before = {each["name"]: each["started"] for each in results_in(tmp_path) if each["kind"] == "trial"}
    done = command(tmp_path, *tune, "resume=true", **options)
    assert done.returncode == 0 and "Resuming" in done.stderr
    results = results_in(tmp_path)
    assert len(before) > 1 and before.items() <= {each["name"]: each["started"] for each in results}.items()
    search, confirmation = (next(r for r in results if r["kind"] == kind) for kind in ("tune", "ab"))
    assert search["metrics"]["tune/confirmed_speedup"] == pytest.approx(3, 0.01)
    assert ("Resumed after 1 pair of processes." in confirmation["notes"]) == (at == 7)
    assert_one_true_run_for_each_result(tmp_path)


def test_a_line_that_a_kill_cut_short_is_dropped_and_the_journal_goes_on(tmp_path):
    def opened(subject="a"):
        return Journal(tmp_path / FILE, list[float], Heading([subject], {}), resuming=True)

    journal = opened()
    for entry in ([1.0], [float("inf")], [3.0]):
        journal.add(entry)
    store.write(tmp_path / FILE, (tmp_path / FILE).read_text()[:-3])
    opened().add([4.0])
    assert opened().earlier == [[1.0], [float("inf")], [4.0]] and opened("b").earlier == []
