"""A suite gets one table and one gate, and the workflow in the docs runs it."""

import json
import re
import shlex
from unittest import mock

import pytest
import yaml

from runner import cli
from runner.analysis.compare.findings import Findings
from runner.config import compose
from runner.config.suite import IsSuite
from runner.reporting import verdicts
from runner.result.comparison import Comparison
from runner.workflows.ab import run, suite
from tests.support import ROOT, results_in

NET = """
import time, torch
class Net(torch.nn.Linear):
    def forward(self, x):
        time.sleep(self.wait)
        return super().forward(x)
def build(wait):
    net = Net(4, 2)
    net.wait = wait
    return net
def steady(): return build(0.002)
def changed(): return build({wait})
"""
SUITE = """
    # @package _global_
    defaults:
      - override /model: custom
      - override /benchmark: latency
    model: {input_size: [4]}
    threads: 1
    warmup: {seconds: 0}
    suite:
      cases:
        changed: {overrides: model.target=suite_net.changed}
        gone: {overrides: [model.target=suite_net.gone], tier: nightly}
"""
CHOSEN = ["--config-dir", "conf", "experiment=speed"]


@pytest.fixture
def pull_request(repo):
    """As actions/checkout leaves it: at a merge commit, whose first parent is the base branch."""
    repo.commit({"suite_net.py": NET.format(wait=0.002), "conf/experiment/speed.yaml": SUITE})
    repo.git("switch", "-c", "feature")
    repo.commit({"suite_net.py": NET.format(wait=0.03)})
    repo.git("switch", "--detach", "main")
    repo.git("merge", "--no-ff", "-m", "Merge", "feature")


def cases_of(*overrides):
    with pytest.raises(IsSuite) as raised:
        compose.plan([*CHOSEN, *overrides])
    return raised.value.suite


def test_nightly_adds_its_cases_to_those_of_precommit(pull_request):
    assert cases_of().chosen() == {"changed": ["model.target=suite_net.changed"]}
    assert list(cases_of("suite.tier=nightly").chosen()) == ["changed", "gone"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (CHOSEN, "only `python -m runner ab`"),
        (["ab", "", "", *CHOSEN, "suite.tier=weekly"], "suite.tier=weekly"),
        (["ab", "", "", *CHOSEN, "+suite.cases.typo.overrides='precison=bf16'"], "Case typo"),
        (["ab", "", "", "suite.tier=nightly"], "no cases"),
    ],
)
def test_a_suite_that_cannot_run_is_refused_before_any_case(pull_request, capsys, arguments, cause):
    assert cli.main(arguments) == 2 and cause in capsys.readouterr().err


def test_the_cases_share_the_budget_and_the_chance_of_a_false_alarm(pull_request, monkeypatch):
    seen = []

    def measure(planned, opened, command):
        seen.append(planned.stopping)
        raise suite.InputError("It is not measured here.")

    monkeypatch.setattr(run, "measure", measure)
    monkeypatch.setattr(suite.session, "start_servers_and_uploader", mock.Mock())
    suite.execute(cases_of("suite.tier=nightly"), ("", ""), CHOSEN, 50, 0.01, "", (), None)
    assert [(each.budget_s, each.cases) for each in seen] == [(25, 2), (25, 2)]


@pytest.mark.slow
@pytest.mark.usefixtures("with_store")
def test_the_workflow_in_the_docs_fails_a_slower_pull_request(repo, pull_request, capsys):
    page = (ROOT / "docs/commits.md").read_text()
    workflow = yaml.safe_load(re.search(r"```yaml\n(# \.github.*?)```", page, re.DOTALL)[1])
    (line,) = [
        step["run"] for step in workflow["jobs"]["speed"]["steps"] if "-m runner" in step.get("run", "")
    ]
    *arguments, redirection, summary = shlex.split(line)[3:]
    assert (redirection, summary) == (">>", "$GITHUB_STEP_SUMMARY")
    assert cli.main([*arguments, "--budget=1", "suite.tier=nightly"]) == 1
    first, _, rest = capsys.readouterr().out.partition("\n\n")
    assert first.startswith("**HEAD against HEAD^1: 1 slower, 1 incomparable. Gate at 5% failed: changed")
    assert rest.startswith("<details>") and len(re.findall(r"^\| metric", rest, re.MULTILINE)) == 1
    assert re.search(r"^\| gone: status .*suite_net\.gone", rest, re.MULTILINE)
    (saved,) = results_in(repo.folder)
    assert saved["config"]["ab"]["case"] == "changed" and "-scratch-" not in json.dumps(saved)


@pytest.mark.parametrize(
    ("a", "b", "opening"),
    [
        ("ref=main", "ref=HEAD", "HEAD is slower on latency/median_ms: HEAD takes 1.100x main's time"),
        ("ref=main", "the work tree", "the work tree is slower"),
        ("ref=main", "ref=<b>*x*", r"\<b\>\*x\* is slower"),
        ("compile=false", "compile=true", "B is slower"),
    ],
)
def test_markdown_leads_with_one_line_and_folds_the_rest(a, b, opening):
    found = Findings(
        a, b, [Comparison("latency/median_ms", 1.1, 1.08, 1.12, "slower", 1.0, 1.1)], notes=["A note."]
    )
    first, blank, *rest = verdicts.as_markdown(found, 0.05).splitlines()
    assert first.startswith(f"**{opening}") and "Gate at 5% failed" in first and not blank
    assert (rest[0], rest[-1]) == ("<details>", "</details>") and "- A note." in rest
