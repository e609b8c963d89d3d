"""Which results MLflow has received, noted beside them."""

import json
from pathlib import Path

from filelock import FileLock

from runner import credentials, store

RECEIPT = "mlflow.json"


def delivered(folder: Path, identity: str) -> bool:
    path = folder / RECEIPT
    return path.is_file() and identity in json.loads(path.read_bytes())


def note(folder: Path, identity: str, uri: str, run_id: str) -> None:
    """Record that the result or sweep with this id is whole in MLflow."""
    path = folder / RECEIPT
    known = json.loads(path.read_bytes()) if path.is_file() else {}
    known[identity] = {"uri": credentials.masked(uri), "run_id": run_id}
    store.write(path, json.dumps(known, indent=1) + "\n")


def forget(folder: Path, identity: str) -> None:
    if delivered(folder, identity):
        known = json.loads((folder / RECEIPT).read_bytes())
        del known[identity]
        store.write(folder / RECEIPT, json.dumps(known, indent=1) + "\n")


def upload_lock(folder: Path) -> FileLock:
    return FileLock(folder / ".upload.lock")


def sweep_lock(folder: Path) -> FileLock:
    """Held for as long as the sweep is running."""
    return FileLock(folder / ".sweep.lock")
