import pytest

from runner.workflows.paired.turns import Turn


@pytest.fixture
def project(tmp_path, monkeypatch, ready_store):
    """Other tests run beside these, and no pair need wait for them to end."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Turn, "is_quiet", True)
    return tmp_path
