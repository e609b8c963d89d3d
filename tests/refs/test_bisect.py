"""`bisect` as a user runs it."""

import json
from unittest import mock

import pytest
from mlflow import MlflowClient

from runner import cli
from runner.reporting.html import page
from runner.reporting.report import Report
from runner.result import store
from runner.workflows.bisect import gained, search, timer
from tests.support import TINY

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("with_store")]

NET = """
import time, torch
class Wait(torch.nn.Module):
    def __init__(self, seconds):
        super().__init__()
        self.seconds = seconds
    def forward(self, x):
        time.sleep(self.seconds)
        return x + 1
def build():
    net = torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(768, 4), Wait(0.01))
    net.add_module("late", Wait({wait}))
    return net
"""
MINE = (*TINY, "model.target=bisected.build", "benchmark=latency", "threads=1", "warmup.iterations=1")


@pytest.fixture(autouse=True)
def _short_pairs(monkeypatch):
    monkeypatch.setattr(timer.PairLength, "pair_seconds", lambda *_: 0.0)
    monkeypatch.setattr(search, "LEAST_PAIRS", 3)
    monkeypatch.setattr(search, "DECIDING_ALPHA", 0.05)
    monkeypatch.setattr(gained, "LAYERS_S", 0.2)


def test_it_skips_a_broken_commit_resumes_and_ends_with_the_commit_and_its_layer(repo, capsys):
    sources = [NET.format(wait=0), "raise RuntimeError('broken')", NET.format(wait=0), NET.format(wait=0.04)]
    commits = [repo.commit({"bisected.py": text}, f"<b>Step</b> {at}") for at, text in enumerate(sources)]
    arguments = [
        "bisect",
        commits[0],
        "main",
        *MINE,
        "--json",
        "--width=50%",
        "--fail-above=5%",
        "resume=true",
    ]
    real, calls = timer.PairTimer._run, []

    def run(self, first, last):
        if len(calls) == 3 and not self._journal.earlier:
            raise timer.Interrupted
        calls.append((first, last))
        return real(self, first, last)

    with mock.patch.object(timer.PairTimer, "_run", run):
        assert cli.main(arguments) == 130 and json.loads(capsys.readouterr().out)["commit"] is None
        assert cli.main(arguments) == 1
    found = json.loads(capsys.readouterr().out)
    assert found["commit"] == commits[3] and found["gate"]["outcome"] == "failed" and not found["is_spread"]
    assert [(row["commit"], "broken" in row["reason"]) for row in found["skipped"]] == [(commits[1], True)]
    assert found["contributions"][0]["name"] == "late" and found["changes"][0]["ratio_low"] > 1

    (file,) = repo.folder.glob("outputs/2*/*/result.json")
    result = store.load(file)
    assert result.metrics["bisect/pairs"] == len(calls), "no pair was measured twice"
    text = page.render(Report([result], "title"))
    assert commits[3][:10] in text and "By commit" in text and "<b>Step" not in text
    client = MlflowClient(f"sqlite:///{repo.folder}/outputs/mlflow.db")
    (logged,) = client.search_runs(["1"], f"tags.`runner.id` = '{result.id}'")
    series = client.get_metric_history(logged.info.run_id, "bisect/ratio_by_commit")
    assert sorted(each.step for each in series) == [2, 3] and file.with_name("history.png").is_file()


def test_an_end_that_does_not_run_is_bad_input(repo, capsys):
    repo.commit({"bisected.py": "raise RuntimeError('broken')"}, tag="v1")
    repo.commit({"bisected.py": NET.format(wait=0)})
    assert cli.main(["bisect", "v1", "main", *MINE]) == 2
    assert "both ends to run. v1: RuntimeError: broken" in capsys.readouterr().err
    assert not list(repo.folder.rglob("unfinished.jsonl")), "resuming would repeat the failure unmeasured"


def test_it_follows_the_metric_that_is_asked_for(repo, capsys):
    for megabytes in (0, 0, 300):
        repo.commit(
            {"bisected.py": f"{NET.format(wait=0)}held = torch.ones({megabytes} * 250_000)\n"}, "A change"
        )
    arguments = [
        "bisect",
        "HEAD~2",
        "HEAD",
        *MINE,
        "--metric=latency/peak_memory_mb",
        "--width=50%",
        "--markdown",
    ]
    assert cli.main(arguments) == 0
    first = capsys.readouterr().out.partition("\n")[0]
    assert "worse than" in first and repo.git("rev-parse", "HEAD")[:10] in first


@pytest.mark.gpu
def test_on_a_gpu_it_blames_the_commit_and_profiles_its_layers(repo, capsys):
    for wait in (0, 0.04):
        commit = repo.commit({"bisected.py": NET.format(wait=wait)})
    assert cli.main(["bisect", "HEAD~1", "HEAD", *MINE, "gpu=0", "--width=50%", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["commit"] == commit and [row["name"] for row in found["contributions"]] == ["late"]
    (file,) = repo.folder.glob("outputs/2*/*/result.json")
    assert store.load(file).environment["device"] == "cuda:0"
