"""Download results, and the rankings of their sweeps, from MLflow."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path

from mlflow import MlflowClient
from mlflow.entities import Run
from mlflow.exceptions import MlflowException

from runner import scratch
from runner.analysis import ranking
from runner.analysis.ranking import Ranking
from runner.errors import InputError
from runner.reporting.mlflow import addresses, failures, schema, sqlite_store
from runner.result import Result, store

Fetched = tuple[list[Result], list[Ranking]]


def fetch(run_id: str, uri: str | None) -> Fetched:
    """Return a run's result, and those of its children if it is a sweep's or `tune`'s parent run."""
    with _client(uri, f"run {run_id}") as client:
        run = client.get_run(run_id)
        children = _search(client, run.info.experiment_id, f"tags.mlflow.parentRunId = '{run_id}'")
        return _download(client, [run, *children])


def fetch_experiment(name: str, uri: str | None) -> Fetched:
    with _client(uri, f"the experiment {name}") as client:
        if not (experiment := client.get_experiment_by_name(name)):
            known = ", ".join(each.name for each in client.search_experiments(max_results=10))
            raise InputError(f"It has no such experiment. It has {known}.")
        return _download(client, list(_search(client, experiment.experiment_id, "")))


@contextlib.contextmanager
def _client(uri: str | None, wanted: str) -> Iterator[MlflowClient]:
    """Yield a client, and turn any error in the block into one that names what was `wanted`."""
    address, database = sqlite_store.resolve(uri)
    if database and not database.is_file():
        raise InputError(f"There is no MLflow store at {database} to find {wanted} in. Pass tracking.uri.")
    try:
        if database:
            with sqlite_store.lock(database):
                sqlite_store.prepare(database)
        elif schema.is_database(address):
            schema.check(address)
        yield MlflowClient(addresses.encoded(address))
    except Exception as error:
        missing = isinstance(error, MlflowException) and error.error_code == "RESOURCE_DOES_NOT_EXIST"
        why = (
            "It has no such run. Check the id and tracking.uri."
            if missing
            else failures.explain(error, address).message
        )
        raise InputError(f"Cannot get {wanted} from {addresses.shown(address)}. {why}") from None


def _search(client: MlflowClient, experiment_id: str, query: str) -> Iterator[Run]:
    token = None
    while True:
        yield from (page := client.search_runs([experiment_id], query, page_token=token))
        if not (token := page.token):
            return


def _download(client: MlflowClient, runs: list[Run]) -> Fetched:
    """Download what Runner saved with these runs. A result that cannot be read is named and skipped."""
    results, rankings = [], []
    for run_id in (run.info.run_id for run in runs if "runner.id" in run.data.tags):
        files = {each.path for each in client.list_artifacts(run_id)}
        with scratch.folder() as folder:
            if ranking.FILE in files:
                rankings += ranking.load(Path(client.download_artifacts(run_id, ranking.FILE, str(folder))))
            if store.RESULT in files:
                try:
                    results.append(
                        store.load(Path(client.download_artifacts(run_id, store.RESULT, str(folder))))
                    )
                except InputError as error:
                    print(f"Skipped run {run_id}: {error}", file=sys.stderr)
    if not results:
        raise InputError(f"It has no {store.RESULT} of Runner's.")
    return sorted(results, key=lambda result: result.started), rankings
