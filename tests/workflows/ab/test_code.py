"""`ab` and `compare` compare the code that they say they do."""

import json
import subprocess

import pytest

from runner.config import compose
from runner.errors import InputError
from runner.runtime.hardware import host
from tests.support import TINY, command

QUICK = (*TINY, "model.target=mine.net", "benchmark=latency", "threads=1", "--budget=1", "--json")


def test_a_python_path_that_does_not_exist_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="baseline does not exist"):
        compose.plan(["+hydra.job.env_set.PYTHONPATH=baseline"])


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_each_side_s_file_and_commit_are_shown_and_a_path_with_no_code_fails_the_gate(tmp_path):
    folder = tmp_path / "Bob's runs"
    for side in ("old", "empty"):
        (folder / side).mkdir(parents=True)
    for file in ("old/mine.py", "mine.py"):
        (folder / file).write_text(f"from tests.toys import tiny as net  # {file}\n")
    git = ["git", "-C", folder / "old", "-c", "user.name=a", "-c", "user.email=a@example.com"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "First"]):
        subprocess.run([*git, *arguments], check=True)
    commit = subprocess.check_output([*git, "rev-parse", "--short=10", "HEAD"], text=True).strip()

    done = command(folder, "ab", "+hydra.job.env_set.PYTHONPATH=old", "", *QUICK)
    notes = " ".join(json.loads(done.stdout)["notes"])
    assert f"A runs {folder}/old/mine.py (commit {commit}" in notes and f"B runs {folder}/mine.py" in notes

    done = command(folder, "ab", "+hydra.job.env_set.PYTHONPATH=empty", "", *QUICK, "--fail-above=500%")
    assert done.returncode != 0 and "imported nothing" in json.loads(done.stdout)["comparisons"][0]["reason"]


def test_the_variables_and_libraries_that_change_speed_are_recorded(monkeypatch):
    variables = {"ATEN_CPU_CAPABILITY": "avx2", "TORCHINDUCTOR_FREEZING": "1", "NCCL_ALGO": "Ring"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    found = host.describe()
    assert variables.items() <= found["variables"].items()
    assert any(name.startswith("opencv") for name in found["versions"])
