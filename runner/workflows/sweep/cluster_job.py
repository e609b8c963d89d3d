"""Run one job of a sweep on the host that the cluster assigned to it."""

import json
import os
import pickle
import socket
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from runner import masking
from runner.config import other_python
from runner.config.plan import Job
from runner.errors import InputError
from runner.reporting.mlflow.uploader import Uploader
from runner.reporting.progress import ProgressLine
from runner.result import Result, Sweep
from runner.workers import signals
from runner.workflows.executor import Executor
from runner.workflows.publish import save_and_upload
from runner.workflows.sweep import resume

ORDER = ".order.pickle"


@dataclass(frozen=True)
class Order:
    """What a job is to measure. The submitting host saves it in the job's folder."""

    job: Job
    """The job without its environment and its secrets, which must not be written to disk."""
    sweep: Sweep
    uploads_itself: bool
    """Whether the job uploads its own result to MLflow."""


@dataclass(frozen=True)
class NodeTask:
    """The callable that submitit pickles on the submitting host and calls on the node."""

    folder: Path
    variable: str | None
    """The inherited variable that holds what `save_order` returned, if that was anything."""

    def __call__(self) -> tuple[Result, bool] | str:
        """Return what `run` returns, or the message of the error that stopped it."""
        try:
            env_set, secrets = self._inherited()
            os.environ.update(env_set)
            return run(self.folder, secrets)
        except Exception as error:
            # submitit would write the message to disk, with any secret in it.
            return masking.masked(str(error)) or type(error).__name__

    def checkpoint(self) -> object:
        """Have submitit requeue the job after a timeout, up to `hydra.launcher.max_num_timeout` times."""
        from submitit.helpers import DelayedSubmission

        return DelayedSubmission(self)

    def _inherited(self) -> tuple[dict[str, str], list[Any]]:
        if self.variable is None:
            return {}, []
        if self.variable not in os.environ:
            raise InputError(
                "hydra.job.env_set or a secret did not reach the node. Submit with sbatch's --export=ALL."
            )
        return json.loads(os.environ[self.variable])


def save_order(job: Job, sweep: Sweep, uploads_itself: bool) -> str:
    """Return what the order leaves out, for the node's environment: `env_set` and the secrets, if any."""
    uri = job.tracking_uri and masking.masked(job.tracking_uri)
    stripped = replace(job, environ={}, env_set={}, tracking_uri=uri, files=job.saved_files)
    secrets = job.secret_values

    class Pickler(pickle.Pickler):
        def persistent_id(self, value: object) -> int | None:
            return next(
                (at for at, each in enumerate(secrets) if type(value) is type(each) and value == each), None
            )

    job.folder.mkdir(parents=True, exist_ok=True)
    with (job.folder / ORDER).open("wb") as file:
        Pickler(file).dump(Order(stripped, sweep, uploads_itself))
    return json.dumps([job.env_set, secrets]) if job.env_set or secrets else ""


def _load_order(folder: Path, secrets: Sequence[Any]) -> Order:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, at: int) -> Any:
            return secrets[at]

    with (folder / ORDER).open("rb") as file:
        return Unpickler(file).load()


def run(folder: Path, secrets: Sequence[Any] = ()) -> tuple[Result, bool]:
    """Run the job whose order is in the folder. Return its result, and whether bad input ended it."""
    # If the submitting process was killed, a resumed sweep may submit a job that is still running.
    with FileLock(folder / ".job.lock"), signals.deferred() as interrupted:
        order = _load_order(folder, secrets)
        uri = order.job.tracking_uri and os.environ.get("MLFLOW_TRACKING_URI", order.job.tracking_uri)
        if order.job.spec.python:
            other_python.check(order.job.spec, {})
        environ = os.environ | other_python.variables(order.job.spec)
        job, earlier = resume.check_finished(
            replace(order.job, environ=environ, tracking_uri=uri), order.sweep
        )
        if earlier:
            return earlier, False
        with Executor([job], interrupted, ProgressLine()) as executor:
            executor.prepare(job)
            uploader = Uploader(uri, job.spec.tracking.experiment) if order.uploads_itself else None
            result, refused = executor.measure(job, order.sweep, job.name, socket.gethostname())
            save_and_upload(result, folder, uploader)
    return result, refused
