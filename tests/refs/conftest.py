import pytest

from runner.refs import revisions
from runner.refs.checkout import Checkouts
from runner.workflows.paired.turns import Turn
from tests.refs.repository import Repository


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """The working directory. Other tests run beside these, and no pair need wait for them to end."""
    made = Repository.new(tmp_path / "Zoë's project")
    monkeypatch.chdir(made.folder)
    monkeypatch.setattr(Turn, "is_quiet", True)
    return made


@pytest.fixture
def with_store(repo, ready_store, tmp_path):
    (tmp_path / "outputs").rename(repo.folder / "outputs")


@pytest.fixture
def check_out(repo):
    checkouts = Checkouts()
    yield lambda ref, folder=repo.folder: checkouts.of(revisions.resolve(ref, folder))
    checkouts.close()
