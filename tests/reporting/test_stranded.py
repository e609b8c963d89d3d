"""No result is stranded by a store that changed or refuses it, by a damaged file or by a full disk."""

import contextlib
import errno
import http.server
import os
import shutil
import sqlite3
import tempfile
import threading
from pathlib import Path

import pytest

from runner import cli
from runner.reporting.mlflow import schema
from runner.reporting.mlflow.uploader import Uploader
from runner.result import store
from runner.runtime import roofline
from runner.runtime.devices import CpuDevice
from runner.spec.run import Roofline
from runner.workflows import publish
from tests.reporting.support import saved
from tests.servers import local_uri, runs_at
from tests.support import TINY, command, make_result


@contextlib.contextmanager
def server_that_answers(status):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(status)

        do_POST = do_GET

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def names_at(uri):
    return sorted(run.info.run_name for run in runs_at(uri) if run.info.status == "FINISHED")


@pytest.mark.slow
def test_sync_fills_another_store_and_a_rebuilt_one(here, empty_store, capsys):
    Uploader(None, "runner").upload(*saved(here))
    other = f"sqlite:///{shutil.copy(empty_store, here / 'other.db')}"
    assert [cli.main(["sync", f"tracking.uri={other}"]) for _ in range(2)] == [0, 0]
    (here / "outputs/mlflow.db").unlink()
    assert cli.main(["sync"]) == 0
    assert names_at(other) == names_at(local_uri(here)) == ["a run"]
    assert capsys.readouterr().out.count("Uploaded 1 result") == 2


def test_one_refused_result_does_not_block_the_later_ones(here, monkeypatch, capsys):
    large, _ = saved(here, name="large", started="2025-01-01T00:00:00+00:00")
    saved(here, name="small")
    real = __import__("mlflow").MlflowClient.log_artifact

    def log_artifact(self, run_id, path, *folder):
        if large.id in path:
            raise OSError("too large")
        real(self, run_id, path, *folder)

    with monkeypatch.context() as patch:
        patch.setattr("mlflow.MlflowClient.log_artifact", log_artifact)
        assert cli.main(["sync"]) == 1
    printed = capsys.readouterr()
    assert "Uploaded 1 result; 1 left" in printed.out and "did not get all of large" in printed.err
    assert cli.main(["sync"]) == 0 and names_at(local_uri(here)) == ["large", "small"]


def test_a_name_that_is_not_utf_8_is_uploaded(here):
    saved(here, name=os.fsdecode(b"caf\xe9"), command=os.fsdecode(b"python caf\xe9"))
    assert cli.main(["sync"]) == 0 and names_at(local_uri(here)) == ["caf\\udce9"]


@pytest.mark.parametrize(
    ("status", "cause"), [(401, "refused the login"), (403, "denied"), (413, "too large")]
)
def test_a_server_s_refusal_is_named(status, cause):
    with server_that_answers(status) as uri:
        problem = Uploader(uri, "runner").problem
    assert cause in problem and "reached" not in problem


def test_a_corrupt_store_is_called_damaged(here):
    (here / "outputs/mlflow.db").write_bytes(b"not a database" * 100)
    assert "damaged" in Uploader(None, "runner").problem


def test_a_failure_is_seen_even_with_asynchronous_logging(here, monkeypatch):
    monkeypatch.setenv("MLFLOW_ENABLE_ASYNC_LOGGING", "true")
    result, folder = saved(here, metrics={"train/seconds": 2.0})
    with monkeypatch.context() as patch:
        sender = Uploader(None, "runner")
        patch.setattr(
            "mlflow.store.tracking.sqlalchemy_store.SqlAlchemyStore.log_batch", lambda *_, **k: 1 / 0
        )
        assert not sender.upload(result, folder)
    assert cli.main(["sync"]) == 0
    assert [run.data.metrics for run in runs_at(local_uri(here))] == [{"train/seconds": 2.0}]


def test_an_older_mlflow_s_store_is_left_as_it_is(here):
    database = here / "outputs/mlflow.db"
    with contextlib.closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = ?", [schema._revisions()[3]])
    before = database.read_bytes()
    assert "mlflow db upgrade" in Uploader(None, "runner").problem and database.read_bytes() == before


@pytest.mark.parametrize("text", ["{", "[1]", '{"a": 1}'])
def test_damaged_and_foreign_files_are_named_and_passed_over(here, capsys, text):
    result, folder = saved(here)
    Uploader(None, "runner").upload(result, folder)
    (folder / "mlflow.json").write_text(text)
    store.write(here / "outputs/other/result.json", text)
    saved(here, name="later")
    assert cli.main(["sync"]) == 1 and names_at(local_uri(here)) == ["a run", "later"]
    errors = capsys.readouterr().err
    assert "mlflow.json is damaged" in errors and "other/result.json" in errors
    assert cli.main(["report", "-o", "report.csv"]) == 0 and "other/result.json" in capsys.readouterr().err
    assert "later" in Path("report.csv").read_text()


@pytest.mark.slow
def test_a_damaged_or_unwritable_roofline_cache_is_named_and_measured_again(tmp_path, monkeypatch):
    monkeypatch.setattr(roofline, "TRIAL_S", 0.01)
    said = []

    def ceilings(cache):
        return roofline.ceilings(CpuDevice(), "fp32", Roofline(cache=cache, refresh=False), said.append)

    ceilings(tmp_path)
    (file,) = tmp_path.glob("*.json")
    file.write_text('{"precision": ')
    assert ceilings(tmp_path).gb_per_s > 0 and file.name in said[0]
    assert ceilings(file / "below a file").gb_per_s > 0 and len(said) == 2


@pytest.mark.parametrize("everywhere", [False, True])
def test_a_full_disk_keeps_the_figures(here, monkeypatch, tmp_path, everywhere):
    def write(path, text, real=store.write):
        if everywhere or path.is_relative_to(here):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        real(path, text)

    sender, result = Uploader(None, "runner"), make_result(metrics={"train/seconds": 2.0})
    monkeypatch.setattr(store, "write", write)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    publish.save_and_upload(result, here / "outputs/run", sender)
    assert "No space left" in sender.unsaved.message()
    assert [run.data.metrics for run in runs_at(local_uri(here))] == [result.metrics]
    assert [store.load(file) for file in tmp_path.glob("runner-unsaved-*/result.json")] == [result] * (
        not everywhere
    )


@pytest.mark.slow
def test_a_run_whose_files_cannot_be_written_still_prints_its_figures(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import resource, signal\nsignal.signal(signal.SIGXFSZ, signal.SIG_IGN)\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))\n"
    )
    path = os.pathsep.join([str(tmp_path), str(Path(cli.__file__).parents[2])])
    done = command(tmp_path, *TINY, "benchmark=train", "gpu=cpu", PYTHONPATH=path, TMPDIR=str(tmp_path))
    printed = done.stdout + done.stderr
    assert done.returncode == 1 and "images/s" in done.stdout, printed
    assert "Not saved" in printed and "Traceback" not in printed
