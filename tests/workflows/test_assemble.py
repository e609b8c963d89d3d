"""Building a job's result from its workers' reports."""

from runner.config import compose
from runner.result import Section
from runner.workers.handle import WorkerReport
from runner.workers.messages import Ending
from runner.workflows.assemble import assemble, now


def test_a_warning_of_both_a_search_and_its_best_trial_is_given_once(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (job,) = compose.plan(["gpu=cpu", "benchmark=test", "fused_optimizer=true"]).jobs
    trial = assemble(job, None, now(), [WorkerReport(0, Section(), Ending("ok"))])
    search = assemble(job, None, now(), [WorkerReport(0, Section(warnings=trial.warnings), Ending("ok"))])
    assert [warning.code for warning in search.warnings] == ["no_effect"]
