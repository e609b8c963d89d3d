import contextlib
import os
import signal
import time
from pathlib import Path

import pytest

from runner.config import compose
from runner.reporting.mlflow import receipts
from runner.reporting.mlflow.uploader import Uploader
from runner.result import store
from runner.runtime.hardware import host
from runner.workers.messages import Ending
from runner.workflows.measurement import unmeasured_result
from runner.workflows.sweep import resume
from tests.servers import local_uri, runs_at, wait_until
from tests.support import TINY, command, results_in, started

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@contextlib.contextmanager
def start(*arguments):
    """The plan, the jobs still to run, and what was said."""
    said = []
    with resume.opened(compose.plan(["-m", *arguments]), said.append, lambda: False) as (plan, finished):
        yield plan, [job for job in plan.jobs if job.folder not in finished], " ".join(said)


def pretend(*arguments, statuses=("ok",) * 9):
    """One start, whose pending jobs end as told. Returns its plan, their names, and what was said."""
    with start(*arguments) as (plan, pending, said):
        for job, status in zip(pending, statuses, strict=False):
            store.save(unmeasured_result(job, plan.sweep, Ending(status)), job.folder)
    return plan, [job.name for job in pending], said


@pytest.mark.parametrize(
    ("again", "expected"),
    [("resume=true", [4, 5]), ("resume=retry", [2, 3, 4, 5]), ("resume=true timeout_s=7200", [3, 4, 5])],
)
def test_what_counts_as_finished(again, expected):
    first, _, _ = pretend("seed=1,2,3,4,5", statuses=["ok", "failed", "timeout", "interrupted"])
    second, ran, _ = pretend("seed=1,2,3,4,5", *again.split())
    assert ran == [f"seed={seed}" for seed in expected] and second.sweep == first.sweep
    assert len(list(Path("outputs").glob("*/*"))) == 1


def test_without_resume_everything_runs_again():
    first, _, _ = pretend("seed=1,2")
    second, ran, _ = pretend("seed=1,2")
    assert len(ran) == 2 and second.sweep.id != first.sweep.id


@pytest.mark.parametrize("where", [[], ["hydra.sweep.dir=my [runs]"]])
def test_a_sweep_that_grew_overwrites_nothing(where):
    pretend("seed=2,4", *where)
    plan, ran, _ = pretend("seed=1,2,3,4", "resume=true", *where)
    assert ran == ["seed=1", "seed=3"]
    assert [store.load(job.folder / "result.json").config["seed"] for job in plan.jobs] == [1, 2, 3, 4]


def test_equal_jobs_and_jobs_that_differ_only_in_a_variable_each_run():
    arguments = ("seed=1,1", "+hydra.job.env_set.X=a", "resume=true")
    assert len(pretend(*arguments, statuses=["ok"])[1]) == 2
    assert len(pretend(*arguments)[1]) == 1
    assert len(pretend(*arguments, "+hydra.job.env_set.Y=b")[1]) == 2


@pytest.mark.parametrize(
    "cause", ["the CPU", "version of torch", "mine.py", "weights.pt", "variables", "tracking"]
)
def test_a_change_of_conditions_begins_a_new_sweep_and_keeps_the_old(cause, monkeypatch):
    for name in ("mine.py", "weights.pt"):
        Path(name).write_text("")
    arguments = [*TINY, "model.target=mine.net", "model.weights=weights.pt", "seed=1,2", "resume=true"]
    first, _, _ = pretend(*arguments, "hydra.sweep.dir=runs")
    if cause == "the CPU":
        monkeypatch.setattr(host, "cpu_model", lambda: "another")
    elif cause == "version of torch":
        monkeypatch.setattr(
            host, "_version", lambda name, real=host._version: "x" if name == "torch" else real(name)
        )
    elif cause == "variables":
        monkeypatch.setenv("MALLOC_ARENA_MAX", "1")
    elif cause == "tracking":
        arguments.append("tracking.experiment=other")
    else:
        Path(cause).write_text("# changed")
    second, ran, said = pretend(*arguments, "hydra.sweep.dir=runs")
    assert len(ran) == 2 and cause.removesuffix(".py") in said and Path(second.sweep.folder).name == "runs-2"
    assert {store.load(file).sweep.id for file in store.find(Path("runs"))} == {first.sweep.id}
    assert pretend(*arguments, "hydra.sweep.dir=runs")[1] == []


def test_a_damaged_ledger_is_named_and_a_resaved_one_is_read():
    plan, _, _ = pretend("seed=1,2")
    manifest = Path(plan.sweep.folder) / "sweep.json"
    manifest.write_text(manifest.read_text(), "utf-8-sig", newline="\r\n")
    assert pretend("seed=1,2", "resume=true")[1] == []
    manifest.write_text("{")
    _, ran, said = pretend("seed=1,2", "resume=true")
    assert len(ran) == 2 and "sweep.json is not readable" in said


