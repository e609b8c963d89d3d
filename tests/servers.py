"""MLflow stores and servers of a test's own, on loopback."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import time

import psutil

from tests.support import HANG_S, child_environ


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition):
    deadline = time.monotonic() + HANG_S
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)


def gone(pid):
    try:
        return psutil.Process(pid).status() == "zombie"
    except psutil.NoSuchProcess:
        return True


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def client(uri):
    import runner.reporting.mlflow  # noqa: F401  Turns telemetry off before MLflow loads.

    return __import__("mlflow").MlflowClient(uri)


def runs_at(uri):
    store = client(uri)
    found = store.search_runs([experiment.experiment_id for experiment in store.search_experiments()])
    return sorted(found, key=lambda run: (run.info.start_time, "mlflow.parentRunId" in run.data.tags))


def local_uri(folder):
    return f"sqlite:///{folder}/outputs/mlflow.db"


@contextlib.contextmanager
def mlflow_server(folder, port):
    quiet = {"MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    options = ["--host", "127.0.0.1", "--port", str(port), "--workers", "1"]
    server = subprocess.Popen(
        [
            sys.executable,
            "-m",
            "mlflow",
            "server",
            *options,
            "--backend-store-uri",
            f"sqlite:///{folder}/server.db",
        ],
        cwd=folder,
        env=child_environ(**quiet, MLFLOW_MODEL_CATALOG_URI=""),
        start_new_session=True,
    )
    try:
        wait_until(lambda: listening(port))
        client(f"http://127.0.0.1:{port}").search_experiments()
        yield
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()
