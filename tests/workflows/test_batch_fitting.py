from types import SimpleNamespace
from unittest import mock

import pytest

from runner import kinds
from runner.result import Samples, Section, summary
from runner.workers.handle import WorkerReport
from runner.workers.messages import Ending, Measure
from runner.workflows.batches.fitting import BatchFitter, Fitted
from runner.workflows.batches.largest import batch_use
from tests.support import TINY, run_spec

NO_ROOM = Ending.out_of_memory("No room.")


def test_a_finished_phase_is_recognised_in_any_unit(tmp_path):
    trained = summary.throughput("train", Samples([1.0] * 3, [4] * 3, [], 3.0), 12, "sequences")
    launcher = SimpleNamespace(run=lambda *_: WorkerReport(1, trained, Ending.out_of_memory("No room.")))
    job = SimpleNamespace(spec=run_spec(*TINY), environ={}, folder=tmp_path)
    report = BatchFitter(job).run(launcher, Measure(job.spec, tmp_path), print)
    assert report.ending.error == "test: No room. Lower batch_size."


def test_the_worker_gets_the_spec_of_the_task_and_not_of_the_job(tmp_path):
    """`ab` gives each whole process a share of its own budget in this way."""
    launcher = mock.Mock(**{"run.return_value": WorkerReport(1)})
    job = SimpleNamespace(spec=run_spec(*TINY), environ={}, folder=tmp_path)
    BatchFitter(job).run(launcher, Measure(job.spec.model_copy(update={"budget_s": 0.25}), tmp_path), print)
    assert launcher.run.call_args.args[0].spec.budget_s == 0.25


@pytest.mark.parametrize("batch_size", ["auto", "max"])
def test_a_resumed_repeat_keeps_the_batch_of_the_first_or_fails(tmp_path, batch_size):
    on_gpu = Section(environment={"device": "cuda:0"})
    launcher = mock.Mock(**{"run.return_value": WorkerReport(1, on_gpu, NO_ROOM)})
    spec = run_spec(*TINY, "benchmark=test", f"batch_size={batch_size}")
    fitter = BatchFitter(
        SimpleNamespace(spec=spec, environ={}, folder=tmp_path), Fitted({"test": 24}, {}, None)
    )
    assert fitter.run(launcher, Measure(spec, tmp_path, 1), print).ending.status == "oom"
    tasks = [call.args[0] for call in launcher.run.call_args_list]
    assert [each.attempt.batch_sizes for each in tasks if each.spec.benchmark.kind == "test"] == [
        {"test": 24}
    ]


def with_a_whole_run_that_needs_more(tmp_path, benchmark, tries_fit, runs_fit, ending=NO_ROOM):
    """`batch_size=max` in workers that cannot predict, and whose tries take less memory than a whole run."""

    def run(task, *_):
        if task.spec.benchmark.kind == "memory" and task.spec.benchmark.predict:
            return WorkerReport(1, ending=Ending("failed", "No prediction."))
        section, only = Section(), task.attempt.only_warm_up
        for phase in [only] if only else kinds.named(benchmark).phases:
            size = task.attempt.batch_sizes[batch_use(task.spec, phase)]
            if size > (tries_fit if only else runs_fit):
                return WorkerReport(1, section, ending)
            if phase not in task.attempt.skipped_phases:
                section.metrics |= {f"{phase}/batch_size": size, f"{phase}/seconds": 1.0}
        return WorkerReport(1, section, Ending("ok"))

    spec = run_spec(*TINY, "gpu=cpu", f"benchmark={benchmark}", "batch_size=max")
    job = SimpleNamespace(spec=spec, environ={}, folder=tmp_path)
    return BatchFitter(job).run(SimpleNamespace(run=run), Measure(spec, tmp_path), print)


@pytest.mark.parametrize("benchmark", ["standard", "train", "test", "latency", "memory"])
def test_the_largest_batch_is_one_at_which_the_whole_run_fits(tmp_path, benchmark):
    report = with_a_whole_run_that_needs_more(tmp_path, benchmark, tries_fit=200, runs_fit=150)
    assert report.ending.status == "ok"
    for phase, note in zip(kinds.named(benchmark).phases, report.section.notes, strict=True):
        size = report.section.metrics[f"{phase}/batch_size"]
        assert 150 / 1.1 <= size <= 150 and note.startswith(f"{phase}: {size} is the largest batch")


def test_a_run_that_fits_at_no_batch_ends_and_claims_none(tmp_path):
    report = with_a_whole_run_that_needs_more(tmp_path, "train", tries_fit=10**6, runs_fit=0)
    assert report.ending.status == "oom" and report.section.notes == []


@pytest.mark.parametrize("limit", [65_535, 5])
def test_a_kernels_limit_on_the_batch_is_searched_like_a_lack_of_memory(tmp_path, limit):
    failed = Ending("failed", "CUDA error: invalid configuration argument")
    report = with_a_whole_run_that_needs_more(tmp_path, "test", limit, limit, failed)
    assert report.ending.status == "ok" and limit / 1.1 <= report.section.metrics["test/batch_size"] <= limit
    assert with_a_whole_run_that_needs_more(tmp_path, "test", 0, 0, failed).ending == failed
