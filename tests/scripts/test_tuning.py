"""What `tune` tries on a script, what it keeps, and the lines that it asks for."""

from dataclasses import replace
from unittest import mock

import pytest

from runner import cli
from runner.config import compose
from runner.config.script_command import expanded
from runner.kinds.script import PARTS
from runner.result import Section
from runner.result.comparison import Comparison
from runner.workers.handle import INTERRUPTED, WorkerReport
from runner.workflows.tune import evaluator, script_lines, script_results, script_space
from runner.workflows.tune import run as tune_run
from runner.workflows.tune.outcome import SearchOutcome
from runner.workflows.tune.script_results import why_loss_differs, why_outputs_differ
from runner.workflows.tune.trial import Limits, Trial
from tests.scripts.support import HEAD, MODEL, SHORT, line_of, timed, write
from tests.support import make_result, results_in

TUNED = (
    MODEL
    + """
loader = DataLoader(data, 4)
for epoch in range(99):
    for x, y in loader:
        is_fused = bool(optimizer.defaults["fused"])
        train_step(x * (50 if loader.num_workers else 1), y)
        time.sleep(0.002 if is_fused or loader.num_workers else 0.04)
"""
)
"""Both settings make it faster, and workers spoil its loss."""


def tuned(project, monkeypatch, moves, *overrides):
    """The result of a short search that tries only these moves."""
    whole = script_space.space
    monkeypatch.setattr(
        script_space, "space", lambda *given: replace(whole(*given), quick=moves, compiling=[])
    )
    for module, name in [
        (script_space, "LONGEST_SURVEY_S"),
        (script_results, "LOSS_SECONDS"),
        (evaluator, "FIRST_TRIAL_S"),
        (evaluator, "RACE_S"),
        (tune_run, "CONFIRMING_S"),
    ]:
        monkeypatch.setattr(module, name, 0.2)
    assert cli.main(["tune", "benchmark.profile=false", *overrides, *SHORT]) == 0
    (found,) = [each for each in results_in(project) if each["kind"] == "tune"]
    return found


@pytest.mark.slow
def test_tune_keeps_only_what_leaves_the_loss_alone_and_prints_its_lines(project, capsys, monkeypatch):
    write(project, TUNED)
    found = tuned(project, monkeypatch, [{"benchmark.workers": 1}, {"fused_optimizer": True}])
    verdicts = {row["setting"]: row["verdict"] for row in found["tables"]["trials"]}
    assert verdicts["benchmark.workers=1"].startswith("rejected: its loss is")
    assert verdicts["fused_optimizer=true"] == "the winner"
    place = f"in SGD(...), train.py:{line_of(project, 'optim.SGD')}"
    assert found["tables"]["script_lines"] == [
        {"where": place, "code": "fused=True  # in place of any foreach"}
    ]
    assert place in capsys.readouterr().out
    (file,) = project.glob("outputs/2*/*/experiment/tuned.yaml")
    (job,) = compose.plan(["--config-dir", str(file.parents[1]), "experiment=tuned"]).jobs
    assert job.spec.settings == {"fused_optimizer": True} and job.spec.benchmark.words[1] == "train.py"


@pytest.mark.parametrize(
    ("largest", "first"),
    [("data", "benchmark.workers"), ("optimizer", "fused_optimizer"), ("forward", "channels_last")],
)
def test_tune_first_tries_what_acts_on_most_of_the_time(largest, first):
    shares = {f"script/{part}_share": 0.7 if part == largest else 0.05 for part in PARTS}
    loader = {"workers": 0, "persistent_workers": False, "pin_memory": False}
    survey = Section(shares, model={"has_convolutions": True, "can_fuse": True, "is_stream": False})
    survey.environment = {"loader": loader, "channels_last": False, "fused_optimizer": False}
    (job,) = compose.plan(expanded(["--", "python", "train.py"])).jobs
    assert first in script_space.space(job, survey, (), True).quick[0]


CHANGED_BETWEEN_EPOCHS = """
class Items(Dataset):
    size = 1
    __len__ = lambda self: 6
    __getitem__ = lambda self, index: torch.full((self.size, 8), 1.0)
items = Items()
loader = DataLoader(items, num_workers=1)
model = nn.Linear(8, 2)
for epoch in range(9999):
    for batch in loader:
        model(batch.mean(1))
        time.sleep(0.1 if batch.numel() > 8 else 0.001)
    items.size = 4
"""


@pytest.mark.slow
def test_persistent_workers_that_miss_a_change_to_the_dataset_are_not_kept(project, monkeypatch):
    write(project, HEAD, CHANGED_BETWEEN_EPOCHS)
    found = tuned(project, monkeypatch, [{"benchmark.persistent_workers": True}], "benchmark.min_steps=8")
    assert "changes dataset.size between epochs" in found["tables"]["trials"][1]["verdict"]
    assert "script_lines" not in found["tables"]


