"""`ref=` in a run, a sweep, `ab` and scripts."""

import json
import sys

import pytest

from runner import cli
from runner.config import compose
from runner.workflows.resuming import fingerprint
from tests.scripts.support import HEAD, SHORT
from tests.support import TINY, results_in

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("with_store")]

NET = """
import pathlib, torch
def build():
    classes = {width} + int(pathlib.Path("data/extra.txt").read_text())
    return torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(768, classes, bias=False))
"""
MINE = (*TINY, "model.target=ref_net.build", "benchmark=latency", "threads=1", "benchmark.iterations=3")


@pytest.fixture
def commits(repo):
    repo.write({"data/extra.txt": "1"})
    made = [repo.commit({"ref_net.py": NET.format(width=width)}, tag=f"v{width}") for width in (1, 2)]
    repo.write({"ref_net.py": NET.format(width=3)})
    return made


def test_a_sweep_runs_each_ref_and_then_the_work_tree_as_it_is(repo, commits, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    before = repo.state()
    assert cli.main(["-m", "ref=v1,v2,null", "ranking=false", *MINE]) == 0
    found = results_in(repo.folder)
    assert [each["model"]["parameters"] for each in found] == [768 * 2, 768 * 3, 768 * 4]
    states = [tuple(each["environment"]["git"].values()) for each in found]
    assert states == [(commits[0], False), (commits[1], False), (commits[1], True)]
    assert [each["environment"].get("ref") for each in found] == [
        f"v1 ({commits[0][:10]})",
        f"v2 ({commits[1][:10]})",
        None,
    ]
    assert found[0]["environment"]["model_code"]["file"] == str(repo.folder / "ref_net.py")
    assert "-scratch-" not in json.dumps(found) and repo.state() == before


def test_a_ref_that_would_change_nothing_is_refused(commits, capsys):
    assert cli.main(["ref=v1", *MINE, "model.target=tests.toys.tiny"]) == 2
    assert "ref=v1 would change nothing" in capsys.readouterr().err


def test_a_models_file_is_the_commits(repo):
    prototxt = (
        'input: "x" input_shape {{dim: 1 dim: 3 dim: 4 dim: 4}} layer {{name: "fc" type: "InnerProduct" '
    )
    prototxt += 'bottom: "x" top: "y" inner_product_param {{num_output: {} bias_term: false}}}}'
    for outputs in (2, 5):
        repo.commit({"net.prototxt": prototxt.format(outputs)})
    assert cli.main(["ref=HEAD~1", "model=caffe", "model.prototxt=net.prototxt", *MINE[-3:]]) == 0
    assert results_in(repo.folder)[0]["model"]["parameters"] == 48 * 2


SCRIPT = HEAD + "from pace import WAIT\nmodel = nn.Linear(2, 2)\nwhile True:\n    model(torch.ones(2, 2))\n"
SCRIPT += "    time.sleep(WAIT)\n"


def test_ab_compares_two_commits_of_a_script_and_names_them_in_one_line(repo, capsys, monkeypatch):
    repo.commit({"train.py": SCRIPT, "src/pace.py": "WAIT = 0.002"}, tag="v1")
    repo.commit({"src/pace.py": "WAIT = 0.04"})
    repo.write({"src/pace.py": "WAIT = None"})
    monkeypatch.setenv("PYTHONPATH", f"{repo.folder / 'src'}:{':'.join(sys.path)}")
    options = ["--budget=1", "--markdown", "--fail-above=5%", *SHORT[:-1], str(repo.folder / "train.py")]
    assert cli.main(["ab", "ref=v1", "ref=HEAD", *options]) == 1
    first, _, rest = capsys.readouterr().out.partition("\n")
    assert "HEAD" in first and "v1" in first and "Gate at 5% failed" in first
    assert "-scratch-" not in rest and "imported 2 modules from v1" in rest


def test_a_branch_that_has_moved_is_not_resumed(repo, commits):
    before = fingerprint.conditions(compose.plan(["ref=main", *MINE]))
    repo.commit({})
    assert fingerprint.changed(before, fingerprint.conditions(compose.plan(["ref=main", *MINE]))) == [
        "the commit of main"
    ]
