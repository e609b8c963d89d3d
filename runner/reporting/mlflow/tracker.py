"""Write results to MLflow. Uploading a result twice leaves only one run."""

import contextlib
import itertools
from datetime import UTC, datetime
from pathlib import Path

from mlflow import MlflowClient
from mlflow.entities import Metric, Param, Run, RunTag, ViewType
from mlflow.exceptions import MlflowException

from runner.reporting.conclusions import RankedSweep
from runner.reporting.mlflow import (
    addresses,
    descriptions,
    entries,
    failures,
    masked_files,
    receipts,
    schema,
    sqlite_store,
)
from runner.result import FAULTS, Result, Sweep, store

STATUS = {"ok": "FINISHED", "interrupted": "KILLED", "skipped": "KILLED"}
COMMAND = "runner.command"
NO_SUCH_RUN = ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE", "PERMISSION_DENIED")


class Tracker:
    """A client for one experiment of one MLflow store. It leaves errors for `Uploader` to catch."""

    def __init__(self, uri: str | None, experiment: str) -> None:
        self.uri, self.database = sqlite_store.resolve(uri)
        self._parents: dict[str, str] = {}
        with self._lock():
            if self.database:
                sqlite_store.prepare(self.database)
            elif schema.is_database(self.uri):
                schema.check(self.uri)
            self._client = MlflowClient(addresses.encoded(self.uri))
            self.experiment_id = self._experiment(entries.safe_text(experiment, entries.MAX_VALUE))

    def check(self) -> None:
        """Raise an error if the store no longer answers."""
        self._client.get_experiment(self.experiment_id)

    def has(self, folder: Path, runner_id: str) -> bool:
        """Return whether this store holds a run that the folder's receipt lists for this result or sweep.

        The receipt's address cannot tell: a store may have moved, or been rebuilt in the same place.
        A run that the user has deleted in MLflow still counts.
        """
        return self._uploaded_run(folder, runner_id) is not None

    def _uploaded_run(self, folder: Path, runner_id: str) -> Run | None:
        for upload in receipts.uploads(folder, runner_id):
            try:
                run = self._client.get_run(upload.run_id)
            except MlflowException as error:
                if error.error_code not in NO_SUCH_RUN:
                    raise
            else:
                if run.data.tags.get("runner.id") == runner_id and run.info.status != "RUNNING":
                    return run
        return None

    def revise(self, result: Result, folder: Path, is_saved: bool) -> None:
        """Give a job's run the figures from its sweep's ranking. `is_saved` says that the folder has them."""
        with self._lock():
            run = self._uploaded_run(folder, result.id)
            if not run and (found := self._find(result.id)):
                run = self._client.get_run(found)
            if run and run.info.lifecycle_stage != "active":
                return
            if run and not entries.outdated(run.data.metrics, result):
                self._update(run, result, folder / store.RESULT if is_saved else None)
                return
            if run:  # MLflow cannot take a metric back, so the run makes way for a new one.
                self._client.delete_run(run.info.run_id)
                receipts.unmark_uploaded(folder, result.id)
        self.upload(result, folder if is_saved else None, resuming=False)

    def _update(self, run: Run, result: Result, file: Path | None) -> None:
        if not (metrics := entries.changed_metrics(run.data.metrics, result)):
            return
        run_id, tags = run.info.run_id, entries.tags(result)
        for name in entries.REVISED_TAGS:
            if name in run.data.tags and name not in tags:
                self._client.delete_tag(run_id, name)
        changed = [RunTag(name, tags[name]) for name in entries.REVISED_TAGS if name in tags]
        try:
            if file:  # Before the metrics, so that a run that has them is known to be up to date.
                with masked_files.to_upload(file.parent, [file]) as (shown,):
                    self._client.log_artifact(run_id, str(shown))
        finally:
            self._client.log_batch(run_id, metrics, tags=changed, synchronous=True)

    def upload(self, result: Result, folder: Path | None, resuming: bool) -> None:
        """Upload a result, unless this store has it. With no folder, it gets neither files nor a receipt.

        Pass `resuming` if an earlier upload may have been cut short. Its MLflow run is then reused.
        """
        with receipts.upload_lock(folder) if folder else contextlib.nullcontext(), self._lock():
            if folder and self.has(folder, result.id):
                return
            tags = entries.tags(result)
            if result.sweep:
                tags["mlflow.parentRunId"] = self._parent(result.sweep, result.started)
            for earlier in filter(None, map(self._find, result.replaces)):
                self._client.delete_run(earlier)  # MLflow keeps it, under Deleted.
            found = self._find(result.id) if resuming else None
            run_id = found or self._create(result.name, result.started, tags)
            tags_to_set = [RunTag(*tag) for tag in tags.items()] if found else []
            # With MLFLOW_ENABLE_ASYNC_LOGGING, the default would not report a failure.
            self._client.log_batch(
                run_id, entries.metrics(result), entries.params(result), tags_to_set, synchronous=True
            )
            files, status = store.files(result, folder) if folder else [], STATUS.get(result.status, "FAILED")
            with masked_files.to_upload(folder or Path(), files) as shown:
                self._finish(run_id, shown, status, entries.milliseconds(result.finished))
            if folder:
                receipts.mark_uploaded(folder, result.id, self.uri, run_id)

    def open_sweep(self, sweep: Sweep, started: str, command: str) -> None:
        """Mark the sweep's parent run as running. Create it if it does not exist."""
        with self._lock():
            self._client.update_run(run_id := self._parent(sweep, started), "RUNNING")
            if command:
                self._client.set_tag(
                    run_id, COMMAND, entries.safe_text(command, entries.MAX_VALUE), synchronous=True
                )

    def close_sweep(self, sweep: Sweep, ranked: RankedSweep, folder: Path, files: list[Path]) -> None:
        results = ranked.results
        statuses = [result.status for result in results]
        cut_short = len(results) < sweep.jobs or "interrupted" in statuses
        status = "KILLED" if cut_short else "FAILED" if set(statuses) & set(FAULTS) else "FINISHED"
        ends = [result.finished for result in results] or [datetime.now(UTC).isoformat()]
        timestamp = max(map(entries.milliseconds, ends))
        counts = {"sweep/jobs": sweep.jobs} | {
            f"sweep/{name}": statuses.count(name) for name in ("ok", "skipped")
        }
        with self._lock():
            run_id = self._parent(sweep, results[0].started if results else ends[0])
            metrics = [Metric(name, count, timestamp, 0) for name, count in counts.items()]
            params, tags = {}, {}
            if results:
                # MLflow cannot change a parameter, so log them once the sweep is whole, and only once.
                known = self._client.get_run(run_id).data
                params = {} if cut_short or known.params else entries.fixed_params(results)
                command = known.tags.get(COMMAND) or descriptions.sweep_command(results)
                tags = {COMMAND: command, "mlflow.note.content": descriptions.of_sweep(ranked, command)}
            self._client.log_batch(
                run_id,
                metrics,
                [Param(*each) for each in params.items()],
                [RunTag(*each) for each in entries.flatten(tags).items()],
                synchronous=True,
            )
            self._finish(run_id, files, status, timestamp)
        if files or not results:  # Otherwise `sync` has the sweep's table and report still to add.
            receipts.mark_uploaded(folder, sweep.id, self.uri, run_id)

    def _finish(self, run_id: str, files: list[Path], status: str, timestamp: int) -> None:
        """Attach the files and end the run. If a file is refused, do the rest, and then raise its error."""
        errors = []
        for file in files:
            try:
                # The folder of `tune`'s winner stays one, since its library loads it whole.
                is_in_folder = file.parent.parts[-2:] == ("experiment", "tuned")
                self._client.log_artifact(run_id, str(file), "tuned" if is_in_folder else None)
            except Exception as error:
                if failures.is_timeout(error):
                    raise
                errors.append(error)
        self._client.set_terminated(run_id, status, timestamp)
        if errors:
            raise errors[0]

    def _lock(self) -> contextlib.AbstractContextManager[object]:
        return sqlite_store.lock(self.database) if self.database else contextlib.nullcontext()

    def _experiment(self, wanted: str) -> str:
        """Find or create the experiment, and return its id.

        A deleted experiment still holds its name, so in that case try `name-2`, `name-3` and so on.
        """
        location = sqlite_store.artifact_root(self.database) if self.database else None
        for number in itertools.count(1):
            name = wanted if number == 1 else f"{wanted}-{number}"
            if self._client.get_experiment_by_name(name) is None:
                try:
                    return self._client.create_experiment(name, location)
                except MlflowException:
                    # If the experiment exists now, another host created it first.
                    if self._client.get_experiment_by_name(name) is None:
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

    def _find(self, runner_id: str) -> str | None:
        query = f"tags.`runner.id` = '{runner_id}'"
        runs = self._client.search_runs([self.experiment_id], query, ViewType.ACTIVE_ONLY, max_results=1)
        return runs[0].info.run_id if runs else None

    def _create(self, name: str, started: str, tags: dict[str, str]) -> str:
        return self._client.create_run(
            self.experiment_id, entries.milliseconds(started), tags, entries.safe_text(name)
        ).info.run_id