def test_a_kill_during_an_upload_and_a_repeated_job_each_leave_one_run(tmp_path):
    with start("seed=1,2") as (plan, jobs, _):
        uploader = Uploader(None, "runner")
        for job, status in zip(jobs, ("ok", "interrupted"), strict=True):
            store.save(result := unmeasured_result(job, plan.sweep, Ending(status)), job.folder)
            uploader.upload(result, job.folder)
    (jobs[0].folder / receipts.RECEIPT).unlink()
    with start("seed=1,2", "resume=true") as (plan, (job,), _):
        uploader = Uploader(None, "runner")
        uploader.open_sweep(plan.sweep, {jobs[0].folder: store.load(jobs[0].folder / "result.json")})
        uploader.upload(unmeasured_result(job, plan.sweep, Ending("ok")), job.folder)
    assert sorted(run.info.status for run in runs_at(local_uri(tmp_path))) == [
        "FINISHED",
        "FINISHED",
        "RUNNING",
    ]


@pytest.mark.usefixtures("ready_store")
def test_fail_fast_then_a_kill_then_resume_ends_with_one_true_run_a_job(tmp_path):
    marker = tmp_path / "pids"
    arguments = [
        "-m",
        *TINY,
        "model.target=tests.toys.Faulty",
        "benchmark=train",
        "batch_size=2",
        "ranking=false",
    ]
    arguments += [f"+model.args.marker={marker}", "+model.args.fault=raise,none,hang", "world_size=1,3"]
    done = command(tmp_path, *arguments, "fail_fast=true")
    assert done.returncode == 1 and len(results_in(tmp_path)) == 1 and "fail_fast stopped" in done.stdout

    with started(tmp_path, *arguments, "resume=true") as (sweep, printed):
        wait_until(marker.exists)
        os.kill(sweep.pid, signal.SIGKILL)
        assert sweep.wait() == -signal.SIGKILL and " left)" in printed()[0]
    before = {result["id"] for result in results_in(tmp_path)}
    marker.unlink()  # An argument names it, and no finished job made it, so it would count as a new input.

    done = command(tmp_path, *arguments, "resume=true", "timeout_s=2")
    results = results_in(tmp_path)
    assert "4 of 6 jobs have finished" in done.stderr and before < {result["id"] for result in results}
    statuses = ["failed", "skipped", "ok", "skipped", "timeout", "skipped"]
    assert [result["status"] for result in results] == statuses and "3 ranks" in results[1]["error"]
    parent, *children = runs_at(local_uri(tmp_path))
    assert [run.data.tags["runner.status"] for run in children] == statuses
    assert {run.data.tags["mlflow.parentRunId"] for run in children} == {parent.info.run_id}
    assert (parent.info.status, parent.data.metrics["sweep/ok"]) == ("FAILED", 1)


def test_a_damaged_result_is_named_kept_and_run_again():
    plan, _, _ = pretend("seed=1,2")
    (plan.jobs[0].folder / "result.json").write_text("{")
    _, ran, said = pretend("seed=1,2", "resume=true")
    assert ran == ["seed=1"] and "0/result.json" in said
    assert (plan.jobs[0].folder / "result.json.unreadable").read_text() == "{"


def test_other_code_at_another_path_is_not_joined_to_the_sweep(monkeypatch):
    arguments = (*TINY, "model.target=moved.net", "seed=1,2", "resume=true")
    for folder, code, expected in (("a", "one", 2), ("b", "one", 0), ("c", "two", 2)):
        store.write(Path(folder, "moved.py"), f"# {code}")
        monkeypatch.syspath_prepend(folder)
        assert len(pretend(*arguments)[1]) == expected


def test_a_changed_file_in_the_model_s_arguments_begins_a_new_sweep():
    arguments = (*TINY, "+model.args.config=net.json", "seed=1,2", "resume=true")
    for text in ("{}", '{"depth": 50}'):
        Path("net.json").write_text(text)
        assert len(pretend(*arguments)[1]) == 2


def test_a_reused_folder_holds_only_the_new_sweep_and_the_old_one_is_kept():
    pretend("seed=1,2,3", "hydra.sweep.dir=runs")
    _, _, said = pretend("seed=4,5", "hydra.sweep.dir=runs")
    seeds = [
        [store.load(file).config["seed"] for file in store.find(Path(name))]
        for name in ("runs", "runs-earlier-1")
    ]
    assert seeds == [[4, 5], [1, 2, 3]] and "runs-earlier-1" in said


@pytest.mark.parametrize("by_a_job", [True, False])
def test_a_new_file_in_the_arguments_is_a_change_unless_a_job_made_it(by_a_job):
    arguments = *TINY, "+model.args.file=new.txt", "seed=1,2", "resume=true"
    with start(*arguments) as (plan, (job, _), _):
        if by_a_job:
            Path("new.txt").touch()
        store.save(unmeasured_result(job, plan.sweep, Ending("ok")), job.folder)
    for _ in range(2):
        time.sleep(0.02)
        Path("new.txt").write_text(str(time.time()))
        assert len(pretend(*arguments, statuses=[])[1]) == (1 if by_a_job else 2)