def test_workers_are_made_persistent_only_if_two_epochs_can_be_checked():
    loader = {"workers": 1, "persistent_workers": False, "pin_memory": False}
    survey = Section({"script/epoch_steps": 500, "script/step_ms": 100.0}, model={"is_stream": False})
    survey.environment = {"loader": loader}
    assert [script_space.two_epochs(survey, budget_s) for budget_s in (600, 6000)] == [0, 1000]
    (job,) = compose.plan(expanded(["--", "python", "train.py"])).jobs
    moves = script_space.space(job, survey, (), False).quick
    assert {"benchmark.workers": 0, "benchmark.persistent_workers": False} in moves
    assert not any(move.get("benchmark.persistent_workers") for move in moves)


@pytest.mark.slow
def test_the_lines_to_add_name_every_model_optimizer_and_loader(tmp_path):
    source = """
        critic = nn.Linear(2, 1)
        second = torch.optim.Adam(critic.parameters())
        held_out = DataLoader(data, 5)
        for x, y in DataLoader(data, 4):
            train_step(x, y)
            critic(x[:, :2]).sum().backward()
            second.step()
    """
    write(tmp_path, MODEL, source)
    found = timed(tmp_path)
    changes = {"compile": True, "fused_optimizer": True, "benchmark.workers": 0}
    rows = script_lines.rows(changes, make_result(model=found.model, environment=found.environment))
    named = " ".join(row["where"] for row in rows).split()
    for text in ("model(x)", "critic(x", "optim.SGD", "optim.Adam", "held_out", "in DataLoader("):
        assert f"train.py:{line_of(tmp_path, text)}" in named, text
    assert rows[-1]["where"] == "and remove there" and "prefetch_factor" in rows[-1]["code"]


def test_no_edit_is_asked_for_a_gain_that_ab_does_not_even_estimate(monkeypatch):
    (job,) = compose.plan(expanded(["--", "python", "train.py"])).jobs
    first, best = Trial({}, 1), Trial({"threads": 1}, 1)
    first.step_ms, first.speedup, best.step_ms, best.speedup = 11.0, 1.0, 10.0, 1.1
    found = Comparison("script/steps_per_s", 0.99, 0.9, 1.1, "inconclusive")
    by_ab = mock.Mock(result=mock.Mock(error=None), findings=mock.Mock(comparisons=[found]))
    monkeypatch.setattr(tune_run, "run_comparison", lambda *_, **__: by_ab)
    trials, section = mock.Mock(base=job, began=0.0, budget_s=1.0), Section()
    outcome = SearchOutcome(first, best, 2)
    assert (
        tune_run._confirm_with_ab(
            outcome, trials, (), Limits(tolerance=0.02), None, section, mock.Mock()
        ).best
        is first
    )
    assert "so it is not kept" in section.notes[0]


def test_an_interrupted_survey_ends_the_search():
    (job,) = compose.plan(expanded(["--", "python", "train.py"])).jobs
    executor = mock.Mock(**{"launcher.run.return_value": WorkerReport(ending=INTERRUPTED)})
    with pytest.raises(KeyboardInterrupt):
        tune_run._search_space(job, executor, None, Limits(tolerance=0.02), 60.0, None)


def curve(level, slope=0.0):
    return [[level - slope * step] for step in range(20)]


def test_a_loss_is_kept_only_within_the_spread_of_two_equal_runs():
    first, second = curve(2.0, 0.05), curve(2.1, 0.05)
    assert why_loss_differs(first, second, curve(1.95, 0.05)) is None
    assert "0.2 from the script's own, and two equal runs are 0.1 apart" in why_loss_differs(
        first, second, curve(2.3, 0.05)
    )
    assert why_loss_differs(first, second, curve(2.0)) and why_loss_differs(
        first, second, curve(float("nan"))
    )
    assert why_loss_differs(first, second, first[:9]) and why_loss_differs(*[[[]] * 20] * 3)
    assert why_loss_differs(first, first, first) is None and why_loss_differs(first, first, curve(2.01, 0.05))


def test_outputs_are_kept_only_within_the_tolerance():
    assert why_outputs_differ([[3.0, 4.0]], [[3.0, 4.05]], 0.02) is None
    assert "10.00% from" in why_outputs_differ([[3.0, 4.0]], [[3.0, 4.5]], 0.02)
    assert why_outputs_differ([[]], [[]], 0.02) and why_outputs_differ([[1.0]], [[float("nan")]], 0.02)
