"""What Runner relies on in MLflow beyond its client."""

import contextlib
import shutil
import sqlite3
from pathlib import Path

import pytest

from runner.errors import InputError
from runner.reporting.mlflow import NO_LONG_WAITS, QUIET, sqlite_store
from runner.reporting.mlflow.uploader import runs_page
from tests.servers import client

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A store with one experiment and one run, which has one artifact."""
    database = tmp_path_factory.mktemp("original") / "mlflow.db"
    sqlite_store.prepare(database)
    assert [path.name for path in database.parent.iterdir()] == ["mlflow.db"]
    mlflow = client(sqlite_store.address(database))
    run = mlflow.create_run(mlflow.create_experiment("e", sqlite_store.artifact_root(database)))
    mlflow.log_text(run.info.run_id, "text", "note.txt")
    return database, run.info


@pytest.fixture
def copy(original, tmp_path):
    return shutil.copytree(original[0].parent, tmp_path / "copy") / "mlflow.db"


def test_a_new_store_keeps_even_the_default_experiments_artifacts_beside_it(original):
    database, _ = original
    default = client(sqlite_store.address(database)).get_experiment_by_name("Default")
    assert default.artifact_location.startswith(sqlite_store.artifact_root(database))


def test_a_copied_store_uses_the_artifacts_beside_it(original, copy):
    _, run = original
    sqlite_store.prepare(copy)
    mlflow, root = client(sqlite_store.address(copy)), sqlite_store.artifact_root(copy)
    assert mlflow.get_experiment(run.experiment_id).artifact_location == root
    assert mlflow.get_run(run.run_id).info.artifact_uri.startswith(f"{root}/")
    assert [file.path for file in mlflow.list_artifacts(run.run_id)] == ["note.txt"]


@pytest.mark.parametrize(
    ("table", "column"), [("experiments", "artifact_location"), ("runs", "artifact_uri")]
)
def test_a_renamed_column_is_reported_and_nothing_is_changed(copy, table, column):
    with contextlib.closing(sqlite3.connect(copy)) as connection:
        connection.execute(f"ALTER TABLE {table} RENAME COLUMN {column} TO renamed")
    before = copy.read_bytes()
    with pytest.raises(InputError, match=f"no column {table}.{column}"):
        sqlite_store.prepare(copy)
    assert copy.read_bytes() == before


@pytest.mark.parametrize("name", [*QUIET, *NO_LONG_WAITS, "MLFLOW_SERVER_ENABLE_JOB_EXECUTION"])
def test_mlflow_reads_the_variables_that_runner_sets(monkeypatch, name):
    from mlflow import environment_variables

    monkeypatch.setenv(name, "1")
    assert getattr(environment_variables, name).get() in (1, "1")


def test_the_ui_knows_the_address_of_the_runs_page():
    import mlflow

    route, _, query = runs_page("", ":experimentId").removeprefix("/#").partition("?")
    files = (Path(mlflow.__file__).parent / "server/js").rglob("*.js")
    if not (scripts := b"".join(file.read_bytes() for file in files)):
        pytest.skip("mlflow-skinny has no UI")
    assert [word for word in (route, *query.split("=")) if f'"{word}"'.encode() not in scripts] == []
