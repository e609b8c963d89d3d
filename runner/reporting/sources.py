"""Load results from a file, a folder, an MLflow run or a `caffe time` log."""

import re
import sys
from collections.abc import Callable
from pathlib import Path

from runner.analysis import ranking
from runner.analysis.compare import caffe_log
from runner.analysis.ranking import Ranking
from runner.errors import InputError
from runner.result import Result, store


def load(source: str, tracking_uri: str | None, skip_damaged: bool = False) -> list[Result]:
    """Return the results that `source` names, oldest first.

    In a folder, another program's `result.json` is named and skipped. With `skip_damaged`, so is any file
    that cannot be read, and the list may then be empty.
    """
    path = Path(source).expanduser()
    if path.is_dir():
        files = store.find(path)
        results = _readable(files, store.load, InputError if skip_damaged else store.ForeignFile)
        if not (files if skip_damaged else results):
            raise InputError(f"There is no {store.RESULT} in or below {path} that Runner wrote.")
        return sorted(results, key=lambda result: result.started)
    if path.is_file():
        return _readable([path], _load_file, InputError) if skip_damaged else [_load_file(path)]
    if _is_run_id(source):
        return load_with_rankings(source, tracking_uri)[0]
    raise InputError(
        f"{source} does not exist. Name a result.json, a run or sweep folder, an MLflow run id, "
        "or a `caffe time` log."
    )


def load_with_rankings(source: str, tracking_uri: str | None) -> tuple[list[Result], list[Ranking]]:
    """Return the readable results that `source` names, and the rankings that their sweeps saved."""
    if _is_run_id(source):
        from runner.reporting.mlflow.fetch import fetch

        return fetch(source.lower(), tracking_uri)
    path = Path(source).expanduser()
    # A job from a release that saved no standings has its ranking only in its sweep's folder.
    job_folder = path.resolve() if path.is_dir() else path.resolve().parent
    files = [*path.rglob(ranking.FILE), job_folder.parent / ranking.FILE]
    return load(source, tracking_uri, skip_damaged=True), [
        each for file in files for each in ranking.load(file)
    ]


def _is_run_id(source: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-fA-F]{32}", source)) and not Path(source).exists()


def _load_file(path: Path) -> Result:
    if path.suffix.lower() == ".json":
        return store.load(path)
    with path.open("rb") as file:
        is_json = re.match(rb"\W*\{\s*\"", file.read(100))
    return store.load(path) if is_json else caffe_log.load(path)


def _readable(files: list[Path], read: Callable[[Path], Result], skipped: type[InputError]) -> list[Result]:
    results = []
    for file in files:
        try:
            results.append(read(file))
        except skipped as error:
            print(f"Skipped: {error}", file=sys.stderr)
    return results
