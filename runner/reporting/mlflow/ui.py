"""Serve the MLflow UI for a store, on the loopback address."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
import webbrowser

from runner.config.tracking import default_experiment
from runner.errors import InputError
from runner.reporting.mlflow import addresses, sqlite_store
from runner.reporting.mlflow.uploader import UI_PORT, Uploader, runs_page

HOST = "127.0.0.1"


def serve(uri: str | None, experiment: str | None, port: int | None, browser: bool) -> int:
    address, database = sqlite_store.resolve(uri)
    if database and not database.is_file():
        raise InputError(
            f"There is no store at {database}. Run a benchmark here first, or pass tracking.uri."
        )
    remote = addresses.is_server(address)
    if not remote:
        port = UI_PORT if port is None else port
        _check_port_is_free(port)
    uploader = Uploader(uri, experiment or default_experiment())
    if uploader.problem or not uploader.tracker:
        print(f"Cannot open {addresses.shown(address)}. {uploader.problem}", file=sys.stderr)
        return 1
    if remote:
        print(uploader.status_message())
        return 0

    command = [
        sys.executable,
        "-m",
        "mlflow",
        "server",
        "--host",
        HOST,
        "--port",
        str(port),
        "--workers",
        "1",
    ]
    command += ["--no-serve-artifacts", "--uvicorn-opts", "--log-level warning"]
    if database:
        command += ["--default-artifact-root", sqlite_store.artifact_root(database)]
    environ = os.environ | {
        "MLFLOW_BACKEND_STORE_URI": addresses.encoded(address),
        "PYTHONWARNINGS": "ignore",
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    }
    print(f"Starting MLflow on {addresses.shown(address)}", flush=True)
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    server = subprocess.Popen(command, env=environ, start_new_session=True)
    try:
        while server.poll() is None and not _is_healthy(port):
            time.sleep(0.3)
        if server.poll() is None:
            link = runs_page(f"http://{HOST}:{port}", uploader.tracker.experiment_id)
            print(f"{link}\nPress Ctrl-C to stop.", flush=True)
            if browser and (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
                webbrowser.open(link)
        return int(server.wait() != 0)
    except KeyboardInterrupt:
        return 0
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGTERM)
        server.wait()


def _check_port_is_free(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen on port {port}: {error}. Choose another with --port.") from error


def _is_healthy(port: int | None) -> bool:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with contextlib.suppress(OSError), direct.open(f"http://{HOST}:{port}/health", timeout=2):
        return True
    return False
