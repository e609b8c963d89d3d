import subprocess

from runner.runtime.hardware import host


def test_the_commit_and_uncommitted_changes_are_recorded(tmp_path):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=tmp_path, text=True).strip()

    assert host.git_state(tmp_path) is None
    git("init", "-q")
    (tmp_path / "model.py").write_text("1")
    git("add", ".")
    git("commit", "-qm", "first")
    assert host.git_state(tmp_path) == {"commit": git("rev-parse", "HEAD"), "dirty": False}
    (tmp_path / "model.py").write_text("2")
    assert host.git_state(tmp_path)["dirty"]


def test_only_variables_that_change_speed_are_recorded(monkeypatch):
    monkeypatch.setenv("OMP_PROC_BIND", "true")
    monkeypatch.setenv("MLFLOW_TRACKING_PASSWORD", "hunter2")
    record = host.describe()
    assert record["variables"]["OMP_PROC_BIND"] == "true"
    assert "hunter2" not in str(record)
