"""Record which results have been uploaded to which MLflow stores, in a receipt file in each one's folder."""

import contextlib
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock
from pydantic import TypeAdapter

from runner.reporting.mlflow import addresses
from runner.result import store

RECEIPT = "mlflow.json"


@dataclass(frozen=True)
class Upload:
    """A complete upload: the store's address at the time, without its password, and the run in it."""

    uri: str
    run_id: str


@dataclass(frozen=True)
class _Entry(Upload):
    """The latest upload of a result or a sweep. The receipt has one under each id."""

    earlier: list[Upload] = field(default_factory=list)


_ADAPTER = TypeAdapter(dict[str, _Entry])
_UNREADABLE = (OSError, ValueError, RecursionError)


def uploads(folder: Path, runner_id: str) -> list[Upload]:
    """Return the uploads of the result or sweep with this id, newest first. A damaged receipt lists none."""
    entry = _entries(folder).get(runner_id)
    return [Upload(entry.uri, entry.run_id), *entry.earlier] if entry else []


def damage(folder: Path) -> str | None:
    """Return a message if the folder's receipt cannot be read."""
    try:
        _read(folder)
    except _UNREADABLE:
        return f"{folder / RECEIPT} is damaged, so MLflow is asked what it has, and the file is written anew."
    return None


def mark_uploaded(folder: Path, runner_id: str, uri: str, run_id: str) -> None:
    """Record that the result or sweep with this id has been completely uploaded."""
    earlier = [upload for upload in uploads(folder, runner_id) if upload.run_id != run_id]
    _write(folder, _entries(folder) | {runner_id: _Entry(addresses.shown(uri), run_id, earlier)})


def unmark_uploaded(folder: Path, runner_id: str) -> None:
    if (entries := _entries(folder)).pop(runner_id, None):
        _write(folder, entries)


@contextlib.contextmanager
def upload_lock(folder: Path) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):  # A result in a full or read-only folder is still uploaded.
            stack.enter_context(FileLock(folder / ".upload.lock"))
        yield


def sweep_lock(folder: Path) -> FileLock:
    """Return the lock that a sweep holds for as long as it runs."""
    return FileLock(folder / ".sweep.lock")


def _read(folder: Path) -> dict[str, _Entry]:
    path = folder / RECEIPT
    return _ADAPTER.validate_python(json.loads(path.read_bytes())) if path.exists() else {}


def _entries(folder: Path) -> dict[str, _Entry]:
    try:
        return _read(folder)
    except _UNREADABLE:
        return {}


def _write(folder: Path, entries: dict[str, _Entry]) -> None:
    data = {name: {k: v for k, v in asdict(entry).items() if v != []} for name, entry in entries.items()}
    with contextlib.suppress(OSError):  # Without a receipt, the next upload finds the run by its tag.
        store.write(folder / RECEIPT, json.dumps(data, indent=1) + "\n")
