from types import SimpleNamespace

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
