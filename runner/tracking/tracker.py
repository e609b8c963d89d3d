"""Log results to one experiment of one store. Doing it twice leaves one run."""

import contextlib
import itertools
from datetime import UTC, datetime
from pathlib import Path

from mlflow import MlflowClient
from mlflow.entities import Metric, RunTag, ViewType
from mlflow.exceptions import MlflowException

from runner import store
from runner.result import FAULTS, Result, Sweep
from runner.tracking import entries, local, receipts

STATUS = {"ok": "FINISHED", "interrupted": "KILLED", "skipped": "KILLED"}


class Tracker:
    def __init__(self, uri: str | None, experiment: str) -> None:
        self.uri, self.database = local.resolve(uri)
        self._parents: dict[str, str] = {}
        with self._lock():
            if self.database:
                local.prepare(self.database)
            self._client = MlflowClient(self.uri)
            self.experiment_id = self._experiment(experiment)

    def upload(self, result: Result, folder: Path, resuming: bool) -> None:
        """`resuming`: an earlier upload may have been cut short, so look for its run first."""
        with receipts.upload_lock(folder), self._lock():
            if receipts.delivered(folder, result.id):
                return
            tags = entries.tags(result)
            if result.sweep:
                tags["mlflow.parentRunId"] = self._parent(result.sweep, result.started)
            for earlier in filter(None, map(self._find, result.replaces)):
                self._client.delete_run(earlier)  # MLflow keeps it, under Deleted.
            found = self._find(result.id) if resuming else None
            run_id = found or self._create(result.name, result.started, tags)
            late = [RunTag(*tag) for tag in tags.items()] if found else []
            self._client.log_batch(run_id, entries.metrics(result), entries.params(result), late)
            for file in store.files(result, folder):
                self._client.log_artifact(run_id, str(file))
            status = STATUS.get(result.status, "FAILED")
            self._client.set_terminated(run_id, status, entries.milliseconds(result.finished))
            receipts.note(folder, result.id, self.uri, run_id)

    def open_sweep(self, sweep: Sweep, started: str) -> None:
        """Have its parent run stand as running, whether it is new or was closed before."""
        with self._lock():
            self._client.update_run(self._parent(sweep, started), "RUNNING")

    def close_sweep(self, sweep: Sweep, results: list[Result], folder: Path, files: list[Path]) -> None:
        statuses = [result.status for result in results]
        cut = len(results) < sweep.jobs or "interrupted" in statuses
        status = "KILLED" if cut else "FAILED" if set(statuses) & set(FAULTS) else "FINISHED"
        ends = [result.finished for result in results] or [datetime.now(UTC).isoformat()]
        moment = max(map(entries.milliseconds, ends))
        counts = {"sweep/jobs": sweep.jobs} | {
            f"sweep/{name}": statuses.count(name) for name in ("ok", "skipped")
        }
        with self._lock():
            run_id = self._parent(sweep, results[0].started if results else ends[0])
            self._client.log_batch(run_id, [Metric(name, count, moment, 0) for name, count in counts.items()])
            for file in files:
                self._client.log_artifact(run_id, str(file))
            self._client.set_terminated(run_id, status, moment)
        receipts.note(folder, sweep.id, self.uri, run_id)

    def _lock(self) -> contextlib.AbstractContextManager[object]:
        return local.lock(self.database) if self.database else contextlib.nullcontext()

    def _experiment(self, wanted: str) -> str:
        """A deleted experiment keeps its name, so go on to `name-2`."""
        location = local.artifact_root(self.database) if self.database else None
        for number in itertools.count(1):
            name = wanted if number == 1 else f"{wanted}-{number}"
            if self._client.get_experiment_by_name(name) is None:
                try:
                    return self._client.create_experiment(name, location)
                except MlflowException:
                    if self._client.get_experiment_by_name(name) is None:  # Else another host was first.
                        raise
            experiment = self._client.get_experiment_by_name(name)
            if experiment and experiment.lifecycle_stage == "active":
                return experiment.experiment_id
        raise AssertionError

    def _parent(self, sweep: Sweep, started: str) -> str:
        if sweep.id not in self._parents:
            tags = {"runner.id": sweep.id, "mlflow.source.name": "runner"}
            self._parents[sweep.id] = self._find(sweep.id) or self._create(sweep.name, started, tags)
        return self._parents[sweep.id]

    def _find(self, identity: str) -> str | None:
        query = f"tags.`runner.id` = '{identity}'"
        runs = self._client.search_runs([self.experiment_id], query, ViewType.ACTIVE_ONLY, max_results=1)
        return runs[0].info.run_id if runs else None

    def _create(self, name: str, started: str, tags: dict[str, str]) -> str:
        return self._client.create_run(
            self.experiment_id, entries.milliseconds(started), tags, name[: entries.MAX_NAME]
        ).info.run_id
