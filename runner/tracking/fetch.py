"""Results back from MLflow."""

import tempfile
from pathlib import Path

from mlflow import MlflowClient

from runner import credentials, store
from runner.errors import InputError, shortened
from runner.result import Result
from runner.tracking import local


def fetch(run_id: str, uri: str | None) -> list[Result]:
    """A run's result, or for a sweep's parent those of its children."""
    address, database = local.resolve(uri)
    if database and not database.is_file():
        raise InputError(
            f"There is no MLflow store at {database} to find run {run_id} in. Pass tracking.uri."
        )
    try:
        if database:
            with local.lock(database):
                local.prepare(database)
        client = MlflowClient(address)
        experiment = client.get_run(run_id).info.experiment_id
        children, token = [], None
        while True:
            page = client.search_runs([experiment], f"tags.mlflow.parentRunId = '{run_id}'", page_token=token)
            children += [run.info.run_id for run in page]
            if not (token := page.token):
                break
        results = []
        for each in children or [run_id]:
            with tempfile.TemporaryDirectory() as folder:
                results.append(store.load(Path(client.download_artifacts(each, store.RESULT, folder))))
    except InputError:
        raise
    except Exception as error:
        reason = shortened(credentials.masked(str(error)), 300)
        raise InputError(credentials.masked(f"Cannot get run {run_id} from {address}: {reason}.")) from error
    return sorted(results, key=lambda result: result.started)
