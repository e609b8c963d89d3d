import shutil

import pytest

from runner.reporting.mlflow.uploader import Uploader


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory, _empty_store):
    shutil.copy(_empty_store, folder := tmp_path_factory.mktemp("template"))
    assert Uploader(f"sqlite:///{folder}/mlflow.db", "template").problem is None
    return folder / "mlflow.db"


@pytest.fixture
def here(tmp_path, monkeypatch, empty_store):
    """A working directory whose store is already made, which takes seconds."""
    folder = tmp_path / "my runs é"
    (folder / "outputs").mkdir(parents=True)
    shutil.copy(empty_store, folder / "outputs")
    monkeypatch.chdir(folder)
    return folder
