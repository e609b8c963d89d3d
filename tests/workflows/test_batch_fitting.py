from types import SimpleNamespace
from unittest import mock

from runner.result import Samples, summary
from runner.workers.handle import WorkerReport
from runner.workers.messages import Ending, Measure
from runner.workflows.batch_fitting import BatchFitter
from tests.support import TINY, run_spec


def test_a_finished_phase_is_recognised_in_any_unit(tmp_path):
    trained = summary.throughput("train", Samples([1.0] * 3, [4] * 3, [], 3.0), 12, "sequences")
    launcher = SimpleNamespace(run=lambda *_: WorkerReport(1, trained, Ending("oom", "No room.")))
    job = SimpleNamespace(spec=run_spec(*TINY), environ={}, folder=tmp_path)
    report = BatchFitter(job).run(launcher, Measure(job.spec, tmp_path), print)
    assert report.ending.error == "test: No room."


def test_the_worker_gets_the_spec_of_the_task_and_not_of_the_job(tmp_path):
    """`ab` gives each whole process a share of its own budget in this way."""
    launcher = mock.Mock(**{"run.return_value": WorkerReport(1)})
    job = SimpleNamespace(spec=run_spec(*TINY), environ={}, folder=tmp_path)
    BatchFitter(job).run(launcher, Measure(job.spec.model_copy(update={"budget_s": 0.25}), tmp_path), print)
    assert launcher.run.call_args.args[0].spec.budget_s == 0.25
