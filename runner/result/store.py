"""Save, find and load results on disk."""

import contextlib
import csv
import errno
import io
import json
import math
import os
import re
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

import yaml
from pydantic import TypeAdapter, ValidationError

from runner.errors import InputError, shortened
from runner.result import SCHEMA, Result, Row, upgrade
from runner.result.stored_secrets import StoredSecrets

RESULT = "result.json"
CONFIG = "config.yaml"
DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
"""The error numbers of a full disk, of a spent quota and of a limit on a file's size."""

_ADAPTER = TypeAdapter(Result)
_SECTIONS = {
    "config": ("tracking", "model", "dataset", "benchmark"),
    "environment": ("cpu", "gpu", "cudnn", "git", "versions", "variables"),
}
"""The keys that hold mappings, within the fields whose type leaves that open."""


class ForeignFile(InputError):
    """A `result.json` that another program wrote, as opposed to a damaged one of Runner's."""


def write(path: Path, text: str) -> None:
    """Write a file atomically: readers see the whole old file or the whole new one, even after a crash."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with temporary.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError:
        with contextlib.suppress(OSError):
            temporary.unlink()
        raise


def save(result: Result, folder: Path) -> None:
    """Write `result.json`, and beside it the resolved config and a CSV file for each table."""
    save_alone(result, folder)
    write(folder / CONFIG, yaml.safe_dump(result.config, sort_keys=False, allow_unicode=True))
    for name, rows in result.tables.items():
        write(folder / f"{name}.csv", as_csv(rows))


def save_alone(result: Result, folder: Path) -> None:
    """Write `result.json` and nothing beside it."""
    write(folder / RESULT, json.dumps(_nonfinite_to_none(asdict(result)), indent=1) + "\n")


def _nonfinite_to_none(value: Any) -> Any:
    """Replace NaN and infinity with None, because JSON cannot hold them."""
    if isinstance(value, dict):
        return {key: _nonfinite_to_none(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_nonfinite_to_none(part) for part in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def files(result: Result, folder: Path) -> list[Path]:
    names = [RESULT, CONFIG, *(f"{table}.csv" for table in result.tables), *result.artifacts]
    inside = [name for name in names if not Path(name).is_absolute() and ".." not in Path(name).parts]
    return [folder / name for name in inside if (folder / name).is_file()]


def find(folder: Path) -> list[Path]:
    """Return every `result.json` in and below a folder, except the copies among MLflow's artifacts."""
    return sorted(
        file
        for file in folder.rglob(RESULT)
        if not re.search(r"(^|/)[0-9a-f]{32}/artifacts/", file.relative_to(folder).as_posix())
    )


def load(path: Path) -> Result:
    """Read a `result.json`. Raise InputError, naming the file, if it is anything but a whole result.

    Any secret that an earlier release stored in it is masked.
    """
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a readable result: {shortened(str(error), 200)}.") from error
    schema = data.get("schema") if isinstance(data, dict) else None
    if isinstance(schema, int) and schema > SCHEMA:
        raise InputError(
            f"{path} has format {schema}, and this release reads up to {SCHEMA}. Upgrade Runner."
        )
    if not (isinstance(data, dict) and data.keys() & {"schema", "processes", "scopes"}):
        raise ForeignFile(f"{path} is not a readable result: Runner did not write it.")
    try:
        result = _ADAPTER.validate_python(_upgraded(data))
        _check_contents(result)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        raise InputError(f"{path} is not a readable result: {field}: {first['msg']}.") from error
    except ValueError as error:
        raise InputError(f"{path} is not a readable result: {shortened(str(error), 200)}.") from error
    return result


def _upgraded(data: dict[str, Any]) -> dict[str, Any]:
    try:
        return upgrade.result(StoredSecrets(data).masked_result(data))
    except (KeyError, TypeError, AttributeError) as error:
        _ADAPTER.validate_python({"kind": ""} | data)  # This names the damaged field, if it can.
        raise ValueError(f"its config is damaged ({error!r})") from error


def _check_contents(result: Result) -> None:
    """Raise ValueError for the damage that the fields' types let through."""
    for moment in filter(None, (result.started, result.finished)):
        datetime.fromisoformat(moment)
    for field, keys in _SECTIONS.items():
        for key in keys:
            if not isinstance(getattr(result, field).get(key), dict | None):
                raise ValueError(f"{field}.{key} is not a mapping")
    for key in ("uri", "experiment"):
        if not isinstance((result.config.get("tracking") or {}).get(key), str | None):
            raise ValueError(f"config.tracking.{key} is not text")
    if not all(map(math.isfinite, result.metrics.values())):
        raise ValueError("a metric is not a finite number")


def as_csv(rows: list[Row]) -> str:
    out = io.StringIO()
    writer = csv.DictWriter(out, list(dict.fromkeys(column for row in rows for column in row)))
    writer.writeheader()
    writer.writerows({column: _cell(value) for column, value in row.items()} for row in rows)
    return out.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = ("x" if all(isinstance(part, int) for part in value) else " ").join(map(str, value))
    # A spreadsheet would run text that starts like a formula.
    return f"'{value}" if isinstance(value, str) and re.match(r"\s*[=+\-@]", value) else value
